"""Who is in a photo: a known person, a stranger, or nobody."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from eigenfaces.choices import parse_false_accept
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import UsageError
from eigenfaces.progress import track
from eigenfaces.recognition.likeness import outlines
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.nearest import squared_distances
from eigenfaces.recognition.thresholds import examples_of_faces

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
    gallery, thresholds = model.gallery, model.thresholds
    _, people = np.unique(gallery.labels, return_inverse=True)
    examples = np.union1d(examples_of_faces(gallery), np.flatnonzero(model.enrolled))
    face_outlines = outlines(gallery.images[examples])

    results = []
    for first in track(range(0, len(photos), _PHOTOS_AT_ONCE), "Identifying"):
        batch = photos.select(slice(first, first + _PHOTOS_AT_ONCE))
        projections, residuals = model.project_with_residuals(batch)
        likeness = (outlines(batch.images) @ face_outlines.T).max(axis=1)
        is_face = (residuals <= thresholds.max_residual) & (likeness >= thresholds.min_likeness)
        for name, distances, face in zip(
            batch.names.tolist(),
            squared_distances(projections, model.projections),
            is_face,
            strict=True,
        ):
            candidates = []
            for _ in range(min(top, people.max() + 1)):
                place = int(distances.argmin())
                candidates.append(
                    Candidate(str(gallery.labels[place]), float(distances[place]), place)
                )
                distances[people == people[place]] = np.inf
            verdict: Verdict = "match" if candidates[0].distance <= limit else "unknown"
            results.append(
                Identification(name, verdict if face else "not-a-face", tuple(candidates))
            )
    return results


def match_distance(model: Model, false_accept: float | None = None) -> float:
    """Return the largest squared distance that counts as a match."""
    rate = model.false_accept if false_accept is None else parse_false_accept(false_accept)
    # A gallery image always matches itself, though a saved basis is rounded.
    rounding = 1e-9 * float(model.transform.eigenvalues.sum())
    return max(model.thresholds.match_distance(rate), rounding)
