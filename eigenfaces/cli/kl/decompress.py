"""`eigenfaces kl decompress`"""

from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import options, outputs
from eigenfaces.cli.guard import guard


@click.command(
    short_help="Restore an image from `kl compress`.",
    epilog=options.examples("kl decompress photo.klz -o restored.png"),
)
@click.argument("file", type=Path)
@options.output_format
@options.output("FILE", "The image to write.  [default: NAME-restored.png]")
def decompress(file: Path, output_format: str, output: Path | None) -> None:
    """Restore a compressed image, at its own size and depth."""
    from eigenfaces.applications.compression import coding
    from eigenfaces.applications.compression.file import load_compressed
    from eigenfaces.applications.compression.output import decompression_printout
    from eigenfaces.output.pictures import FORMATS, write_picture

    output = outputs.plan_output(output, f"{file.stem}-restored.png", *FORMATS)
    guard().protect_files([file])
    coded = load_compressed(file)
    write = partial(
        write_picture, coding.decompress(coded), FORMATS[output.suffix.lower()], guard().mark
    )
    outputs.deliver(decompression_printout(coded), output_format, files={output: write})
