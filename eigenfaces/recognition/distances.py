"""Distances between two sets of points, for a whole sweep of dimensions at once.

Each metric is built from sums over the dimensions, so a step of the ascending sweep adds only its
new columns, and the sweep costs about what its last step does.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.products import inner_products, squared_lengths
from eigenfaces.recognition.metrics import Metric

# From some probes to their distances at each step. A step may overwrite the one before.
Sweeper = Callable[[Samples], Iterator[Floats]]

_TERMS_AT_ONCE = 2**16


def sweeper(
    gallery: Samples, stops: Sequence[int], metric: Metric, column_height: int = 1
) -> Sweeper:
    """Prepare to measure in the first `stops[0]`, `stops[1]` .. columns of the points."""
    steps = [slice(start, stop) for start, stop in pairwise([0, *stops])]
    if metric.term:
        return _sum_of_terms(gallery, steps, metric)
    if metric.by_angle:
        return _cosine(gallery, steps)
    if column_height > 1:
        return _sum_of_lengths(gallery, stops, column_height)
    if len(steps) == 1:
        return _squared_at_once(gallery, steps[0])
    return _squared(gallery, steps)


def _squared_at_once(gallery: Samples, columns: slice) -> Sweeper:
    """|p - g|² = |p|² + |g|² - 2 p·g"""
    gallery_squares = squared_lengths(gallery[:, columns])

    def sweep(probes: Samples) -> Iterator[Floats]:
        distances = _products(probes, gallery, columns)
        distances *= -2
        distances += gallery_squares
        distances += squared_lengths(probes[:, columns])[:, None]
        yield distances

    return sweep


def _squared(gallery: Samples, steps: list[slice]) -> Sweeper:
    """The same, step by step, as one product each: (p, 1, |p|²) · (-2 g, |g|², 1)."""
    ends = [step.stop for step in steps]

    def widened(points: Floats, first: Floats | int, second: Floats | int) -> Floats:
        extra = np.stack(np.broadcast_arrays(first, second), axis=2).reshape(len(points), -1)
        return np.insert(points[:, : ends[-1]], np.repeat(ends, 2), extra, axis=1)

    gallery_side = widened(-2.0 * gallery, _squares(gallery, steps), 1).T.copy()
    wide_steps = list(pairwise([0, *(end + 2 * count for count, end in enumerate(ends, 1))]))

    def sweep(probes: Samples) -> Iterator[Floats]:
        probe_side = widened(1.0 * probes, 1, _squares(probes, steps))
        total = np.zeros((len(probes), len(gallery)))
        for start, stop in wide_steps:
            total += probe_side[:, start:stop] @ gallery_side[start:stop]
            yield total

    return sweep


def _sum_of_lengths(gallery: Samples, stops: Sequence[int], column_height: int) -> Sweeper:
    columns = slices(stops[-1], column_height)
    measures = [_squared_at_once(gallery, column) for column in columns]

    def sweep(probes: Samples) -> Iterator[Floats]:
        total = np.zeros((len(probes), len(gallery)))
        for column, measure in zip(columns, measures, strict=True):
            [squares] = measure(probes)
            total += np.sqrt(squares.clip(min=0, out=squares), out=squares)
            if column.stop in stops:
                yield total

    return sweep


def _cosine(gallery: Samples, steps: list[slice]) -> Sweeper:
    def inverse_lengths(points: Samples) -> Floats:
        return np.asarray(1 / np.sqrt(_squares(points, steps).cumsum(axis=1).T.copy() + 1e-300))

    gallery_scales = inverse_lengths(gallery)

    def sweep(probes: Samples) -> Iterator[Floats]:
        products, distances = np.zeros((2, len(probes), len(gallery)))
        for step, of_probes, of_gallery in zip(
            steps, inverse_lengths(probes), gallery_scales, strict=True
        ):
            products += _products(probes, gallery, step)
            np.multiply(products, of_gallery, out=distances)
            distances *= of_probes[:, None]
            yield np.subtract(1, distances, out=distances)

    return sweep


def _sum_of_terms(gallery: Samples, steps: list[slice], metric: Metric) -> Sweeper:
    dtype = np.result_type(gallery, np.float32)  # Bytes could not hold a difference.
    # Once it has freed a block this large, glibc keeps each piece's memory for the next piece.
    np.empty(8 * _TERMS_AT_ONCE)

    def sweep(probes: Samples) -> Iterator[Floats]:
        assert metric.term
        total = np.zeros((len(probes), len(gallery)))
        for step in steps:
            # Pieces small enough for the processor's cache, and large enough to be worth a call.
            n_known = _TERMS_AT_ONCE // (step.stop - step.start)
            ours = np.asarray(probes[:, None, step], dtype)
            for known in slices(len(gallery), n_known):
                theirs = np.ascontiguousarray(gallery[known, step], dtype)
                for some in slices(len(probes), n_known // len(gallery)):
                    total[some, known] += metric.term(ours[some], theirs).sum(axis=2)
            yield total

    return sweep


def _products(probes: Samples, gallery: Samples, columns: slice) -> Floats:
    if probes.dtype == gallery.dtype == np.float64:
        return np.asarray(probes[:, columns] @ gallery[:, columns].T)
    return inner_products(probes[:, columns], gallery[:, columns])


def _squares(points: Samples, steps: list[slice]) -> Floats:
    """Return the (n_points, n_steps) sums of squares in each step's columns."""
    if len(steps) == 1:
        return squared_lengths(points[:, steps[0]])[:, None]
    squares = np.square(points[:, : steps[-1].stop], dtype=np.float64)
    return np.asarray(np.add.reduceat(squares, [step.start for step in steps], axis=1))
