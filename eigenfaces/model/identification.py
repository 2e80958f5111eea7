"""Who is in a photo: a known person, a stranger, or nobody."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, slices
from eigenfaces.choices import parse_false_accept
from eigenfaces.datasets.faces import FaceSet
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
            images = np.where(
                model.gallery.person_numbers == named[:, None], distances, np.inf
            ).argmin(axis=1)
        are_faces = model.thresholds.face_check.are_faces(batch.images)
        for name, is_face, to_gallery, chosen in zip(
            batch.names.tolist(),
            are_faces,
            distances,
            images,
            strict=True,
        ):
            candidates = _candidates(to_gallery, chosen, labels, top)
            verdict: Verdict = "match" if candidates[0].distance <= limit else "unknown"
            results.append(Identification(name, verdict if is_face else "not-a-face", candidates))
    return results


def match_distance(model: Model, false_accept: float | None = None) -> float:
    """Return the largest distance that counts as a match."""
    rate = model.false_accept if false_accept is None else parse_false_accept(false_accept)
    # A gallery image always matches itself, though a saved basis is rounded.
    rounding = 1e-6 * float(model.recogniser.nearest().distances(model.projections[:1]).mean())
    return max(model.thresholds.match_distance(rate), rounding)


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
