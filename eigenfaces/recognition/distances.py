"""Distances between two sets of points, for a whole sweep of dimensions at once.

Each metric is built from sums over the dimensions, so a step of the ascending sweep adds only its
new columns, and the sweep costs about what its last step does.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from eigenfaces.arrays import Floats, slices
from eigenfaces.recognition.metrics import Metric

# From some probes to their distances at each step. A step may overwrite the one before.
Sweeper = Callable[[Floats], Iterator[Floats]]

_TERMS_AT_ONCE = 2**16


def sweeper(
    gallery: Floats, stops: Sequence[int], metric: Metric, column_height: int = 1
) -> Sweeper:
    """Prepare to measure in the first `stops[0]`, `stops[1]` .. columns of the points."""
    if metric.term:
        return _sum_of_terms(gallery, stops, metric)
    if metric.by_angle:
        return _cosine(gallery, stops)
    if column_height > 1:
        return _sum_of_lengths(gallery, stops, column_height)
    return _squared(gallery, stops)


def _squared(gallery: Floats, stops: Sequence[int], add_up: bool = True) -> Sweeper:
    """|p - g|² = -2 p·g + 1·|g|² + |p|²·1: one product, if each step gets two more columns."""
    places = np.repeat(stops, 2)
    steps = list(pairwise([0, *(stop + 2 * count for count, stop in enumerate(stops, 1))]))

    def widened(points: Floats, factor: int, place_of_squares: int) -> Floats:
        extra = np.ones((len(points), len(places)))
        extra[:, place_of_squares::2] = _squares(points, stops)
        return np.insert(np.multiply(points, factor, dtype=np.float64), places, extra, axis=1)

    gallery_side = np.ascontiguousarray(widened(gallery, -2, 0).T)

    def sweep(probes: Floats) -> Iterator[Floats]:
        probe_side = widened(probes, 1, 1)
        total = np.zeros((len(probes), len(gallery)))
        for start, stop in steps:
            total += probe_side[:, start:stop] @ gallery_side[start:stop]
            yield total
            if not add_up:
                total[:] = 0

    return sweep


def _sum_of_lengths(gallery: Floats, stops: Sequence[int], column_height: int) -> Sweeper:
    ends = range(column_height, stops[-1] + 1, column_height)
    each_column = _squared(gallery, ends, add_up=False)

    def sweep(probes: Floats) -> Iterator[Floats]:
        total = np.zeros((len(probes), len(gallery)))
        for end, squares in zip(ends, each_column(probes), strict=True):
            total += np.sqrt(squares.clip(min=0))
            if end in stops:
                yield total

    return sweep


def _cosine(gallery: Floats, stops: Sequence[int]) -> Sweeper:
    def inverse_lengths(points: Floats) -> Floats:
        return np.asarray(1 / np.sqrt(_squares(points, stops).cumsum(axis=1).T + 1e-300))

    gallery = np.asarray(gallery, np.float64)
    gallery_scales = inverse_lengths(gallery)

    def sweep(probes: Floats) -> Iterator[Floats]:
        products = np.zeros((len(probes), len(gallery)))
        scales = zip(inverse_lengths(probes), gallery_scales, strict=True)
        for (start, stop), (of_probes, of_gallery) in zip(
            pairwise([0, *stops]), scales, strict=True
        ):
            products += probes[:, start:stop] @ gallery[:, start:stop].T
            yield 1 - products * of_probes[:, None] * of_gallery

    return sweep


def _sum_of_terms(gallery: Floats, stops: Sequence[int], metric: Metric) -> Sweeper:
    def sweep(probes: Floats) -> Iterator[Floats]:
        assert metric.term
        total = np.zeros((len(probes), len(gallery)))
        for start, stop in pairwise([0, *stops]):
            # Pieces small enough for the processor's cache, and large enough to be worth a call.
            n_known = _TERMS_AT_ONCE // (stop - start)
            n_probes = n_known // len(gallery)
            for known in slices(len(gallery), n_known):
                for some in slices(len(probes), n_probes):
                    terms = metric.term(probes[some, None, start:stop], gallery[known, start:stop])
                    total[some, known] += terms.sum(axis=2)
            yield total

    return sweep


def _squares(points: Floats, stops: Sequence[int]) -> Floats:
    """Return the sum of squares in each step's new columns."""
    squares = np.square(points[:, : stops[-1]], dtype=np.float64)
    return np.asarray(np.add.reduceat(squares, [0, *stops[:-1]], axis=1))
