"""Where a match ends and where a face ends, found from the gallery alone.

Distances among the images that a basis was fitted to say little about a stranger's. So the basis
is fitted again with some people left out, and they play the strangers.
"""

from dataclasses import dataclass

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Integers, Mask, Pixels
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.products import inner_products
from eigenfaces.progress import track
from eigenfaces.recognition.likeness import outlines, residual_ratios
from eigenfaces.recognition.nearest import squared_distances
from eigenfaces.recognition.settings import Settings

FEWEST_PEOPLE = 10  # With fewer, the strangers are too few to go by.

_FOLDS = 10
_MOST_FITTED = 400
_MOST_STRANGERS = 1000


@dataclass(frozen=True, eq=False)
class Thresholds:
    stranger_distances: Floats  # ascending: from each stand-in stranger to the nearest other person
    n_people: int  # how many people played strangers
    max_residual: float
    face_outlines: Floats  # of a sample of the trained images, and of the enrolled ones
    min_likeness: float

    def are_faces(self, images: Pixels, residuals: Floats) -> Mask:
        likeness = (outlines(images) @ self.face_outlines.T).max(axis=1)
        return np.asarray((residuals <= self.max_residual) & (likeness >= self.min_likeness))

    def match_distance(self, false_accept: float) -> float:
        """Return a squared distance that at most this share of strangers' photos come within."""
        if not self.n_people:
            return 0.0
        # Aim at half the ceiling: one person's photos get in together, so few people count.
        rank = false_accept / 2 * (len(self.stranger_distances) + 1)
        distance = float(self.stranger_distances[max(int(rank), 1) - 1])
        beyond_the_sample = float(min(rank, 1) ** 0.3)
        return distance * beyond_the_sample * self.n_people / (self.n_people + 1)


def calibrate(gallery: FaceSet, enrolled: Mask, settings: Settings, dims: int) -> Thresholds:
    """Measure strangers on bases fitted to the gallery's trained (not `enrolled`) images."""
    _, people = np.unique(gallery.labels, return_inverse=True)
    fitted = _spread(np.flatnonzero(~enrolled), _MOST_FITTED)
    strangers = _spread(np.arange(len(gallery)), _MOST_STRANGERS)
    products = inner_products(gallery.rows, gallery.rows[fitted])

    distances, ratios, played = [], [], set()
    for fold in track(range(_FOLDS), "Calibrating"):
        left_out = strangers[people[strangers] % _FOLDS == fold]
        kept = people[fitted] % _FOLDS != fold
        if not (len(left_out) and kept.any()):
            continue
        with_kept = products[:, kept]
        gram = kl.Gram.solve(with_kept[fitted[kept]], gallery.rows.shape[1], settings.center)
        if len(gram.eigenvalues) <= settings.skip:
            continue

        rows = gallery.rows[left_out]
        lengths = gram.squared_lengths(
            with_kept[left_out], np.einsum("ij,ij->i", rows, rows, dtype=float)
        )
        projections = gram.project(with_kept, settings.skip + dims)
        ratios += residual_ratios(rows, lengths, projections[left_out]).tolist()

        # The whole gallery is searched, as a stranger finds a nearer face among more.
        points = projections[:, settings.skip :]
        to_gallery = squared_distances(points[left_out], points)
        to_gallery[people[left_out, None] == people] = np.inf
        distances += to_gallery.min(axis=1).tolist()
        played |= set(people[left_out].tolist())

    examples = np.concatenate([fitted, np.flatnonzero(enrolled)])
    faces = outlines(gallery.images[examples])
    finite = [ratio for ratio in ratios if ratio < np.inf]
    if not finite:
        # At 1, the basis explains a photo no better than a flat grey does.
        return Thresholds(np.empty(0), 0, 1.0, faces, min_likeness=0.0)

    max_residual = 2 * float(np.quantile(finite, 0.95))
    to_others = np.where(people[examples, None] == people[examples], 0, faces @ faces.T)
    min_likeness = float(np.median(to_others.max(axis=1))) / 2
    return Thresholds(np.sort(distances), len(played), max_residual, faces, min_likeness)


def _spread(places: Integers, most: int) -> Integers:
    if len(places) <= most:
        return places
    return places[np.arange(most) * len(places) // most]
