"""`eigenfaces kl compress`"""

from pathlib import Path

import click

from eigenfaces.cli import options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.cli.kl import dims_option, energy_option
from eigenfaces.errors import UsageError, naming
from eigenfaces.files import Writer


@click.command(
    cls=Command,
    usual="dims energy blocks compare output",
    short_help="Compress an image with the KL transform.",
    epilog=options.examples(
        "kl compress photo.png --dims 8 --threshold 10",
        "kl compress photo.png --columns --energy 0.995 -o columns.klz",
        "kl compress photo.png --dims 6 --compare transforms.png",
    ),
)
@click.argument("image", type=Path)
@click.option(
    "--blocks",
    type=int,
    metavar="SIDE",
    help="Cut the image into square blocks of this size.  [default: 8]",
)
@click.option("--columns", is_flag=True, help="Cut the image into columns, in place of blocks.")
@dims_option("99% of the energy")
@energy_option
@click.option(
    "--threshold",
    type=float,
    default=0,
    help="Set smaller coefficients to zero, and round the rest to steps of this size.",
)
@options.path_option(
    "--compare",
    metavar="[FILE]",
    is_flag=False,
    flag_value="comparison.png",
    help="Draw KL beside the DCT and the Fourier transform.  [default name: comparison.png]",
)
@options.output_format
@options.output("FILE", "The file to write.  [default: the image's name with .klz]")
def compress(
    image: Path,
    blocks: int | None,
    columns: bool,
    dims: int | None,
    energy: float | None,
    threshold: float,
    compare: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Write a file that `kl decompress` restores, and report its PSNR and its real size."""
    if columns and blocks is not None:
        raise UsageError("--blocks and --columns both say how to cut the image. Give only one.")
    output = outputs.plan_output(output, f"{image.stem}.klz", ".klz", "")
    outputs.plan_beside_pictures(compare, *outputs.PLOT_SUFFIXES)
    guard().protect_files([image])

    from eigenfaces.applications.compression import coding
    from eigenfaces.applications.compression.file import MAGIC, to_bytes
    from eigenfaces.applications.compression.output import compression_printout, transforms_plot
    from eigenfaces.datasets.images import read_picture

    guard().signature += b"|\\A" + MAGIC
    picture = read_picture(str(image))
    side = None if columns else 8 if blocks is None else blocks
    with naming(image):
        coded = coding.compress(picture, blocks=side, dims=dims, energy=energy, threshold=threshold)
    content = to_bytes(coded)
    files: dict[Path, Writer] = {output: lambda file: file.write(content)}
    others = []
    if compare:
        from eigenfaces.applications.compression.fixed_transforms import compare_transforms

        others = compare_transforms(picture, coded)
        files[compare] = outputs.plot_writer(transforms_plot(picture, coded.dims, others), compare)
    printout = compression_printout(coded, len(content), others)
    outputs.deliver(printout, output_format, files=files)
