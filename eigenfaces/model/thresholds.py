"""Where a match ends and where a face ends, found from the gallery alone.

Distances among the images that a basis was fitted to say little about a stranger's. So the basis
is fitted again with some people left out, and they play the strangers.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers, Mask, Samples, grouped
from eigenfaces.classifiers.nearest import NearestNeighbour
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import DataError
from eigenfaces.experiments.sharing import SharedFits
from eigenfaces.model.face_check import FaceCheck
from eigenfaces.progress import track
from eigenfaces.recogniser import Recogniser

FEWEST_PEOPLE = 10  # With fewer, the strangers are too few to go by.

# The mean and deviation of a stranger's elastic distance to a few people, in Caltech's photos.
# That distance hardly depends on what was trained on, so they make up for having few people.
_TYPICAL_STRANGER = 0.66, 0.05

_FOLDS = 10
_MOST_FITTED = 400
_ENOUGH_OUTSIDERS = 200
_MOST_STRANGERS = 1000

_Trial = tuple[int, float, float]  # an image's person, and its distances to others and to them


class Thresholds(NamedTuple):
    stranger_distances: Floats  # ascending: from each stand-in stranger to the nearest other person
    n_people: int  # how many people played strangers
    face_check: FaceCheck
    own_distances: Floats  # from each of those images to the nearest other one of the same person
    is_typical: bool = False  # whether to lean on what a typical stranger's distance is

    def turned_away(self, distance: float) -> float | None:
        """Return the share of known people's new photos that are likely to lie beyond it."""
        # Leaving one of a few people out shrinks the basis, and every distance with it.
        if not len(self.own_distances) or (self.n_people < FEWEST_PEOPLE and not self.is_typical):
            return None
        return float((self.own_distances > distance).mean())

    def match_distance(self, false_accept: float) -> float:
        """Return a distance that at most this share of strangers' photos come within."""
        # The mean of the nearest share lies well inside it, and is steadier than any one of them.
        count = false_accept * (len(self.stranger_distances) + 1)
        nearest = self.stranger_distances[: max(int(count), 1)]
        distance = float(nearest.mean()) if self.n_people else 0.0
        if self.is_typical:
            from statistics import NormalDist

            typical = NormalDist(*_TYPICAL_STRANGER).inv_cdf(false_accept / 2)
            trust = self.n_people**3 / (self.n_people**3 + 15**3)  # A half at 15 people.
            return min(distance or typical, typical + trust * (distance - typical))
        beyond_the_sample = float(min(count / 2.5, 1) ** 0.2)
        # One person's photos get in together, so it is people who make the sample.
        return distance * beyond_the_sample * self.n_people**2 / (self.n_people**2 + 5)


def calibrate(recogniser: Recogniser, gallery: FaceSet, enrolled: Mask) -> Thresholds:
    """Measure strangers on recognisers fitted to the gallery's trained (not `enrolled`) images."""
    people, everyone = gallery.person_numbers, np.arange(len(gallery))
    fitted = _sample(np.flatnonzero(~enrolled), people)
    # In a large gallery most people are outside that sample, so one fit has strangers enough.
    outsiders = np.flatnonzero(~np.isin(people, people[fitted]))
    is_large = len(fitted) and len(set(people[outsiders].tolist())) >= _ENOUGH_OUTSIDERS
    strangers = _spread(outsiders if is_large else everyone, _MOST_STRANGERS)
    again = recogniser.but(dims=recogniser.dims_, energy=None)
    if not isinstance(recogniser.classifier_, NearestNeighbour):  # Only distances are needed here.
        features, method, _ = again.steps().values()
        again = Recogniser(features=features, method=method, dims=recogniser.dims_)
    is_elastic = getattr(recogniser.classifier_, "metric", "") == "elastic"
    # With few trained people there is little to leave out, and the elastic distance can do without.
    refits = len(fitted) and not (is_elastic and len(set(people[fitted])) < FEWEST_PEOPLE)

    def to_nearest(nearest: NearestNeighbour, points: Samples, left_out: Integers) -> list[_Trial]:
        # The whole gallery is searched, as a stranger finds a nearer face among more.
        to_gallery = nearest.distances(points[left_out])
        to_gallery[range(len(left_out)), left_out] = np.inf
        is_own = people[left_out, None] == people
        others, own = (np.where(each, np.inf, to_gallery).min(axis=1) for each in (is_own, ~is_own))
        return list(zip(people[left_out].tolist(), others.tolist(), own.tolist(), strict=True))

    def without_fold(fits: SharedFits, fold: int) -> list[_Trial]:
        in_fold = people % _FOLDS == fold
        left_out, kept = strangers[in_fold[strangers]], fitted[~in_fold[fitted]]
        if not (len(left_out) and len(kept)):
            return []
        try:
            without, points = fits.fit(kept, everyone, or_fewer=True)
        except DataError:  # The people kept are too few to fit.
            return []
        return to_nearest(without.with_gallery(points, people).nearest(), points, left_out)

    def by_one_fit() -> list[list[_Trial]]:
        try:
            if refits:
                without = again.but().fit(gallery.images[fitted], people[fitted], or_fewer=True)
                points = without.project(gallery.images)
            else:  # With every image as a person of its own, nothing is learned about anyone.
                without = again.but().fit(gallery.images, everyone, or_fewer=True)
                points = without.points_
        except DataError:
            return []
        nearest = without.with_gallery(points, people).nearest()
        parts = [strangers[start::_FOLDS] for start in range(min(_FOLDS, len(strangers)))]
        return [to_nearest(nearest, points, part) for part in track(parts, "Calibrating")]

    if refits and not is_large:
        fits = SharedFits(again, gallery, [np.isin(everyone, fitted)])
        folds = fits.do_each(partial(without_fold, fits), range(_FOLDS), "Calibrating")
    else:
        folds = by_one_fit() if refits or is_elastic else []
    tried, others, own = np.reshape([row for fold in folds for row in fold], (-1, 3)).T
    faces = np.concatenate([fitted, np.flatnonzero(enrolled)])
    n_people = len(set(tried[others < np.inf]))
    return Thresholds(
        np.sort(others[others < np.inf]),
        n_people,
        FaceCheck.fit(gallery.images[faces], people[faces]),
        np.sort(own[own < np.inf]),
        is_elastic,
    )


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
