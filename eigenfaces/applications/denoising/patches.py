"""Denoising: cut the input into overlapping rows, drop what is noise, and average them back.

Noise spreads its energy evenly over all components, while a signal gathers in a few. An image, a
signal and a section of traces differ only in the window that cuts the rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise, product
from math import ceil, prod, sqrt
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from eigenfaces._linalg.parallel import do_each
from eigenfaces._linalg.products import project
from eigenfaces.applications.denoising.noise import (
    estimate_noise,
    noise_ceiling,
    shows_white_noise,
    without_outliers,
)
from eigenfaces.arrays import Floats, Integers, Mask, finite_floats, slices
from eigenfaces.errors import DataError, UsageError
from eigenfaces.kl import KL
from eigenfaces.progress import quietly, track
from eigenfaces.result import Result

Kind = Literal["image", "signal", "traces"]
Region = tuple[slice, ...]

_WINDOW, _SEGMENT = 192, 1280  # samples of a signal
_PATCH, _GATHER = (16, 8), (64, 48)  # samples and traces of a section
_EDGE_MARGIN = 1.3  # as overlapping rows are not independent
_PEAKY = 2.6  # the kurtosis above which a component is judged row by row
_STANDS_OUT = 2.4  # noise levels, below which one row's coefficient counts as noise
_FAINT, _MOST_CHANGE = 0.08, 0.04  # of the input's standard deviation
_UNLIKE = 3  # times the usual noise, more or less, at which a trace is no part of the section
_TILES_TO_ESTIMATE = 64
_TILES_AT_ONCE = 128


class Cutting(NamedTuple):
    window: tuple[int, ...]  # the shape of one row
    tile: tuple[int, ...]  # how many neighbouring windows share a basis


@dataclass(frozen=True, eq=False, repr=False)
class Denoised(Result):
    values: Floats
    noise: float  # its standard deviation, given or estimated
    dims: float  # components kept, on average over the tiles
    row_length: int
    looks_clean: bool = False  # so that it was changed by 4 % of its deviation at most
    n_outliers: int = 0  # values far from all the others, which were left as they are
    # What it came from.
    noisy: Floats | None = None
    kind: Kind = "signal"
    missing: Mask | None = None
    is_estimated: bool = True

    _printout = "applications.denoising.output:denoising_printout"
    _plots: ClassVar = {"denoised": "applications.denoising.output:denoising_plot"}

    def _summary(self) -> str:
        return f"{self.kind} with noise of sigma {self.noise:.4g}, {self.dims:.3g} dims kept"


def denoise(
    values: ArrayLike,
    kind: Kind,
    *,
    dims: int | None = None,
    noise: float | None = None,
    missing: Mask | None = None,
) -> Denoised:
    """Denoise an image (height, width[, channels]), a signal (time[, channels]) or traces.

    Traces are the columns of a (time, traces) array. `dims` fixes the components kept. Values
    that are `missing` stay as they are, and have no effect on the others.
    """
    original = np.asarray(values, np.float64)
    array = _with_channels(
        finite_floats(original if missing is None else np.where(missing, 0, original)), kind
    )
    missing = np.zeros(array.shape, bool) if missing is None else missing.reshape(array.shape)
    if noise is not None and not 0 <= noise < np.inf:
        raise UsageError(f"--noise must be 0 or more, not {noise}.")

    if kind != "image" and dims is None:
        array, is_wild = without_outliers(array, missing)
    else:
        is_wild = np.zeros(array.shape, bool)

    if kind == "image" and array.shape[2] == 3 and (array == array[..., :1]).all():
        groups: list[Any] = [slice(1)]  # Grey, in colour.
    elif kind == "traces" and dims is None and noise is None:
        groups = _traces_alike(array)
    elif kind == "traces" or array.shape[2:] == (3,):
        groups = [slice(None)]
    else:  # Each channel has a noise level of its own.
        groups = slices(array.shape[-1], 1)
    parts = [
        _denoise(array[..., group], missing[..., group], kind, dims, noise) for group in groups
    ]
    result = parts[0].values
    if result.shape != array.shape:
        result = np.broadcast_to(result[..., :1], array.shape).copy()
        for group, part in zip(groups, parts, strict=True):
            result[..., group] = part.values
    np.copyto(result, original.reshape(array.shape), where=missing | is_wild)
    noisiest = max(parts, key=lambda part: (not part.looks_clean, part.values.size, part.noise))
    return replace(
        noisiest,
        values=result.reshape(original.shape),
        n_outliers=int(is_wild.sum()),
        noisy=original,
        kind=kind,
        missing=missing.reshape(original.shape),
        is_estimated=noise is None,
    )


def gain_in_db(clean: ArrayLike, noisy: ArrayLike, denoised: ArrayLike) -> float:
    """Return how much nearer to the clean values the denoised ones are."""
    before, after = (
        np.square(np.subtract(each, clean, dtype=float)).sum() for each in (noisy, denoised)
    )
    with np.errstate(divide="ignore"):
        return 0.0 if before == after else float(10 * np.log10(before / after))


def _with_channels(array: Floats, kind: Kind) -> Floats:
    n_axes = {"image": (2, 3), "signal": (1, 2), "traces": (2, 2)}.get(kind)
    if n_axes is None or array.ndim not in n_axes:
        raise UsageError(
            f"An array of shape {array.shape} is not an image, a signal or traces: {kind!r}."
        )
    array = array if array.ndim == n_axes[1] else array[..., None]
    if min(array.shape[: 2 if kind == "image" else 1]) < 8 or (
        kind == "traces" and array.shape[1] < 2
    ):
        raise DataError(f"The {kind} must be at least 8 values long, or 2 traces wide. Give more.")
    return array


def _traces_alike(section: Floats) -> list[Any]:
    """Return the traces that share a noise level, then each of the others by itself."""
    levels = np.array([noise_ceiling(trace) for trace in section.T])
    usual = np.median(levels)
    is_alike = (usual <= levels * _UNLIKE) & (levels <= usual * _UNLIKE)
    alone = [slice(trace, trace + 1) for trace in np.flatnonzero(~is_alike)]
    return [is_alike, *alone] if is_alike.any() else alone


def _cutting(shape: tuple[int, ...], kind: Kind, dims: int | None) -> Cutting:
    if kind == "image":
        side = min(7 if shape[2] == 1 else 5, min(shape[:2]) // 3)
        return Cutting((side, side, shape[2]), (32, 32, 1))
    if shape[1] == 1:
        return Cutting((min(_WINDOW, shape[0] // 4), 1), (_SEGMENT, 1))
    if dims:  # The textbook's filter, which keeps only what lines up across the traces.
        return Cutting((1, shape[1]), (shape[0], 1))
    return Cutting((min(_PATCH[0], shape[0] // 4), min(_PATCH[1], shape[1] * 3 // 4)), _GATHER)


def _denoise(
    array: Floats, missing: Mask, kind: Kind, dims: int | None, noise: float | None
) -> Denoised:
    """Denoise values that have one noise level."""
    cutting = _cutting(array.shape, kind, dims)
    length = prod(cutting.window)
    if dims is not None and not 1 <= dims <= length:
        raise UsageError(f"--dims must be from 1 to {length}, the length of a row here.")

    def whole_rows(tile: Region) -> Mask | slice:
        gaps = missing[tile]
        return np.asarray(~_rows(gaps, cutting).any(axis=1)) if gaps.any() else slice(None)

    tiles = list(_tiles(array.shape, cutting))
    if missing.any():
        tiles = [
            tile for tile in tiles if len(_rows(array[tile], cutting)[whole_rows(tile)]) > length
        ]
    if not tiles:
        return Denoised(array.copy(), noise or 0.0, length, length, looks_clean=True)
    axes = (0, 1) if kind == "image" else 0
    looks_clean = False
    if noise is None:
        some = tiles[:: ceil(len(tiles) / _TILES_TO_ESTIMATE)]
        noise, is_white = estimate_noise(_rows(array[t], cutting)[whole_rows(t)] for t in some)
        deviations = array.std(axis=axes, where=~missing)
        looks_clean = dims is None and not (is_white and noise > _FAINT * deviations.mean())
        if not (dims or looks_clean or kind == "image" or shows_white_noise(array)):
            raise DataError(
                f"In {array.size} values, this signal cannot be told from noise. "
                f"Give the noise's deviation, which is at most about --noise {noise:.2g}."
            )

    indices_in = cache(partial(_indices, cutting=cutting))  # The tiles have only a few shapes.

    def denoise_tile(tile: Region) -> tuple[NDArray[Any], NDArray[Any], int]:
        part, whole = array[tile], whole_rows(tile)
        rows, kept, trust = _drop_noise(_rows(part, cutting)[whole], noise, dims)
        indices = indices_in(part.shape)[whole].ravel()
        # Each value is the weighted mean of all the rows that hold it.
        sums = np.bincount(indices, (rows * trust[:, None]).ravel(), part.size)
        weights = np.bincount(indices, trust.repeat(length), part.size)
        return sums.reshape(part.shape), weights.reshape(part.shape), kept

    total, weight = np.zeros(array.shape), np.zeros(array.shape)
    n_kept = []
    for batch in track(slices(len(tiles), _TILES_AT_ONCE), "Denoising"):
        results = quietly(partial(do_each, denoise_tile, label=""), tiles[batch])
        for tile, (sums, weights, kept) in zip(tiles[batch], results, strict=True):
            total[tile] += sums
            weight[tile] += weights
            n_kept.append(kept)
    total /= weight.clip(min=1e-300, out=weight)
    np.copyto(total, array, where=weight <= 1e-300)

    if looks_clean:  # What was found may be detail, so only a little of it is taken away.
        total -= array
        change = np.sqrt(np.mean(np.square(total), axis=axes, where=~missing))
        total *= np.minimum(1, _MOST_CHANGE * deviations / change.clip(min=1e-300))
        total += array
    return Denoised(total, noise, float(np.mean(n_kept)), length, looks_clean)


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


def _indices(shape: tuple[int, ...], cutting: Cutting) -> Integers:
    """Return, for each value of each row, its index in a flattened tile."""
    return _rows(np.arange(prod(shape)).reshape(shape), cutting)


def _drop_noise(rows: Floats, noise: float, dims: int | None) -> tuple[Floats, int, Floats]:
    """Return the rows without their noise, the components kept, and each row's weight."""
    transform = KL(dims).fit(rows)
    # Among N rows of D values, pure noise reaches eigenvalues up to this.
    noise_edge = noise**2 * (1 + sqrt(rows.shape[1] / len(rows))) ** 2 * _EDGE_MARGIN
    axes = transform.components_[: dims or int((transform.eigenvalues_ > noise_edge).sum())]
    projections = project(rows, transform.mean_, axes)
    if dims is None:
        # A peaky component matters in a few rows, as an edge does, and is noise in the rest.
        # A steady one, such as a sine's, has a kurtosis below the 3 of noise.
        squares = np.square(projections)
        is_peaky = np.square(squares).mean(axis=0) > _PEAKY * np.square(squares.mean(axis=0))
        projections[is_peaky & (squares < (_STANDS_OUT * noise) ** 2)] = 0
    # The fewer components a row keeps, the less noise comes with them.
    trust = 1 / (1 + np.count_nonzero(projections, axis=1))
    return transform.inverse_transform(projections), len(axes), trust
