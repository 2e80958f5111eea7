"""Nearest neighbours by squared Euclidean distance."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eigenfaces.arrays import Floats, Integers
from eigenfaces.progress import track

_DISTANCES_AT_ONCE = 2**16  # Few enough to stay in the processor's cache over the sweep.


def squared_distances(probes: Floats, gallery: Floats) -> Floats:
    """Return the (n_probes, n_gallery) values of |p - g|² = |p|² - 2 p·g + |g|²."""
    lengths = np.square(probes).sum(axis=1)[:, None] + np.square(gallery).sum(axis=1)
    return np.asarray(lengths - 2 * probes @ gallery.T).clip(min=0)


def nearest_neighbours(gallery: Floats, probes: Floats, sweep: Sequence[int]) -> Integers:
    """Return (len(sweep), n_probes) gallery indices: the nearest in the first `dims` columns.

    |p|² is the same for every g, so the nearest g has the largest p·g - |g|²/2. That sum grows
    column by column, so each step of the ascending sweep adds only its new columns.
    """
    # After each step's columns goes one more, of 1 and of -|g|²/2, so one product gives both terms.
    halves = np.add.reduceat(np.square(gallery[:, : sweep[-1]]), [0, *sweep[:-1]], axis=1) / 2
    probe_side = np.insert(probes, sweep, 1, axis=1)
    gallery_side = np.ascontiguousarray(np.insert(gallery.T, sweep, -halves.T, axis=0))
    steps = list(pairwise([0, *(dims + count for count, dims in enumerate(sweep, 1))]))

    nearest = np.empty((len(sweep), len(probes)), np.intp)
    batch_size = max(16, _DISTANCES_AT_ONCE // len(gallery))
    for first in track(range(0, len(probes), batch_size), "Matching"):
        batch = slice(first, first + batch_size)
        closeness = np.zeros((len(probes[batch]), len(gallery)))
        for row, (start, stop) in enumerate(steps):
            closeness += probe_side[batch, start:stop] @ gallery_side[start:stop]
            nearest[row, batch] = closeness.argmax(axis=1)
    return nearest
