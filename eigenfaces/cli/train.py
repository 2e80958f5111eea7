"""`eigenfaces train`"""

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

    from eigenfaces.experiments.training import train_on
    from eigenfaces.output.export import matrix_files
    from eigenfaces.output.model import training_printout
    from eigenfaces.recognition.model_file import write_model

    sets, experiment, settings, wanted = inputs.read_job(data, test_path, recipe, must_test=False)
    wanted = wanted._replace(all_eigenvalues=bool(export))
    model = train_on(experiment, settings, wanted, false_accept or DEFAULT_FALSE_ACCEPT)
    inputs.note_weak_thresholds(model)
    files: dict[Path, Writer] = {output: partial(write_model, model)}
    if export:
        matrices = matrix_files(model, experiment.held_out)
        files |= {export / name: write for name, write in matrices.items()}
    with locked(output):
        if not force:
            _check_nothing_is_lost(output)
        write_files(files, export)

    commands: list[list[object]] = [["show-basis"], ["identify", "PHOTO"]]
    if experiment.splits[0].tests.any():
        commands.insert(0, ["evaluate", *_data_options(data, test_path)])
    advice = [outputs.command_line(name, "--model", output, *rest) for name, *rest in commands]
    outputs.deliver(
        training_printout(model, experiment, sets[0], list(files), advice), output_format
    )


def _check_nothing_is_lost(path: Path) -> None:
    from eigenfaces.recognition.model_file import NewerModelError, enrolled_people

    remedy = "Write to another file with -o, or replace it with --force."
    try:
        enrolled = enrolled_people(path)
    except NewerModelError as error:
        raise DataError(
            f"{path} is from a newer eigenfaces and may hold people. {remedy}"
        ) from error
    except DataError:
        return
    if enrolled:
        raise DataError(f"{path} holds enrolled people ({first_few(enrolled)}). {remedy}")


def _data_options(data: options.Data, test_path: Path | None) -> list[object]:
    """Spell out the options that read the test images again."""
    values = [
        ("--data", test_path or data["path"]),
        ("--shape", data["shape"] and "x".join(map(str, data["shape"]))),
        ("--label-pattern", data["label_pattern"]),
        ("--per-person", data["per_person"]),
        ("--people", None if test_path else data["people"]),
        *(("--exclude", glob) for glob in data["exclude"]),
    ]
    return [part for option, value in values if value for part in (option, value)]
