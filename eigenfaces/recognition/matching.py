"""Names a face by the nearest faces in a gallery."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats, Integers, Samples, slices
from eigenfaces.parallel import Result, do_each
from eigenfaces.recognition.distances import sweeper
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.settings import Settings

_DISTANCES_AT_ONCE = 2**16  # Few enough to stay in the processor's cache over a sweep.


class Matcher(NamedTuple):
    settings: Settings
    dims: int
    # Of the gallery: (n_images, dims), or more columns if a component has several. With None,
    # a probe is given as its distances to the gallery.
    points: Samples | None
    people: Integers
    spread: Floats  # of the training images along each axis

    def sweep(self, probes: Samples, sweep: Sequence[int]) -> Integers:
        """Return the (len(sweep), n_probes) gallery images that the probes are taken for."""
        return np.hstack(self._match(probes, sweep, lambda steps: [*map(self.choose, steps)]))

    def distances(self, probes: Samples) -> Floats:
        """Return the (n_probes, n_images) distances to the gallery."""
        return np.vstack(self.in_batches(probes, lambda distances: distances, self.dims))

    def in_batches(
        self, probes: Samples, use: Callable[[Floats], Result], dims: int
    ) -> list[Result]:
        """Use the distances of some probes at a time, so that they are never all in memory."""
        return self._match(probes, [dims], lambda steps: use(next(steps).clip(min=0)))

    def choose(self, distances: Floats, within: float = np.inf) -> Integers:
        """Return the nearest image of the person with most votes; of several, the nearest's.

        Only images `within` that distance vote. If there are none, the nearest is taken.
        """
        if self.settings.neighbors == 1:
            return np.asarray(distances.argmin(axis=1))
        voters = _nearest(distances, self.settings.neighbors)
        probes = np.arange(len(voters))
        may_vote = distances[probes[:, None], voters] <= within
        # A number for each pair of a probe and a person lets one count do for all the probes.
        ballots = self.people[voters] * len(probes) + probes[:, None]
        votes = np.bincount(ballots.ravel(), may_vote.ravel())[ballots]
        return np.asarray(voters[probes, votes.argmax(axis=1)])

    def _match(
        self, probes: Samples, sweep: Sequence[int], use: Callable[[Iterator[Floats]], Result]
    ) -> list[Result]:
        metric, gallery = METRICS[self.settings.metric], self.points
        if gallery is None:
            return [use(iter([np.asarray(probes, np.float64)]))]
        if metric.whitens:
            gallery, probes = gallery / self.spread, probes / self.spread
        height = gallery.shape[1] // self.dims
        measure = sweeper(gallery, [dims * height for dims in sweep], metric, height)
        fewest = 8 if len(sweep) > 1 and height == 1 else 256  # A wide product needs many rows.
        batches = slices(len(probes), max(fewest, _DISTANCES_AT_ONCE // len(gallery)))
        each_pair = len(sweep) + gallery.shape[1] * (1 if metric.term else 0.03)
        seconds = len(probes) * len(gallery) * each_pair * 1e-9
        return do_each(
            lambda some: use(measure(probes[some])), batches, "Matching", seconds=seconds
        )


def _nearest(distances: Floats, count: int) -> Integers:
    """Return each row's nearest places, in order. Taking a few is far quicker than sorting all."""
    left, rows = distances.copy(), np.arange(len(distances))
    places = np.empty((min(count, distances.shape[1]), len(rows)), np.intp)
    for nearest in places:
        nearest[:] = left.argmin(axis=1)
        left[rows, nearest] = np.inf
    return places.T


def spread_of(points: Samples) -> Floats:
    """The root mean square along each axis: for eigenfaces, the root of its eigenvalue."""
    return np.asarray(
        np.sqrt(np.einsum("ij,ij->j", points, points, dtype=np.float64) / len(points))
    )


def without_skipped(points: NDArray[Any], settings: Settings, dims: int) -> NDArray[Any]:
    return points[:, points.shape[1] // (settings.skip + dims) * settings.skip :]
