"""`eigenfaces kl bands`"""

from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.cli.kl import dims_option, energy_option
from eigenfaces.errors import first_few, naming


@click.command(
    cls=Command,
    usual="nodata dims energy output",
    short_help="Find the KL components of the bands of a scene.",
    epilog=options.examples(
        "kl bands B1.TIF B2.TIF B3.TIF B4.TIF B5.TIF B7.TIF --nodata 0",
        "kl bands scene.tif --dims 3 -o first_three",
    ),
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--nodata",
    type=float,
    help="The value that marks missing data.  [default: each file's own tag, and a border of "
    "zeros]",
)
@dims_option("all")
@energy_option
@options.output_format
@options.output("DIR", "The folder to write to.  [default: components]")
def bands(
    files: tuple[str, ...],
    nodata: float | None,
    dims: int | None,
    energy: float | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Transform a file for each band, or one GeoTIFF, JPEG 2000, ENVI, .mat or colour image.

    Writes each component as a picture to look at and as a float TIFF, and a false-colour composite.
    """
    output = output or Path("components")
    paths = inputs.expand(files)
    guard().plan_folder(output)
    guard().protect_files(paths)

    from eigenfaces.applications.bands.output import (
        COMPONENT_FILES,
        bands_printout,
        component_files,
    )
    from eigenfaces.applications.bands.scenes import load_scene
    from eigenfaces.applications.bands.transform import kl_bands
    from eigenfaces.dims import Cutoff

    scene = load_scene(paths, nodata)
    with naming(first_few(paths, 1)):
        result = kl_bands(scene.bands, scene.nodata, scene.hidden)
        kept = Cutoff(dims, energy).count_of(result.spectrum, len(scene.bands))
    writers = component_files(result, scene, kept, guard().mark)
    guard().write(
        {output / name: write for name, write in writers.items()}, output, COMPONENT_FILES
    )
    outputs.deliver(bands_printout(result, scene, str(output), kept), output_format)
