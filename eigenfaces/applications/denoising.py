"""Denoising: cut the input into overlapping rows, drop what is noise, and average them back.

Noise spreads its energy evenly over all components, while a signal gathers in a few. An image, a
signal and a section of traces differ only in the window that cuts the rows.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise, product
from math import ceil, prod, sqrt
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from eigenfaces import kl
from eigenfaces.arrays import Floats, Integers, finite_floats, slices
from eigenfaces.errors import DataError, UsageError
from eigenfaces.parallel import do_each
from eigenfaces.progress import quietly, track

Kind = Literal["image", "signal", "traces"]
Region = tuple[slice, ...]

_WINDOW, _SEGMENT = 192, 1280  # samples of a signal
_EDGE_MARGIN = 1.3  # as overlapping rows are not independent
_PEAKY = 2.6  # the kurtosis above which a component is judged row by row
_STANDS_OUT = 2.4  # noise levels, below which one row's coefficient counts as noise
_TILES_TO_ESTIMATE = 64
_TILES_AT_ONCE = 128


class Cutting(NamedTuple):
    window: tuple[int, ...]  # the shape of one row
    tile: tuple[int, ...]  # how many neighbouring windows share a basis


@dataclass(frozen=True, eq=False)
class Denoised:
    values: Floats
    noise: float  # its standard deviation, given or estimated
    dims: float  # components kept, on average over the tiles
    row_length: int


def denoise(
    values: ArrayLike, kind: Kind, *, dims: int | None = None, noise: float | None = None
) -> Denoised:
    """Denoise an image (height, width[, channels]), a signal (time[, channels]) or traces.

    Traces are the columns of a (time, traces) array. `dims` fixes the components kept.
    """
    original = finite_floats(values)
    array, cutting = _cut(original, kind)
    length = prod(cutting.window)
    if dims is not None and not 1 <= dims <= length:
        raise UsageError(f"--dims must be from 1 to {length}, the length of a row here.")
    if noise is not None and not 0 <= noise < np.inf:
        raise UsageError(f"--noise must be 0 or more, not {noise}.")
    n_channels = array.shape[-1]
    if n_channels > 1 and kind == "signal":  # Each channel has a noise level of its own.
        parts = [denoise(channel, kind, dims=dims, noise=noise) for channel in array.T]
        noisiest = max(parts, key=lambda part: part.noise)
        return replace(noisiest, values=np.column_stack([part.values for part in parts]))
    if n_channels > 1 and kind == "image" and (array == array[..., :1]).all():  # Grey, in colour.
        grey = denoise(array[..., :1], kind, dims=dims, noise=noise)
        return replace(grey, values=grey.values.repeat(n_channels, axis=2))

    tiles = list(_tiles(array.shape, cutting))
    if noise is None:
        some = tiles[:: ceil(len(tiles) / _TILES_TO_ESTIMATE)]
        noise = _typical_noise(_rows(array[tile], cutting) for tile in some)

    places_in = cache(partial(_places, cutting=cutting))  # The tiles have only a few shapes.

    def denoise_tile(tile: Region) -> tuple[NDArray[Any], NDArray[Any], int]:
        part = array[tile]
        rows, kept, trust = _drop_noise(_rows(part, cutting), noise, dims)
        places = places_in(part.shape)
        # Each value is the weighted mean of all the rows that hold it.
        sums = np.bincount(places, (rows * trust[:, None]).ravel())
        weights = np.bincount(places, trust.repeat(length))
        return sums.reshape(part.shape), weights.reshape(part.shape), kept

    total, weight = np.zeros(array.shape), np.zeros(array.shape)
    n_kept = []
    seconds = array.size * prod(cutting.window[:-1]) * 3e-8
    for batch in track(slices(len(tiles), _TILES_AT_ONCE), "Denoising"):
        results = quietly(partial(do_each, denoise_tile, label="", seconds=seconds), tiles[batch])
        for tile, (sums, weights, kept) in zip(tiles[batch], results, strict=True):
            total[tile] += sums
            weight[tile] += weights
            n_kept.append(kept)
    total /= weight
    return Denoised(total.reshape(original.shape), noise, float(np.mean(n_kept)), length)


def gain_in_db(clean: ArrayLike, noisy: ArrayLike, denoised: ArrayLike) -> float:
    """Return how much nearer to the clean values the denoised ones are."""
    before, after = (
        np.square(np.subtract(each, clean, dtype=float)).sum() for each in (noisy, denoised)
    )
    with np.errstate(divide="ignore"):
        return 0.0 if before == after else float(10 * np.log10(before / after))


def _cut(array: Floats, kind: Kind) -> tuple[Floats, Cutting]:
    n_axes = {"image": (2, 3), "signal": (1, 2), "traces": (2, 2)}.get(kind)
    if n_axes is None or array.ndim not in n_axes:
        raise UsageError(
            f"An array of shape {array.shape} is no image, signal or traces: {kind!r}."
        )
    array = array if array.ndim == n_axes[1] else array[..., None]
    if min(array.shape[: 2 if kind == "image" else 1]) < 8 or (
        kind == "traces" and array.shape[1] < 2
    ):
        raise DataError(f"The {kind} must be at least 8 values long, or 2 traces wide. Give more.")
    if kind == "traces":
        return array, Cutting((1, array.shape[1]), (len(array), 1))
    if kind == "signal":
        return array, Cutting((min(_WINDOW, len(array) // 4), 1), (_SEGMENT, 1))
    side = min(7 if array.shape[2] == 1 else 5, min(array.shape[:2]) // 3)
    return array, Cutting((side, side, array.shape[2]), (32, 32, 1))


def _tiles(shape: tuple[int, ...], cutting: Cutting) -> Iterator[Region]:
    """Yield regions of about equal size that between them hold every window once."""
    along_axes = []
    for length, window, tile in zip(shape, *cutting, strict=True):
        n_windows = length - window + 1
        edges = np.linspace(0, n_windows, max(1, round(n_windows / tile)) + 1).round().astype(int)
        along_axes.append([slice(a, b + window - 1) for a, b in pairwise(edges.tolist())])
    return product(*along_axes)


def _rows(part: NDArray[Any], cutting: Cutting) -> NDArray[Any]:
    return sliding_window_view(part, cutting.window).reshape(-1, prod(cutting.window))


def _places(shape: tuple[int, ...], cutting: Cutting) -> Integers:
    """Return, for each value of each row in turn, its place in a flattened tile."""
    return _rows(np.arange(prod(shape)).reshape(shape), cutting).ravel()


def _drop_noise(rows: Floats, noise: float, dims: int | None) -> tuple[Floats, int, Floats]:
    """Return the rows without their noise, the components kept, and each row's weight."""
    route = kl.solve(rows)
    # Among N rows of D values, pure noise reaches eigenvalues up to this.
    noise_edge = noise**2 * (1 + sqrt(rows.shape[1] / len(rows))) ** 2 * _EDGE_MARGIN
    transform = route.transform(dims or int((route.spectrum.eigenvalues > noise_edge).sum()))
    projections = transform.project(rows)
    if dims is None:
        # A peaky component matters in a few rows, as an edge does, and is noise in the rest.
        # A steady one, such as a sine's, has a kurtosis below the 3 of noise.
        squares = np.square(projections)
        is_peaky = np.square(squares).mean(axis=0) > _PEAKY * np.square(squares.mean(axis=0))
        projections[is_peaky & (squares < (_STANDS_OUT * noise) ** 2)] = 0
    # The fewer components a row keeps, the less noise comes with them.
    trust = 1 / (1 + np.count_nonzero(projections, axis=1))
    return transform.reconstruct(projections), len(transform.basis), trust


def _noise_level(rows: Floats) -> float:
    """Match an eigenvalue near the bottom to its place in the spectrum of pure noise."""
    shorter, longer = sorted((len(rows) - 1, rows.shape[1]))
    eigenvalues = quietly(kl.solve, rows).spectrum.eigenvalues
    place = shorter - 1 - shorter // 20
    if place >= len(eigenvalues):
        return 0.0
    # That spectrum is the Marchenko-Pastur law.
    ratio = shorter / longer
    low, high = (1 - sqrt(ratio)) ** 2, (1 + sqrt(ratio)) ** 2
    grid = low + (high - low) * (np.arange(2000) + 0.5) / 2000
    below = np.cumsum(np.sqrt((high - grid) * (grid - low)) / grid)
    of_unit_noise = grid[np.searchsorted(below, below[-1] * (shorter - place - 0.5) / shorter)]
    return sqrt(eigenvalues[place] * len(rows) / longer / of_unit_noise)


def _typical_noise(tiles: Iterable[Floats]) -> float:
    """Detail raises a tile's estimate, so take a low one. Margins and silence have no say."""
    levels = sorted(
        _noise_level(rows) for rows in tiles if np.mean(np.ptp(rows, axis=1) == 0) < 0.1
    )
    return levels[len(levels) // 4] if levels else 0.0
