"""`eigenfaces kl decompress`"""

from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import options, outputs


@click.command(
    short_help="Restore an image from `kl compress`.",
    epilog=options.examples("kl decompress photo.klz -o restored.png"),
)
@click.argument("file", type=Path)
@options.output_format
@options.output("FILE", "The image to write.  [default: NAME-restored.png]")
def decompress(file: Path, output_format: str, output: Path | None) -> None:
    """Restore a compressed image, at its own size and depth."""
    from eigenfaces.applications import compression
    from eigenfaces.applications.compressed_file import load_compressed
    from eigenfaces.datasets.pictures import FORMATS, write_picture
    from eigenfaces.output.compression import picture_record, picture_text
    from eigenfaces.output.formats import Printout

    output = output or Path(f"{file.stem}-restored.png")
    outputs.plan(output, *FORMATS)
    outputs.protect_files([file])
    coded = load_compressed(file)
    write = partial(write_picture, compression.decompress(coded), FORMATS[output.suffix.lower()])
    record = picture_record(coded) | {"dims": coded.dims}
    printout = Printout(
        [[f"{picture_text(coded)}, from {coded.dims} dimensions."]], [record], record
    )
    outputs.deliver(printout, output_format, files={output: write})
