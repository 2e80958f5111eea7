"""Loads what the options name."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from eigenfaces.choices import parse_split
from eigenfaces.cli.guard import guard
from eigenfaces.cli.options import Data, Recipe
from eigenfaces.cli.outputs import note
from eigenfaces.errors import DataError, UsageError, first_few
from eigenfaces.output.text import counted
from eigenfaces.recognition.presets import Recogniser

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.experiments.experiment import Experiment
    from eigenfaces.recognition.dimensions import Wanted
    from eigenfaces.recognition.model import Model
    from eigenfaces.recognition.settings import Settings


class Job(NamedTuple):
    """All that the data, split and recogniser options say."""

    sets: list[FaceSet]
    experiment: Experiment
    settings: Settings
    wanted: Wanted


def read_job(
    data: Data,
    test_path: Path | None,
    recipe: Recipe,
    model_path: Path | None = None,
    *,
    must_test: bool = True,
) -> Job:
    from eigenfaces.experiments.experiment import plan_experiment, plan_for_model
    from eigenfaces.recognition.settings import choose_settings

    wanted = wanted_dims(recipe)
    if model_path:
        model = read_model(model_path, recipe)
        if recipe["repeats"] not in (None, 1):
            raise UsageError("A model has one split. Leave out --repeats, or --model.")
        faces = read_faces_for(model, data, test_path)
        return Job([faces], plan_for_model(model, faces), model.settings, wanted)

    settings = choose_settings(_recogniser(recipe))
    sets = read_sets(data, test_path, recipe)
    protocol = recipe["split"], recipe["repeats"], recipe["seed"]
    experiment = plan_experiment(
        sets[0], sets[1] if test_path else None, *protocol, must_test=must_test
    )
    return Job(sets, experiment, settings, wanted)


def wanted_dims(recipe: Recipe) -> Wanted:
    from eigenfaces.recognition.dimensions import Wanted

    return Wanted.parse(recipe["dims"], recipe["energy"])


def read_faces(data: Data, known_people: Sequence[str] = (), *, quiet: bool = False) -> FaceSet:
    from eigenfaces.datasets.loading import load_faces
    from eigenfaces.datasets.names import is_excluded
    from eigenfaces.datasets.request import BY_PATTERN, BY_RUNS

    if data["path"]:
        guard().protect(data["path"])
    faces = load_faces(**data, known_people=known_people)
    guard().protect_files(faces.reading.files)
    _note_reading(faces, with_skipped=not quiet)

    found_by = faces.reading.labels_found_by
    for given, option in (
        (data["per_person"], BY_RUNS),
        (data["label_pattern"], BY_PATTERN),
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


def read_sets(data: Data, test_path: Path | None, recipe: Recipe) -> list[FaceSet]:
    """Return --data, and then --test-data if it is given."""
    import numpy as np

    is_by_index = recipe["split"] and parse_split(recipe["split"]).kind == "files"
    if is_by_index:
        guard().protect(str(recipe["split"]))
    if is_by_index and (data["people"] or data["exclude"] or data["min_images"]):
        raise UsageError(
            "Index files count all the images. Leave out --people, --exclude and --min-images."
        )
    faces = read_faces(data)
    if test_path is None:
        return [faces]
    # The test set need not have every person that --people names.
    test_faces = read_faces(
        data | {"path": test_path, "people": None, "min_images": None}, faces.people
    )
    if data["people"] or data["min_images"]:
        test_faces = test_faces.select(np.isin(test_faces.labels, faces.people))
        if not test_faces:
            raise DataError(f"{test_path} has none of the people who are chosen. Choose others.")
    return [faces, test_faces]


def read_faces_for(model: Model, data: Data, test_path: Path | None) -> FaceSet:
    """Read the data to try a model on, resized if the model's was."""
    size = data["size"] or (model.gallery.size if model.gallery.reading.resized else None)
    data = data | {"path": test_path, "min_images": None} if test_path else data
    return read_faces(data | {"size": size}, model.gallery.people)


def read_model(path: Path, recipe: Recipe | None = None) -> Model:
    """Load the model, refusing an option that asks for other training than it had."""
    from dataclasses import asdict

    from eigenfaces.datasets.names import portable
    from eigenfaces.recognition.model_file import load_model
    from eigenfaces.recognition.settings import spelled_out

    guard().protect(path)
    model = load_model(path)
    if recipe:
        asked = spelled_out(_recogniser(recipe)) | {
            "split": portable(recipe["split"] or model.split)
        }
        has = asdict(model.settings) | {"split": portable(model.split)}
        if differing := [name for name, value in asked.items() if value != has[name]]:
            option = "--no-center" if differing[0] == "center" else f"--{differing[0]}"
            raise UsageError(
                f"{path} was trained with another {option}. "
                "Leave that choice out, or give it to `eigenfaces train`."
            )
    return model


def expand(arguments: Sequence[str]) -> list[str]:
    """Windows shells leave *.jpg for the program to expand."""
    from glob import glob

    from eigenfaces.datasets.names import natural_key

    paths = []
    for argument in map(os.path.expanduser, arguments):
        # The brackets of "photos [2024]" are most likely part of its name.
        literal = argument.replace("[", "[[]")
        matches = [] if os.path.exists(argument) else glob(literal) or glob(argument)
        paths += sorted(matches, key=natural_key) or [argument]
    return paths


def read_photos(arguments: Sequence[str], model: Model) -> FaceSet:
    from eigenfaces.datasets.photos import load_photos

    paths = expand(arguments)
    for path in paths:
        guard().protect(path)
    photos = load_photos(paths, model.gallery.size)
    guard().protect_files(photos.reading.files)
    _note_reading(photos)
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


def _note_reading(faces: FaceSet, with_skipped: bool = True) -> None:
    for remark in faces.reading.notes:
        note(remark)
    if with_skipped and (skipped := list(faces.reading.skipped)):
        note(f"Skipped {counted(len(skipped), 'file')} in {faces.source}: {first_few(skipped)}.")


def _recogniser(recipe: Recipe) -> Recogniser:
    keys = Recogniser.__annotations__
    return cast(Recogniser, {key: value for key, value in recipe.items() if key in keys})
