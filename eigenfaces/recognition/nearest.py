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
    steps = []
    for start, stop in pairwise([0, *sweep]):
        columns = gallery[:, start:stop]
        # A last column of ones on the probes' side makes one product give both terms.
        probe_side = np.column_stack([probes[:, start:stop], np.ones(len(probes))])
        gallery_side = np.vstack([columns.T, -np.square(columns).sum(axis=1) / 2])
        steps.append((probe_side, gallery_side))

    nearest = np.empty((len(sweep), len(probes)), np.intp)
    batch_size = max(16, _DISTANCES_AT_ONCE // len(gallery))
    for first in track(range(0, len(probes), batch_size), "Matching"):
        batch = slice(first, first + batch_size)
        closeness = np.zeros((len(probes[batch]), len(gallery)))
        for row, (probe_side, gallery_side) in enumerate(steps):
            closeness += probe_side[batch] @ gallery_side
            nearest[row, batch] = closeness.argmax(axis=1)
    return nearest
