"""`eigenfaces train`"""

import os
import shlex
from functools import partial
from pathlib import Path

import click

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT
from eigenfaces.cli import inputs, options, outputs
from eigenfaces.errors import DataError, first_few
from eigenfaces.files import Writer, locked, write_files


@click.command(
    short_help="Build the basis and the gallery, and save them.",
    epilog=options.examples(
        "train",
        "train --data my_faces --split all --energy 0.95 -o mine.npz",
        "train --dims 40 --export matrices",
    ),
)
@options.data
@options.test_data
@options.recipe
@options.false_accept
@options.path_option(
    "--export",
    metavar="DIR",
    help="Also write the mean, the KL matrix and both sets' projections as CSV.",
)
@click.option("--force", is_flag=True, help="Replace a model even if it holds enrolled people.")
@options.output_format
@options.output("FILE", "The model to write.", "model.npz")
def train(
    data: options.Data,
    test_path: Path | None,
    recipe: options.Recipe,
    false_accept: float | None,
    export: Path | None,
    force: bool,
    output_format: str,
    output: Path,
) -> None:
    """Build the KL basis, project the training images on it, and save both as a model."""
    outputs.plan(output)
    outputs.plan(export, folder=True)

    from eigenfaces.experiments import splits, training
    from eigenfaces.output.export import matrix_files
    from eigenfaces.output.model import training_printout
    from eigenfaces.recognition.model_file import write_model

    faces, test_faces = inputs.read_both_sets(data, test_path, recipe)
    _, held_out = splits.divide(faces, recipe["split"], test_faces)
    model = training.train(faces, **recipe, false_accept=false_accept or DEFAULT_FALSE_ACCEPT)
    files: dict[Path, Writer] = {output: partial(write_model, model)}
    if export:
        files |= {export / name: write for name, write in matrix_files(model, held_out).items()}
    with locked(output):
        if not force:
            _check_nothing_is_lost(output)
        write_files(files, export)

    inputs.note_weak_thresholds(model)
    with_model = f"--model {_quoted(output)}"
    commands = [f"eigenfaces show-basis {with_model}", f"eigenfaces identify {with_model} PHOTO"]
    if held_out:
        commands.insert(0, f"eigenfaces evaluate {with_model}{_data_options(data, test_path)}")
    outputs.deliver(training_printout(model, faces, list(files), commands), output_format)


def _check_nothing_is_lost(path: Path) -> None:
    from eigenfaces.recognition.model_file import NewerModelError, load_model

    remedy = "Write to another file with -o, or replace it with --force."
    try:
        old = load_model(path)
    except NewerModelError as error:
        raise DataError(
            f"{path} is from a newer eigenfaces and may hold people. {remedy}"
        ) from error
    except DataError:
        return
    if enrolled := old.gallery.select(old.enrolled).people:
        raise DataError(f"{path} holds enrolled people ({first_few(enrolled)}). {remedy}")


def _data_options(data: options.Data, test_path: Path | None) -> str:
    """Spell out the options that read the test images again."""
    values = [
        ("--data", test_path or data["path"]),
        ("--shape", data["shape"] and "x".join(map(str, data["shape"]))),
        ("--label-pattern", data["label_pattern"]),
        ("--per-person", data["per_person"]),
        ("--people", None if test_path else data["people"]),
        *(("--exclude", glob) for glob in data["exclude"]),
    ]
    return "".join(f" {option} {_quoted(value)}" for option, value in values if value)


def _quoted(argument: object) -> str:
    """Spell an argument so that it can be pasted into the user's shell."""
    text = str(argument)
    quoted = shlex.quote(text)
    return f'"{text}"' if os.name == "nt" and quoted != text else quoted
