"""`eigenfaces show-basis`"""

from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.errors import UsageError

_DEFAULT_COUNT = 16


@click.command(
    "show-basis",
    cls=Command,
    usual="data model count method output",
    unlisted="repeats test-data classifier metric neighbors",
    short_help="Draw the mean face, the eigenfaces and the spectrum.",
    epilog=options.examples("show-basis", "show-basis --model model.npz --count 40 -o pictures"),
)
@options.data
@options.test_data
@options.protocol
@options.recogniser
@options.model()
@click.option(
    "--count",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Eigenfaces to draw.  [default: {_DEFAULT_COUNT}, or all there are]",
)
@options.output_format
@options.output("DIR", "The folder to write to.  [default: basis]")
def show_basis(
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    keywords: options.Keywords,
    model_path: Path | None,
    count: int | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Draw the mean face, the first eigenfaces, a contact sheet of them and the spectrum.

    In an eigenface, zero is mid-grey. The basis comes from --model, or is built from the data.
    The images need no labels.
    """
    output = output or Path("basis")
    guard().plan_folder(output)

    from eigenfaces.output.basis import EIGENFACE_FILES, basis_files
    from eigenfaces.output.model import basis_printout

    if count and not (keywords["dims"] or keywords["energy"]):
        keywords["dims"] = [count]
    if model_path:
        model = inputs.read_model(model_path, protocol["split"], keywords)
        if test_path or any(data.values()):
            outputs.note(f"The basis is that of {model_path}; the data was not read.")
    else:
        model, held_out = inputs.fit_model_to_draw(data, test_path, protocol, keywords)
        if held_out and not (protocol["split"] or test_path):
            outputs.note(
                f"The basis comes from each person's first five images, and not from the other "
                f"{len(held_out)}. Add --split all to use every image."
            )
    inputs.note_largest_only(keywords)
    kept = model.choose_dims(keywords["dims"], keywords["energy"])[-1]
    if count and count > kept:
        raise UsageError(
            f"--count {count} is more than the {kept} dimensions kept. "
            "Lower it, or leave out --dims and --energy."
        )
    count = count or min(_DEFAULT_COUNT, kept)

    files = {
        output / name: write for name, write in basis_files(model, count, guard().mark).items()
    }
    guard().write(files, output, EIGENFACE_FILES)
    outputs.deliver(basis_printout(model, count, list(files)), output_format)
