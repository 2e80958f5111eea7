"""KL coding of an image: its blocks, or its columns, as a few whole-number coefficients each."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from eigenfaces._linalg.products import project
from eigenfaces.arrays import Integers, as_levels, slices
from eigenfaces.dims import Cutoff
from eigenfaces.errors import UsageError
from eigenfaces.kl import KL
from eigenfaces.progress import quietly, track
from eigenfaces.result import Result

Picture = NDArray[Any]  # uint8 or uint16, (height, width) or (height, width, channels)

DEFAULT_ENERGY = 0.99
MAX_BLOCK = 64
BASIS_SCALE = 32767  # The basis is stored in 16 bits.
_VALUES_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False, repr=False)
class Compressed(Result):
    shape: tuple[int, int, int]  # height, width, channels
    depth: int  # bits for each value: 8 or 16
    block: tuple[int, int]  # height, width
    step: float  # of the coefficients
    mean: Integers  # of the blocks
    basis: Integers  # (dims, values in a block), times BASIS_SCALE
    coefficients: Integers  # (n_blocks, dims), in steps
    original: Picture | None = None  # It is not in the file.

    _printout = "applications.compression.output:compression_printout"
    _plots: ClassVar = {"restored": "applications.compression.output:restored_plot"}

    def _summary(self) -> str:
        return f"{self.shape[1]}x{self.shape[0]}, {self.dims} of {len(self.mean)} dims"

    @property
    def dims(self) -> int:
        return len(self.basis)


def compress(
    picture: Picture,
    *,
    blocks: int | None = 8,
    dims: int | None = None,
    energy: float | None = None,
    threshold: float = 0,
) -> Compressed:
    """Code square `blocks`, or with None the columns. A block holds all its colours.

    By default, 99 % of the energy is kept. A coefficient below `threshold` becomes zero, and the
    others are rounded to steps of that size.
    """
    if picture.dtype not in (np.uint8, np.uint16) or picture.ndim not in (2, 3) or not picture.size:
        raise UsageError("The picture must be uint8 or uint16, with two or three axes.")
    if not (blocks is None or 1 <= blocks <= MAX_BLOCK) or not 0 <= threshold < 1e9:
        raise UsageError(f"--blocks must be from 1 to {MAX_BLOCK}, and --threshold 0 or more.")
    height, width, channels = np.atleast_3d(picture).shape
    block = (height, 1) if blocks is None else (blocks, blocks)
    rows = cut_blocks(picture, block)

    energy = DEFAULT_ENERGY if dims is None and energy is None else energy
    transform = KL(dims, energy=energy).fit(rows)
    Cutoff(dims, energy).count_of(transform.spectrum_, rows.shape[1])

    # The coefficients are taken on the mean and basis as they will be read back.
    mean, basis = np.rint(transform.mean_), np.rint(transform.components_ * BASIS_SCALE)
    step = max(1.0, threshold)
    coefficients = np.empty((len(rows), len(basis)), np.int32)
    for some in track(_chunks(*rows.shape), "Coding"):
        exact = quietly(partial(project, mean=mean, basis=basis / BASIS_SCALE), rows[some])
        coefficients[some] = np.rint(exact / step) * (np.abs(exact) >= threshold)
    shape, depth = (height, width, channels), 8 * picture.itemsize
    return Compressed(
        shape,
        depth,
        block,
        step,
        mean.astype(np.int32),
        basis.astype(np.int32),
        coefficients,
        picture,
    )


def decompress(coded: Compressed) -> Picture:
    rows = np.empty((len(coded.coefficients), len(coded.mean)), f"uint{coded.depth}")
    basis = coded.basis * (coded.step / BASIS_SCALE)
    for some in track(_chunks(*rows.shape), "Decoding"):
        rows[some] = as_levels(coded.mean + coded.coefficients[some] @ basis, rows.dtype)
    return join_blocks(rows, coded.shape, coded.block)


def psnr(original: Picture, restored: Picture) -> float:
    """Return the peak signal-to-noise ratio in dB; infinite if nothing is lost."""
    lines = zip(original, restored, strict=True)
    error = sum(float(np.square(np.subtract(a, b, dtype=float)).sum()) for a, b in lines)
    peak = float(np.iinfo(original.dtype).max)
    return float(10 * np.log10(peak**2 * original.size / error)) if error else float("inf")


def block_grid(shape: tuple[int, ...], block: tuple[int, int]) -> tuple[int, int]:
    return math.ceil(shape[0] / block[0]), math.ceil(shape[1] / block[1])


def cut_blocks(picture: Picture, block: tuple[int, int]) -> Picture:
    """Return a row for each block. The last line and column are repeated to fill the edge."""
    values = np.atleast_3d(picture)
    down, across = block_grid(values.shape, block)
    missing = [
        (0, down * block[0] - values.shape[0]),
        (0, across * block[1] - values.shape[1]),
        (0, 0),
    ]
    grid = np.pad(values, missing, "edge").reshape(down, block[0], across, -1)
    return grid.swapaxes(1, 2).reshape(down * across, -1)


def join_blocks(rows: Picture, shape: tuple[int, int, int], block: tuple[int, int]) -> Picture:
    (height, width, channels), (down, across) = shape, block_grid(shape, block)
    grid = rows.reshape(down, across, block[0], -1).swapaxes(1, 2)
    values = grid.reshape(down * block[0], -1, channels)[:height, :width]
    return values[..., 0] if channels == 1 else values


def _chunks(n_rows: int, length: int) -> list[slice]:
    return slices(n_rows, _VALUES_AT_ONCE // length)
