"""The magnitudes of Gabor wavelets."""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eigenfaces.arrays import Floats
from eigenfaces.estimator import check_number
from eigenfaces.features.pixels import Features

_N_SCALES, _N_ANGLES, _REACH = 5, 8, 16
_SIGMA = 2 * np.pi


class Gabor(Features):
    """The magnitudes of an image's responses to 40 Gabor wavelets, each standardised by itself.

    A wavelet is (k²/s²) exp(-k²z² / 2s²) (exp(i k·z) - exp(-s²/2)), with s = 2π, on 33x33 pixels.
    The wave vector k has eight angles, and the lengths π/2 over 1, √2, 2, 2√2 and 4. Beyond its
    edges the image is zero.

    Parameters
    ----------
    step : int, optional
        The responses are taken at every `step`th pixel: by default 8, or 4 in an image with a side
        under 64.
    normalize : bool
        As for `Pixels`.

    References
    ----------
    Liu and Wechsler (2002), Gabor feature based classification using the enhanced Fisher linear
    discriminant model for face recognition, IEEE Trans. Image Processing 11(4).
    """

    title = "Gabor magnitudes"
    cell = _N_SCALES * _N_ANGLES
    are_signed = True

    def __init__(self, step: int | None = None, *, normalize: bool = False) -> None:
        self.step = step
        self.normalize = normalize

    @property
    def step_(self) -> int:
        return self._step_for(self.image_shape_[:2])

    def _step_for(self, shape: tuple[int, ...]) -> int:
        return self.step or (8 if min(shape) >= 64 else 4)

    def _extract(self, images: NDArray[Any]) -> Floats:
        check_number("step", self.step, 1, whole=True, optional=True)
        step, rows = self._step_for(images.shape[1:]), []
        for image in images:
            patches = sliding_window_view(
                np.pad(image.astype(np.float32), _REACH), (2 * _REACH + 1,) * 2
            )
            responses = patches[::step, ::step].reshape(-1, len(_wavelets())) @ _wavelets()
            magnitudes = np.abs(responses.view(np.complex64))
            magnitudes -= magnitudes.mean(axis=0)
            rows.append((magnitudes / (magnitudes.std(axis=0) + 1e-20)).ravel())
        return np.array(rows)


@cache
def _wavelets() -> Floats:
    """Return a column for the real and for the imaginary part of each wavelet."""
    down, across = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1, 1)
    k = (np.pi / 2 / np.sqrt(2) ** np.arange(_N_SCALES)).repeat(_N_ANGLES)
    angles = np.tile(np.arange(_N_ANGLES) * np.pi / _N_ANGLES, _N_SCALES)
    envelopes = (k / _SIGMA) ** 2 * np.exp(-((k / _SIGMA) ** 2) * (across**2 + down**2) / 2)
    waves = np.exp(1j * k * (across * np.cos(angles) + down * np.sin(angles)))
    return np.asarray(envelopes * (waves - np.exp(-(_SIGMA**2) / 2)), np.complex64).view(np.float32)
