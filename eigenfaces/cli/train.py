"""`eigenfaces train`"""

import os
import shlex
from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import options
from eigenfaces.cli.inputs import check_output, read_faces
from eigenfaces.files import Writer, write_files


@click.command(
    short_help="Build the basis and the gallery, and save them.",
    epilog=options.examples(
        "train",
        "train --data my_faces --split all --energy 0.95 -o mine.npz",
        "train --dims 40 --export matrices",
    ),
)
@options.data
@options.recipe
@options.parsed_option(
    "--export",
    parse=options.parse_path,
    metavar="DIR",
    help="Also write the mean, the KL matrix and both sets' projections as CSV.",
)
@options.output_format
@options.output("FILE", "The model to write.", "model.npz")
def train(
    data: options.Data,
    recipe: options.Recipe,
    export: Path | None,
    output_format: str,
    output: Path,
) -> None:
    """Build the KL basis, project the training images on it, and save both as a model."""
    check_output(output, data)
    check_output(export, data, folder=True)

    from eigenfaces.experiments import splits, training
    from eigenfaces.output.export import matrix_files
    from eigenfaces.output.model import training_printout
    from eigenfaces.recognition.model_file import write_model

    faces = read_faces(data)
    model = training.train(faces, **recipe)

    files: dict[Path, Writer] = {output: partial(write_model, model)}
    if export:
        held_out = faces.select(~splits.training_mask(faces, model.settings.split))
        files |= {export / name: write for name, write in matrix_files(model, held_out).items()}
    write_files(files, export)

    commands = [f"eigenfaces show-basis --model {_quoted(output)}"]
    if len(faces) > len(model.gallery):
        source = f" --data {_quoted(data['path'])}" if data["path"] else ""
        source += f" --people {_quoted(data['people'])}" if data["people"] else ""
        commands.insert(0, f"eigenfaces evaluate --model {_quoted(output)}{source}")
    printout = training_printout(model, faces, list(files), commands)
    click.echo(printout.render(output_format), nl=False)


def _quoted(argument: Path | str) -> str:
    """Spell an argument so that it can be pasted into the user's shell."""
    text = str(argument)
    quoted = shlex.quote(text)
    return f'"{text}"' if os.name == "nt" and quoted != text else quoted
