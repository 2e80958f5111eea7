"""Who is in a photo: a known person, a stranger, or nobody."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, slices
from eigenfaces.choices import check_one_threshold, parse_false_accept, parse_threshold
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import spelled_as
from eigenfaces.errors import UsageError
from eigenfaces.model.model import Model
from eigenfaces.progress import track

Verdict = Literal["match", "unknown", "not-a-face"]

_PHOTOS_AT_ONCE = 256


class Candidate(NamedTuple):
    person: str
    distance: float  # by the model's metric
    image: int  # of the person's nearest image in the gallery


@dataclass(frozen=True)
class Identification:
    file: str
    verdict: Verdict
    candidates: tuple[Candidate, ...]  # the person named, then the others by distance
    nearest_image: str = ""  # the name of the gallery image of the person named
    box: tuple[int, ...] | None = None  # x, y, width and height, if the face was found in a photo

    @property
    def nearest(self) -> str:
        return self.candidates[0].person

    @property
    def distance(self) -> float:
        return self.candidates[0].distance


class Errors(NamedTuple):
    threshold: float
    known: int  # photos of the model's people
    false_rejects: int  # those turned away
    misnamed: int  # those matched to someone else
    strangers: int  # photos of other people
    false_accepts: int  # those matched to anyone


def identify(
    model: Model,
    photos: FaceSet,
    *,
    top: int = 1,
    false_accept: float | None = None,
    threshold: float | None = None,
) -> list[Identification]:
    """Give each photo a verdict and its `top` nearest people.

    `false_accept` is a ceiling on the share of strangers' photos that are matched to anyone; by
    default, the one that the model was trained with. A `threshold` is a distance, in its place.
    """
    if top < 1:
        raise UsageError(f"--top must be 1 or more, not {top}.")
    limit = match_distance(model, false_accept, threshold)
    labels, nearest = model.gallery.labels.tolist(), model.recogniser.nearest()

    results = []
    for some in track(slices(len(photos), _PHOTOS_AT_ONCE), "Identifying"):
        batch = photos.select(some)
        probes = model.project(batch)
        distances = nearest.distances(probes)
        if nearest is model.recogniser.classifier_:
            images = nearest.choose(distances, limit)
        else:  # The classifier names a person, whose nearest image must still be near enough.
            [named] = model.recogniser.sweep(probes, [model.dims])
            images = model.recogniser.nearest_of(named, distances)
        are_faces = model.are_faces(batch)
        for row, name in enumerate(batch.names.tolist()):
            candidates = _candidates(distances[row], images[row], labels, top)
            verdict: Verdict = "match" if candidates[0].distance <= limit else "unknown"
            box = (
                batch.finds[row, :4].tolist() if batch.finds is not None and are_faces[row] else []
            )
            results.append(
                Identification(
                    name,
                    verdict if are_faces[row] else "not-a-face",
                    candidates,
                    str(model.gallery.names[images[row]]),
                    tuple(box) or None,
                )
            )
    return results


def count_errors(
    model: Model,
    faces: FaceSet,
    *,
    false_accept: float | None = None,
    threshold: float | None = None,
) -> Errors:
    """Identify labelled faces, of whom some may be strangers, and count each kind of error."""
    results = identify(model, faces, false_accept=false_accept, threshold=threshold)
    labels = np.array(spelled_as(model.gallery.people, faces.labels.tolist()))
    known = np.isin(labels, model.gallery.labels)
    matched = np.array([result.verdict == "match" for result in results])
    right = np.array([result.nearest for result in results]) == labels
    masks = known, known & ~matched, known & matched & ~right, ~known, ~known & matched
    return Errors(match_distance(model, false_accept, threshold), *(int(m.sum()) for m in masks))


def match_distance(
    model: Model, false_accept: float | None = None, threshold: float | None = None
) -> float:
    """Return the largest distance that counts as a match."""
    rate = false_accept_in_use(model, false_accept, threshold)
    if rate is None:
        return parse_threshold(str(model.threshold if threshold is None else threshold))
    # A gallery image always matches itself, though a saved basis is rounded.
    rounding = 1e-6 * float(model.recogniser.nearest().distances(model.projections[:1]).mean())
    return max(model.thresholds.match_distance(rate), rounding)


def false_accept_in_use(
    model: Model, false_accept: float | None, threshold: float | None
) -> float | None:
    """Return the ceiling that sets the threshold, or None if the distance is set by hand."""
    check_one_threshold(false_accept, threshold)
    if false_accept is not None:
        return parse_false_accept(false_accept)
    return model.false_accept if threshold is None and model.threshold is None else None


def _candidates(
    distances: Floats, chosen: int, labels: list[str], count: int
) -> tuple[Candidate, ...]:
    found: dict[str, Candidate] = {}
    for index in chain([chosen], np.argsort(distances, kind="stable") if count > 1 else []):
        person = labels[index]
        found.setdefault(person, Candidate(person, float(distances[index]), int(index)))
        if len(found) == count:
            break
    return tuple(found.values())
