"""Names a face by the nearest faces in a gallery."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.parallel import Result, do_each
from eigenfaces._linalg.products import inner_products, squared_lengths
from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.choices import METRICS, check_choice
from eigenfaces.errors import DataError, UsageError
from eigenfaces.estimator import Classifier, check_number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Integers, Samples

WHITENED_METRICS = ("mahalanobis", "mahcosine")
_TERMS_AT_ONCE = 2**16
_DISTANCES_AT_ONCE = 2**17  # Few enough to stay in the processor's cache over a sweep.


class NearestNeighbour(Classifier):
    """Gives each probe p the label of the nearest training point g.

    Parameters
    ----------
    neighbors : int
        How many of the nearest vote. Of labels with equally many votes, the nearest wins.
    metric : str
        "sqeuclidean" is Σ(p - g)², "l1" Σ|p - g|, "cosine" 1 - cos and "chi2" Σ(p - g)² / (p + g).
        "mahalanobis" and "mahcosine" first divide each column by its `scale_`.
        "elastic" is given in `classifiers/elastic.py`.
    block : int
        Above 1, "sqeuclidean" becomes the sum of the Euclidean distances in each block of that
        many columns, as 2DPCA has it.
    map_shape : (down, across)
        For "elastic", the shape of the maps that a row holds one after another.

    Attributes
    ----------
    classes_ : the sorted labels
    points_ : (n_samples, n_features), the gallery
    scale_ : (n_features,), each column's root mean square; for eigenfaces, the root of its λ

    References
    ----------
    Cover and Hart (1967), Nearest neighbor pattern classification, IEEE Trans. Inf. Theory 13(1).
    """

    def __init__(
        self,
        neighbors: int = 1,
        *,
        metric: str = "sqeuclidean",
        block: int = 1,
        map_shape: tuple[int, ...] = (),
    ) -> None:
        self.neighbors = neighbors
        self.metric = metric
        self.block = block
        self.map_shape = map_shape

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_choice("--metric", self.metric, METRICS)
        check_number("--neighbors", self.neighbors, 1, whole=True)
        self.points_ = self._rows(X, fitting=True)
        if self.n_features_in_ % self.block:
            raise UsageError(f"block must divide the {self.n_features_in_} values of a row.")
        if self.metric == "elastic" and (
            len(self.map_shape) != 2 or self.n_features_in_ % prod(self.map_shape)
        ):
            raise UsageError("The elastic metric needs the map_shape that a row's maps fill.")
        self.classes_, self.class_of_ = self._classes(y, len(self.points_))
        self.scale_ = np.sqrt(squared_lengths(self.points_.T) / len(self.points_))
        if self.metric == "chi2" and self.points_.min() < 0:
            raise DataError(
                "--metric chi2 compares counts, and these values are signed. Use another."
            )
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        probes = self._rows(X)
        return self.sweep(probes, [probes.shape[1]])[0]  # type: ignore[no-any-return]

    def sweep(self, probes: Samples, widths: Sequence[int]) -> NDArray[Any]:
        """Return a row of predictions for each of some rising numbers of columns."""
        chosen = np.hstack(self._match(probes, widths, lambda steps: [*map(self.choose, steps)]))
        return np.asarray(self.classes_[self.class_of_[chosen]])

    def distances(self, probes: Samples) -> Floats:
        """Return the (n_probes, n_samples) distances to the gallery."""
        return np.vstack(self.in_batches(probes, lambda distances: distances))

    def in_batches(self, probes: Samples, use: Callable[[Floats], Result]) -> list[Result]:
        """Use the distances of some probes at a time, so that they are never all in memory."""
        return self._match(probes, [probes.shape[1]], lambda steps: use(next(steps).clip(min=0)))

    def choose(self, distances: Floats, within: float = np.inf) -> Integers:
        """Return the index of the nearest point of the label that wins the vote.

        Only points `within` that distance vote. If there are none, the nearest is taken.
        """
        if self.neighbors == 1:
            return np.asarray(distances.argmin(axis=1))
        voters = _nearest(distances, self.neighbors)
        probes = np.arange(len(voters))
        may_vote = distances[probes[:, None], voters] <= within
        # A number for each pair of a probe and a label lets one count do for all the probes.
        ballots = self.class_of_[voters] * len(probes) + probes[:, None]
        votes = np.bincount(ballots.ravel(), may_vote.ravel())[ballots]
        return np.asarray(voters[probes, votes.argmax(axis=1)])

    def _match(
        self, probes: Samples, widths: Sequence[int], use: Callable[[Iterator[Floats]], Result]
    ) -> list[Result]:
        gallery, steps = self.points_, [slice(*ends) for ends in pairwise([0, *widths])]
        if self.metric in WHITENED_METRICS:
            scale = np.where(self.scale_ > 0, self.scale_, 1)
            gallery, probes = gallery / scale, probes / scale
        if len(steps) > 1:  # Each step reads whole columns.
            gallery = gallery.copy(order="F")

        def measure(some: slice) -> Result:
            if self.metric == "elastic":
                from eigenfaces.classifiers.elastic import elastic

                return use(
                    elastic(probes[some, :w], gallery[:, :w], self.map_shape) for w in widths
                )
            if self.block > 1 and self.metric == "sqeuclidean":
                return use(by_blocks(probes[some], gallery, steps, self.block))
            return use(DISTANCES[self.metric](probes[some], gallery, steps))

        fewest = (
            32 if len(steps) > 1 and self.block == 1 else 256
        )  # A wide product needs many rows.
        return do_each(
            measure,
            slices(len(probes), max(fewest, _DISTANCES_AT_ONCE // len(gallery))),
            "Matching",
        )


def _nearest(distances: Floats, count: int) -> Integers:
    """Return each row's nearest indices, in order. Taking a few is far quicker than sorting all."""
    left, rows = distances.copy(), np.arange(len(distances))
    indices = np.empty((min(count, distances.shape[1]), len(rows)), np.intp)
    for nearest in indices:
        nearest[:] = left.argmin(axis=1)
        left[rows, nearest] = np.inf
    return indices.T


# Each metric is built from sums over the columns, so a step of a sweep adds only its new columns.
# These functions yield the (n_probes, n_gallery) distances after each step, and may overwrite them.


def squared(probes: Samples, gallery: Samples, steps: list[slice]) -> Iterator[Floats]:
    """|p - g|² = |p|² + |g|² - 2 p·g"""
    total = np.zeros((len(probes), len(gallery)))
    for step in steps:
        p, g = probes[:, step], gallery[:, step]
        if p.shape[1] == 1:  # The usual step of a sweep, and quicker as it stands.
            terms = np.subtract(p, g.T, dtype=np.float64)
            terms *= terms
        else:
            terms = inner_products(p, g)
            terms *= -2
            terms += squared_lengths(g)
            terms += squared_lengths(p)[:, None]
        total += terms
        yield total


def cosine(probes: Samples, gallery: Samples, steps: list[slice]) -> Iterator[Floats]:
    """1 - p·g / (|p| |g|)"""
    scales = (
        1 / np.sqrt(_squares(each, steps).cumsum(axis=0) + 1e-300) for each in (probes, gallery)
    )
    products, distances = np.zeros((2, len(probes), len(gallery)))
    for step, of_probes, of_gallery in zip(steps, *scales, strict=True):
        products += inner_products(probes[:, step], gallery[:, step])
        np.multiply(products, of_gallery, out=distances)
        distances *= of_probes[:, None]
        yield np.subtract(1, distances, out=distances)


def by_blocks(
    probes: Samples, gallery: Samples, steps: list[slice], block: int
) -> Iterator[Floats]:
    """Σ |p - g| over blocks of columns, such as the components of 2DPCA."""
    total, stops = np.zeros((len(probes), len(gallery))), {step.stop for step in steps}
    for columns in slices(steps[-1].stop, block):
        [squares] = squared(probes[:, columns], gallery[:, columns], [slice(0, block)])
        total += np.sqrt(squares.clip(min=0, out=squares), out=squares)
        if columns.stop in stops:
            yield total


def _sum_of_terms(
    term: Callable[[Floats, Floats], Any], probes: Samples, gallery: Samples, steps: list[slice]
) -> Iterator[Floats]:
    dtype = np.result_type(gallery, np.float32)  # Bytes could not hold a difference.
    total = np.zeros((len(probes), len(gallery)))
    for step in steps:
        n_known = _TERMS_AT_ONCE // (step.stop - step.start)
        ours = np.asarray(probes[:, None, step], dtype)
        for known in slices(len(gallery), n_known):
            theirs = np.ascontiguousarray(gallery[known, step], dtype)
            for some in slices(len(probes), n_known // len(gallery)):
                total[some, known] += term(ours[some], theirs).sum(axis=2)
        yield total


def _absolute_difference(p: Floats, g: Floats) -> Floats:
    difference = p - g
    return np.abs(difference, out=difference)


def _chi_squared(p: Floats, g: Floats) -> Floats:
    difference = p - g
    difference *= difference
    return np.divide(difference, p + (g + 1e-20), out=difference)


def _squares(points: Samples, steps: list[slice]) -> Floats:
    """Return the (n_steps, n_points) sums of squares in each step's columns."""
    return np.array([squared_lengths(points[:, step]) for step in steps])


DISTANCES: dict[str, Callable[[Samples, Samples, list[slice]], Iterator[Floats]]] = {
    "sqeuclidean": squared,
    "l1": partial(_sum_of_terms, _absolute_difference),
    "cosine": cosine,
    "mahalanobis": squared,
    "mahcosine": cosine,
    "chi2": partial(_sum_of_terms, _chi_squared),
}
