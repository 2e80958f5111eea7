"""The recognition rate over a sweep of dimensions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.choices import Dims, Energy
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import spelled_as
from eigenfaces.errors import DataError, first_few
from eigenfaces.experiments.splits import count_copies, divide, mask_of_images_in, settle_split
from eigenfaces.recognition.dimensions import choose_dims
from eigenfaces.recognition.nearest import nearest_neighbours
from eigenfaces.recognition.settings import Settings

if TYPE_CHECKING:
    from eigenfaces.recognition.model import Model


@dataclass(frozen=True)
class Score:
    dims: int
    energy: float  # the share of the training images' energy in those dimensions
    correct: int
    total: int

    @property
    def rate(self) -> float:
        return self.correct / self.total


@dataclass(frozen=True)
class Evaluation:
    settings: Settings
    n_train: int
    scores: tuple[Score, ...]
    n_duplicates: int  # test images with the very pixels of a training image
    # Images that a trained model was not scored on: its own, and those of people it never saw.
    left_out_trained: int = 0
    left_out_strangers: int = 0

    @property
    def best(self) -> Score:
        """The top score with the fewest dims. It is picked on the test set, so it flatters."""
        return max(self.scores, key=lambda score: score.correct)


def evaluate(
    faces: FaceSet,
    test_faces: FaceSet | None = None,
    *,
    dims: Dims | None = None,
    energy: Energy | None = None,
    split: str | None = None,
    skip: int = 0,
    center: bool = True,
) -> Evaluation:
    """Train on one side of the split and name each face of the other by its nearest neighbour.

    The default split is first:5; given `test_faces`, all of `faces` train.
    The default sweep is 10..100, shrunk to fit the rank of the training images.
    """
    settings = Settings(settle_split(split, test_faces), skip, center)
    gallery, probes = divide(faces, settings.split, test_faces, test_everyone=True)
    _check_there_is_a_choice(gallery)

    solution = kl.solve(gallery.rows, center)
    sweep = choose_dims(solution.eigenvalues, skip, dims, energy)
    known, unknown = solution.projections(probes.rows, skip + sweep[-1])
    energies = kl.cumulative_energy(solution.eigenvalues, skip)
    scores = _score(gallery, known[:, skip:], probes, unknown[:, skip:], sweep, energies)
    return Evaluation(settings, len(gallery), scores, count_copies(gallery, probes))


def evaluate_model(
    model: Model, faces: FaceSet, *, dims: Dims | None = None, energy: Energy | None = None
) -> Evaluation:
    """Score a trained model on those of its people's faces that it was not trained on."""
    gallery, skip = model.gallery, model.settings.skip
    sweep = model.choose_dims(dims, energy)
    model.check_size(faces)
    _check_there_is_a_choice(gallery)

    faces = replace(faces, labels=np.array(spelled_as(gallery.people, faces.labels.tolist())))
    trained = mask_of_images_in(gallery, faces)
    strangers = ~trained & ~np.isin(faces.labels, gallery.labels)
    probes = faces.select(~trained & ~strangers)
    if not probes:
        raise DataError(
            f"No image of {faces.source} is left to test: the model was trained on "
            f"{trained.sum()} of them, and {strangers.sum()} are of people it does not know. "
            f"Name other images of its people ({first_few(gallery.people)}) with --data, "
            "or train with a --split that holds some out."
        )

    energies = kl.cumulative_energy(model.transform.eigenvalues, skip)
    scores = _score(gallery, model.projections, probes, model.project(probes), sweep, energies)
    left_out = int(trained.sum()), int(strangers.sum())
    n_duplicates = count_copies(gallery, probes)
    return Evaluation(model.settings, len(gallery), scores, n_duplicates, *left_out)


def _check_there_is_a_choice(faces: FaceSet) -> None:
    if len(faces.people) < 2:
        raise DataError(
            f"Only one person from {faces.source} is trained on, so no answer could be wrong. "
            "Train on at least two people."
        )


def _score(
    gallery: FaceSet,
    gallery_projections: Floats,
    probes: FaceSet,
    probe_projections: Floats,
    sweep: list[int],
    energies: Floats,
) -> tuple[Score, ...]:
    nearest = nearest_neighbours(gallery_projections, probe_projections, sweep)
    counts = [int((gallery.labels[row] == probes.labels).sum()) for row in nearest]
    return tuple(
        Score(dims, float(energies[dims - 1]), correct, len(probes))
        for dims, correct in zip(sweep, counts, strict=True)
    )
