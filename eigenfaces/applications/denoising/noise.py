"""The level of white noise in some rows, read from the floor of their eigenvalues."""

from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigenfaces.arrays import Floats, Mask
from eigenfaces.kl import KL
from eigenfaces.progress import quietly

_FLAT = 1.15  # the most that white noise's floor rises from its bottom to near its middle
_MEDIAN_TO_SIGMA = 1.4826
_SHORT_WINDOW, _SHORT_STRETCH = 6, 48
_ENOUGH_VALUES = 1000  # for the floor alone to tell white noise from a random walk
_OUTLYING = 5  # times as far from the median as the next value


class Noise(NamedTuple):
    level: float  # its standard deviation
    is_white: bool  # whether the floor is flat. One that slopes is fine detail.


def estimate_noise(tiles: Iterable[Floats]) -> Noise:
    """Detail raises a tile's estimate, so take a low one. Margins and silence have no say."""
    found = sorted(_in_tile(rows) for rows in tiles if np.mean(np.ptp(rows, axis=1) == 0) < 0.1)
    if not found:
        return Noise(0.0, False)
    quietest = found[: len(found) // 4 + 1]
    return Noise(quietest[-1].level, any(each.is_white for each in quietest))


def shows_white_noise(signals: Floats) -> bool:
    """White noise makes each change partly undo the one before, and a random walk does not."""
    if signals.size >= _ENOUGH_VALUES:
        return True
    changes = np.diff(signals, axis=0)
    changes -= changes.mean(axis=0)
    correlation = (changes[1:] * changes[:-1]).sum() / (np.square(changes).sum() or 1)
    return bool(correlation < -3 / sqrt(changes.size))


def without_outliers(signals: Floats, missing: Mask) -> tuple[Floats, Mask]:
    """Bridge the few values, like -9999, that would drown all others. Return where they were."""
    is_wild, bridged = np.zeros(signals.shape, bool), signals
    for at, (signal, gaps) in enumerate(zip(signals.T, missing.T, strict=True)):
        if gaps.all():
            continue
        distances = np.where(gaps, 0, np.abs(signal - np.median(signal[~gaps])))
        # One value that stands for all the gaps may be far more common than stray ones are.
        n_farthest = int((distances == distances.max()).sum())
        n_usual = min(len(signal) * 9 // 10, max(len(signal) - n_farthest, len(signal) // 2)) - 1
        largest = np.sort(np.partition(distances, n_usual)[n_usual:])
        below_a_gap = largest[:-1][(largest[1:] > _OUTLYING * largest[:-1]) & (largest[:-1] > 0)]
        if len(below_a_gap):
            is_wild[:, at] = wild = distances > below_a_gap[0]
            bridged = signals.copy() if bridged is signals else bridged
            places = np.flatnonzero(wild), np.flatnonzero(~wild)
            bridged[wild, at] = np.interp(*places, signal[~wild])
    return bridged, is_wild


def _in_tile(rows: Floats) -> Noise:
    eigenvalues = quietly(KL().fit, rows).eigenvalues_
    level, higher = (_level_at(share, eigenvalues, *rows.shape) for share in (0.05, 0.4))
    # Steps, spikes and fast sweeps have a flat spectrum too, but are smooth when seen closely.
    closely = noise_ceiling(rows[:, 0])
    if closely < level / 2:
        return Noise(closely, True)
    # Few eigenvalues make a rough floor.
    return Noise(level, higher <= level * max(_FLAT, 1 + 4 / sqrt(len(rows))))


def noise_ceiling(signal: Floats) -> float:
    """Return about the most noise that a signal can hold, from a few samples at a time."""
    changes = np.diff(signal)
    steps = _MEDIAN_TO_SIGMA * float(np.median(np.abs(changes - np.median(changes)))) / sqrt(2)
    n_stretches = len(signal) // _SHORT_STRETCH
    if not n_stretches:
        return steps
    stretches = signal[: n_stretches * _SHORT_STRETCH].reshape(n_stretches, -1)
    rows = sliding_window_view(stretches, _SHORT_WINDOW, axis=1)
    lowest = np.linalg.svd(rows - rows.mean(axis=1, keepdims=True), compute_uv=False)[:, -1]
    return min(steps, float(np.median(lowest)) / (sqrt(rows.shape[1]) - sqrt(_SHORT_WINDOW) / 2))


def _level_at(share: float, eigenvalues: Floats, n_rows: int, length: int) -> float:
    """Match the eigenvalue that has this share below it to its place in pure noise's spectrum."""
    shorter, longer = sorted((n_rows - 1, length))
    index = shorter - 1 - int(shorter * share)
    if not 0 <= index < len(eigenvalues):
        return 0.0
    grid, below = _marchenko_pastur(shorter / longer)
    of_unit_noise = grid[np.searchsorted(below, (shorter - index - 0.5) / shorter)]
    return sqrt(eigenvalues[index] * n_rows / longer / of_unit_noise)


@lru_cache
def _marchenko_pastur(ratio: float) -> tuple[Floats, Floats]:
    """Return eigenvalues of unit noise, and the share of all that lie below each."""
    low, high = (1 - sqrt(ratio)) ** 2, (1 + sqrt(ratio)) ** 2
    grid = low + (high - low) * (np.arange(2000) + 0.5) / 2000
    below = np.cumsum(np.sqrt((high - grid) * (grid - low)) / grid)
    return grid, below / below[-1]
