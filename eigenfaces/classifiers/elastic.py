"""The elastic distance: each small region of a face finds its own best match nearby."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigenfaces.arrays import Floats, Samples, slices

_REGION = 3  # cells along each side
_DOWN, _ACROSS = 1, 3  # How far a region may move, in cells. Heads turn more than they nod.
_COSINES_AT_ONCE = 2**19


def elastic(probes: Samples, gallery: Samples, grid: Sequence[int]) -> Floats:
    """Return 1 - s, where s is the mean over the regions of their best cosine, squared.

    A row holds channels, each a map of `grid` cells. A negative cosine counts as 0, so a region
    that is hidden only fails to add to s, and the square gives most say to those that fit well.
    """
    size = min(_REGION, grid[0]), min(_REGION, grid[1])
    known = _windows(gallery, grid, size, (0, 0))
    moved = _windows(probes, grid, size, (_DOWN, _ACROSS))
    places = list(product(*map(_starts, grid, size)))
    total = np.zeros((len(probes), len(gallery)), np.float32)
    for top, left in places:
        theirs = _units(known[top, left])
        ours = _units(moved[top : top + 2 * _DOWN + 1, left : left + 2 * _ACROSS + 1])
        ours = ours.reshape(-1, len(probes), theirs.shape[1])
        for some in slices(len(gallery), _COSINES_AT_ONCE // ours[..., 0].size):
            cosines = ours.reshape(-1, theirs.shape[1]) @ theirs[some].T
            total[:, some] += np.square(
                cosines.reshape(len(ours), len(probes), -1).max(axis=0, initial=0)
            )
    return 1 - total.astype(np.float64) / len(places)


def _windows(
    rows: Samples, grid: Sequence[int], size: tuple[int, int], margins: tuple[int, int]
) -> Floats:
    """Return a view of every window, as (top, left, image, down, across, channel)."""
    maps = np.moveaxis(rows.reshape(len(rows), -1, *grid), 1, 3).astype(np.float32)
    maps = np.pad(np.ascontiguousarray(maps), [(0, 0), margins[:1] * 2, margins[1:] * 2, (0, 0)])
    return sliding_window_view(maps, size, (1, 2)).transpose(1, 2, 0, 4, 5, 3)


def _units(windows: Floats) -> Floats:
    rows = np.array(windows, order="C").reshape(*windows.shape[:-3], -1)
    rows /= np.sqrt(np.einsum("...i,...i", rows, rows) + 1e-30)[..., None]
    return rows


def _starts(length: int, size: int) -> list[int]:
    """Cover a side with as few regions as will do, evenly spread."""
    return [round(start) for start in np.linspace(0, length - size, -(-length // size))]
