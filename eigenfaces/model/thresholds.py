"""Where a match ends and where a face ends, found from the gallery alone.

Distances among the images that a basis was fitted to say little about a stranger's. So the basis
is fitted again with some people left out, and they play the strangers.
"""

from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers, Mask, grouped
from eigenfaces.classifiers.nearest import NearestNeighbour
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import DataError
from eigenfaces.experiments.sharing import SharedFits
from eigenfaces.model.face_check import FaceCheck
from eigenfaces.recogniser import Recogniser

FEWEST_PEOPLE = 10  # With fewer, the strangers are too few to go by.

_FOLDS = 10
_MOST_FITTED = 400
_MOST_STRANGERS = 1000


class Thresholds(NamedTuple):
    stranger_distances: Floats  # ascending: from each stand-in stranger to the nearest other person
    n_people: int  # how many people played strangers
    face_check: FaceCheck

    def match_distance(self, false_accept: float) -> float:
        """Return a distance that at most this share of strangers' photos come within."""
        if not self.n_people:
            return 0.0
        # The mean of the nearest share lies well inside it, and is steadier than any one of them.
        count = false_accept * (len(self.stranger_distances) + 1)
        distance = float(self.stranger_distances[: max(int(count), 1)].mean())
        beyond_the_sample = float(min(count / 2.5, 1) ** 0.2)
        # One person's photos get in together, so it is people who make the sample.
        return distance * beyond_the_sample * self.n_people**2 / (self.n_people**2 + 5)


def calibrate(recogniser: Recogniser, gallery: FaceSet, enrolled: Mask) -> Thresholds:
    """Measure strangers on recognisers fitted to the gallery's trained (not `enrolled`) images."""
    people, everyone = gallery.person_numbers, np.arange(len(gallery))
    fitted = _sample(np.flatnonzero(~enrolled), people)
    strangers = _spread(everyone, _MOST_STRANGERS)
    again = recogniser.but(dims=recogniser.dims_, energy=None)
    if not isinstance(recogniser.classifier_, NearestNeighbour):  # Only distances are needed here.
        features, method, _ = again.steps().values()
        again = Recogniser(features=features, method=method, dims=recogniser.dims_)
    fits = SharedFits(again, gallery, [np.isin(everyone, fitted)]) if len(fitted) else None

    def to_nearest_other(fold: int) -> dict[int, float]:
        """Return each of the fold's strangers' distance to the nearest other person."""
        in_fold = people % _FOLDS == fold
        left_out, kept = strangers[in_fold[strangers]], fitted[~in_fold[fitted]]
        if not (fits and len(left_out) and len(kept)):
            return {}
        try:
            without, points = fits.fit(kept, everyone, or_fewer=True)
        except DataError:  # The people kept are too few to fit.
            return {}
        # The whole gallery is searched, as a stranger finds a nearer face among more.
        to_gallery = without.with_gallery(points, people).nearest().distances(points[left_out])
        to_gallery[people[left_out, None] == people] = np.inf
        return dict(zip(left_out.tolist(), to_gallery.min(axis=1).tolist(), strict=True))

    folds = fits.do_each(to_nearest_other, range(_FOLDS), "Calibrating") if fits else []
    distances = {index: distance for fold in folds for index, distance in fold.items()}
    faces = np.concatenate([fitted, np.flatnonzero(enrolled)])
    face_check = FaceCheck.fit(gallery.images[faces], people[faces])
    n_people = len(set(people[list(distances)].tolist()))
    return Thresholds(np.sort(list(distances.values())), n_people, face_check)


def _sample(indices: Integers, people: Integers) -> Integers:
    """Take up to ten images each of some people, as Fisher's methods need several of a person."""
    if len(indices) <= _MOST_FITTED:
        return indices
    groups = [indices[its] for its in grouped(people[indices])]
    counts = [len(group) for group in groups]
    each = max(10, _MOST_FITTED // len(groups))
    n_people = int(_MOST_FITTED / np.minimum(counts, each).mean())
    chosen = [_spread(groups[number], each) for number in _spread(np.arange(len(groups)), n_people)]
    return np.sort(np.concatenate(chosen))


def _spread(indices: Integers, most: int) -> Integers:
    if len(indices) <= most:
        return indices
    return indices[np.arange(most) * len(indices) // most]
