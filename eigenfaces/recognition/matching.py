"""Names a face by the nearest faces in a gallery."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers, slices
from eigenfaces.progress import track
from eigenfaces.recognition.distances import sweeper
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.settings import Settings

_DISTANCES_AT_ONCE = 2**16  # Few enough to stay in the processor's cache over a sweep.


class Matcher(NamedTuple):
    settings: Settings
    dims: int
    points: Floats  # of the gallery: (n_images, dims), or more columns if a component has several
    people: Integers
    spread: Floats  # of the training images along each axis

    def sweep(self, probes: Floats, sweep: Sequence[int]) -> Integers:
        """Return the (len(sweep), n_probes) gallery images that the probes are taken for."""
        chosen = np.empty((len(sweep), len(probes)), np.intp)
        for batch, steps in self._batches(probes, sweep):
            for row, distances in enumerate(steps):
                chosen[row, batch] = self.choose(distances)
        return chosen

    def distances(self, probes: Floats, dims: int | None = None) -> Iterator[Floats]:
        """Yield the probes' distances to every gallery image, some probes at a time."""
        for _, steps in self._batches(probes, [dims or self.dims]):
            yield next(steps).clip(min=0)

    def choose(self, distances: Floats, within: float = np.inf) -> Integers:
        """Return the nearest image of the person with most votes; of several, the nearest's.

        Only images `within` that distance vote. If there are none, the nearest is taken.
        """
        if self.settings.neighbors == 1:
            return np.asarray(distances.argmin(axis=1))
        voters = np.argsort(distances, axis=1, kind="stable")[:, : self.settings.neighbors]
        may_vote = np.take_along_axis(distances, voters, axis=1) <= within
        ballots = zip(self.people[voters], may_vote, strict=True)
        votes = np.array([np.bincount(people, weights)[people] for people, weights in ballots])
        return np.asarray(voters[np.arange(len(voters)), votes.argmax(axis=1)])

    def _batches(
        self, probes: Floats, sweep: Sequence[int]
    ) -> Iterator[tuple[slice, Iterator[Floats]]]:
        metric, gallery = METRICS[self.settings.metric], self.points
        if metric.whitens:
            gallery, probes = gallery / self.spread, probes / self.spread
        height = gallery.shape[1] // self.dims
        measure = sweeper(gallery, [dims * height for dims in sweep], metric, height)
        batch_size = max(32 if len(sweep) > 1 else 256, _DISTANCES_AT_ONCE // len(gallery))
        for batch in track(slices(len(probes), batch_size), "Matching"):
            yield batch, measure(probes[batch])


def spread_of(points: Floats) -> Floats:
    """The root mean square along each axis: for eigenfaces, the root of its eigenvalue."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", points, points) / len(points)))


def without_skipped(points: Floats, settings: Settings, dims: int) -> Floats:
    return points[:, points.shape[1] // (settings.skip + dims) * settings.skip :]
