"""Loads what the options name."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eigenfaces.cli.options import Data, Recipe, was_typed
from eigenfaces.cli.outputs import note, protect, protect_files
from eigenfaces.errors import DataError, UsageError, first_few

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recognition.model import Model


def read_faces(data: Data, known_people: Sequence[str] = (), *, quiet: bool = False) -> FaceSet:
    from eigenfaces.datasets.loading import load_faces
    from eigenfaces.datasets.names import is_excluded

    if data["path"]:
        protect(data["path"])
    faces = load_faces(**data, known_people=known_people)
    protect_files(faces.reading.files)
    if not quiet:
        _note_skipped(faces)

    found_by = faces.reading.labels_found_by
    for given, option in (
        (data["per_person"], "--per-person"),
        (data["label_pattern"], "--label-pattern"),
    ):
        if given and found_by != option:
            note(f"{option} was not used: the labels of {faces.source} come from {found_by}.")
    for glob in data["exclude"]:
        if not any(is_excluded(name, [glob]) for name in faces.reading.skipped):
            note(
                f'--exclude "{glob}" matches no whole path in {faces.source}, '
                f"such as {faces.names[0]}."
            )
    return faces


def read_both_sets(
    data: Data, test_path: Path | None, recipe: Recipe
) -> tuple[FaceSet, FaceSet | None]:
    """Return --data and --test-data. With the latter, set the recipe to train on all of --data."""
    import numpy as np

    from eigenfaces.experiments.splits import settle_split

    faces = read_faces(data)
    if test_path is None:
        return faces, None
    # The test set need not have every person that --people names.
    test_faces = read_faces(data | {"path": test_path, "people": None}, faces.people)
    if data["people"]:
        test_faces = test_faces.select(np.isin(test_faces.labels, faces.people))
        if not test_faces:
            raise DataError(f"{test_path} has none of --people {data['people']}. Choose others.")
    recipe["split"] = settle_split(recipe["split"] if was_typed("split") else None, test_faces)
    return faces, test_faces


def read_faces_for(model: Model, data: Data, test_path: Path | None) -> FaceSet:
    """Read the data to try a model on, resized if the model's was."""
    size = data["size"] or (model.gallery.size if model.gallery.reading.resized else None)
    return read_faces(
        data | {"path": test_path or data["path"], "size": size}, model.gallery.people
    )


def read_model(path: Path, recipe: Recipe | None = None) -> Model:
    """Load the model, refusing an option that asks for other training than it had."""
    from eigenfaces.recognition.model_file import load_model

    protect(path)
    model = load_model(path)
    for name, option in (("split", "--split"), ("skip", "--skip"), ("center", "--no-center")):
        if recipe and was_typed(name) and dict(recipe)[name] != getattr(model.settings, name):
            raise UsageError(
                f"{path} was not trained with this {option}. "
                f"Leave {option} out, or give it to `eigenfaces train`."
            )
    return model


def read_photos(arguments: Sequence[str], model: Model) -> FaceSet:
    from glob import glob

    from eigenfaces.datasets.names import natural_key
    from eigenfaces.datasets.photos import load_photos

    paths = []
    for argument in arguments:
        # Windows shells leave *.jpg for the program to expand.
        matches = [] if os.path.exists(argument) else glob(os.path.expanduser(argument))
        paths += sorted(matches, key=natural_key) or [argument]
    for path in paths:
        protect(path)
    photos = load_photos(paths, model.gallery.size)
    protect_files(photos.reading.files)
    _note_skipped(photos)
    return photos


def note_weak_thresholds(model: Model) -> None:
    from eigenfaces.recognition.thresholds import FEWEST_PEOPLE

    if model.thresholds.n_people < FEWEST_PEOPLE:
        strictness = (
            "is a cautious guess" if model.thresholds.n_people else "takes only exact copies"
        )
        note(
            f"There are too few people to calibrate on, so the threshold for a match {strictness}. "
            f"Train on {FEWEST_PEOPLE} or more."
        )


def _note_skipped(faces: FaceSet) -> None:
    if skipped := list(faces.reading.skipped):
        files = "file" if len(skipped) == 1 else "files"
        note(f"Skipped {len(skipped)} {files} in {faces.source}: {first_few(skipped)}.")
