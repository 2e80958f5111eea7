"""Loads what the options name, and keeps outputs away from it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.cli.options import Data, Recipe
from eigenfaces.errors import UsageError, first_few
from eigenfaces.files import check_writable

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recognition.model import Model


def note(message: str) -> None:
    """Say something on stderr once the command has succeeded, so that an error stands alone."""
    context = click.get_current_context()
    context.meta.setdefault("notes", []).append(message)


def read_faces(data: Data) -> FaceSet:
    from eigenfaces.datasets.loading import load_faces

    faces = load_faces(**data)
    if faces.skipped:
        note(f"Skipped in {faces.source}: {first_few(faces.skipped)}.")
    return faces


def read_model(path: Path, recipe: Recipe) -> Model:
    """Load the model, refusing an option that asks for other training than it had."""
    from eigenfaces.recognition.model_file import load_model

    model = load_model(path)
    source_of = click.get_current_context().get_parameter_source
    for name, option in (("split", "--split"), ("skip", "--skip"), ("center", "--no-center")):
        typed = source_of(name) is click.core.ParameterSource.COMMANDLINE
        if typed and dict(recipe)[name] != getattr(model.settings, name):
            raise UsageError(
                f"{path} was not trained with this {option}. "
                f"Leave {option} out, or give it to `eigenfaces train`."
            )
    return model


def check_output(
    path: Path | None, data: Data, model_path: Path | None = None, *, folder: bool = False
) -> None:
    """Refuse, before any work, an output that cannot be written or would spoil an input."""
    if path is None:
        return
    check_writable(path, folder=folder)
    if model_path and os.path.exists(model_path) and path.exists() and path.samefile(model_path):
        raise UsageError(f"{path} is the model that is being read. Write somewhere else.")
    target = Path(os.path.realpath(path))
    into = target if folder else target.parent
    if data["path"] and Path(os.path.realpath(data["path"])) in into.parents:
        raise UsageError(
            f"{path} is among the people's folders in {data['path']}, and would spoil the data. "
            "Write somewhere else."
        )
