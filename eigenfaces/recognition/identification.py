"""Who is in a photo: a known person, a stranger, or nobody."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from eigenfaces.arrays import Floats
from eigenfaces.choices import parse_false_accept
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import UsageError
from eigenfaces.progress import track
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.nearest import squared_distances

Verdict = Literal["match", "unknown", "not-a-face"]

_PHOTOS_AT_ONCE = 256


class Candidate(NamedTuple):
    person: str
    distance: float  # squared, in the model's dimensions
    place: int  # of the person's nearest image in the gallery


@dataclass(frozen=True)
class Identification:
    file: str
    verdict: Verdict
    candidates: tuple[Candidate, ...]  # the nearest people, nearest first

    @property
    def nearest(self) -> str:
        return self.candidates[0].person

    @property
    def distance(self) -> float:
        return self.candidates[0].distance


def identify(
    model: Model, photos: FaceSet, *, top: int = 1, false_accept: float | None = None
) -> list[Identification]:
    """Give each photo a verdict and its `top` nearest people.

    `false_accept` is a ceiling on the share of strangers' photos that are matched to anyone; by
    default, the one that the model was trained with.
    """
    if top < 1:
        raise UsageError(f"--top must be 1 or more, not {top}.")
    limit = match_distance(model, false_accept)
    labels = model.gallery.labels.tolist()

    results = []
    for first in track(range(0, len(photos), _PHOTOS_AT_ONCE), "Identifying"):
        batch = photos.select(slice(first, first + _PHOTOS_AT_ONCE))
        projections, residuals = model.project_with_residuals(batch)
        are_faces = model.thresholds.are_faces(batch.images, residuals)
        distances = squared_distances(projections, model.projections)
        for name, is_face, to_gallery in zip(
            batch.names.tolist(), are_faces, distances, strict=True
        ):
            candidates = _nearest_people(to_gallery, labels, top)
            verdict: Verdict = "match" if candidates[0].distance <= limit else "unknown"
            results.append(Identification(name, verdict if is_face else "not-a-face", candidates))
    return results


def match_distance(model: Model, false_accept: float | None = None) -> float:
    """Return the largest squared distance that counts as a match."""
    rate = model.false_accept if false_accept is None else parse_false_accept(false_accept)
    # A gallery image always matches itself, though a saved basis is rounded.
    rounding = 1e-9 * float(model.transform.eigenvalues.sum())
    return max(model.thresholds.match_distance(rate), rounding)


def _nearest_people(distances: Floats, labels: list[str], count: int) -> tuple[Candidate, ...]:
    found: dict[str, Candidate] = {}
    for place in np.argsort(distances, kind="stable"):
        person = labels[place]
        found.setdefault(person, Candidate(person, float(distances[place]), int(place)))
        if len(found) == count:
            break
    return tuple(found.values())
