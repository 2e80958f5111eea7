"""KL beside the DCT and the Fourier transform, on the same blocks of a picture."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import fft

from eigenfaces.applications.compression.coding import (
    Compressed,
    Picture,
    cut_blocks,
    join_blocks,
    psnr,
)
from eigenfaces.arrays import Floats, as_levels
from eigenfaces.kl import KL
from eigenfaces.spectrum import Spectrum

Map = Callable[[Floats], Any]


class Truncation(NamedTuple):
    name: str
    errors: Floats  # the mean squared error of a value, keeping 0, 1, 2 .. coefficients
    picture: Picture  # with as many coefficients as the compressed one keeps
    psnr: float  # of that picture


def compare_transforms(picture: Picture, coded: Compressed) -> list[Truncation]:
    """Each transform has the mean block removed, and keeps its coefficients of most energy."""
    rows = cut_blocks(picture, coded.block)
    transform = KL().fit(rows)
    mean, basis = transform.mean_, transform.components_
    centred, shape = rows - mean, (*coded.block, coded.shape[2])
    transforms: dict[str, tuple[Map, Map]] = {
        "KL": (lambda x: x @ basis.T, lambda y: y @ basis),
        "DCT": (_on_blocks(fft.dctn, shape), _on_blocks(fft.idctn, shape)),
        "Fourier": _real_fourier(shape),
    }
    results = []
    for name, (forward, back) in transforms.items():
        coefficients = forward(centred)
        energies = np.square(coefficients).mean(axis=0)
        order = np.argsort(-energies, kind="stable")
        coefficients[:, order[coded.dims :]] = 0
        restored = as_levels(mean + back(coefficients), picture.dtype)
        ranked = np.pad(energies[order], (0, rows.shape[1] - len(order)))
        errors = Spectrum(ranked).truncation_errors() / rows.shape[1]
        truncated = join_blocks(restored, coded.shape, coded.block)
        results.append(Truncation(name, errors, truncated, psnr(picture, truncated)))
    return results


def _on_blocks(transform: Callable[..., Any], shape: tuple[int, ...]) -> Map:
    def apply(rows: Floats) -> Any:
        return transform(rows.reshape(-1, *shape), axes=(1, 2, 3), norm="ortho").reshape(
            len(rows), -1
        )

    return apply


def _real_fourier(shape: tuple[int, ...]) -> tuple[Map, Map]:
    """A frequency and its negative count as two real numbers: a cosine and a sine."""
    indices = np.arange(np.prod(shape))
    negative = np.roll(np.flip(indices.reshape(shape)), 1, axis=(0, 1, 2)).ravel()
    own = np.select([indices < negative, indices > negative], [0.5**0.5, 1j * 0.5**0.5], 0.5)
    weights = np.where(indices == negative, 1, 2 * own.conj())

    def forward(rows: Floats) -> Any:
        return (_on_blocks(fft.fftn, shape)(rows) * weights).real

    def back(coefficients: Floats) -> Any:
        halves = coefficients * own
        return _on_blocks(fft.ifftn, shape)(halves + halves[:, negative].conj()).real

    return forward, back
