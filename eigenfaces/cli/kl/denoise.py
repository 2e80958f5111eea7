"""`eigenfaces kl denoise`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.cli import options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.cli.kl import dims_option
from eigenfaces.errors import DataError, UsageError, naming
from eigenfaces.files import Writer

if TYPE_CHECKING:
    from eigenfaces.applications.denoising.recording import Recording

# These can be read but not written.
_WRITTEN_AS = dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], ".csv")
_WRITTEN_AS |= dict.fromkeys([".heic", ".heif", ".avif"], ".png")
_WORLD_FILES = (".pgw", ".jgw", ".bpw", ".gfw", ".tfw", ".wld", ".prj")


@click.command(
    cls=Command,
    usual="noise column reference plot output",
    short_help="Remove noise from an image, a signal or traces.",
    epilog=options.examples(
        "kl denoise noisy.png --reference clean.png --plot before_and_after.png",
        "kl denoise speech.wav -o quiet.wav",
        "kl denoise ecg.csv --column mV",
        "kl denoise section.txt --traces --dims 1",
    ),
)
@click.argument("source", metavar="INPUT", type=Path)
@dims_option("those above the noise")
@click.option("--noise", type=float, metavar="SIGMA", help="The noise level.  [default: estimated]")
@click.option(
    "--column",
    metavar="COLUMN",
    multiple=True,
    help="A signal in a table: a heading or a number. May be repeated.  [default: all signals]",
)
@click.option(
    "--traces", is_flag=True, help="Treat the columns as traces. Eight or more columns always are."
)
@options.tables
@options.path_option(
    "--reference", metavar="FILE", help="The clean original, which is used to measure the gain."
)
@options.plot
@options.output_format
@options.output("FILE", "The file to write, in the input's format.  [default: NAME-denoised]")
def denoise(
    source: Path,
    dims: int | None,
    noise: float | None,
    column: tuple[str, ...],
    traces: bool,
    tables: options.Tables,
    reference: Path | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Drop the components that carry noise, from an image, a WAV or a table."""
    suffix = _WRITTEN_AS.get(source.suffix.lower(), source.suffix)
    output = outputs.plan_output(output, f"{source.stem}-denoised{suffix}", suffix.lower())
    outputs.plan_beside_pictures(plot, *outputs.PLOT_SUFFIXES)
    guard().protect_files([source, reference or source])

    import numpy as np

    from eigenfaces.applications.denoising import patches
    from eigenfaces.applications.denoising.output import denoising_printout

    noisy = _read(source, tables, column, traces)
    clean = _read(reference, tables, column, traces).values if reference else None
    if clean is not None and clean.shape != noisy.values.shape:
        raise DataError(f"{reference} is not the size of {source}. Name its clean original.")
    with naming(source):
        result = patches.denoise(
            noisy.values, noisy.kind, dims=dims, noise=noise, missing=noisy.missing
        )
    values, content = noisy.store(result.values, guard().mark)

    files: dict[Path, Writer] = {output: lambda file: file.write(content)}
    for place in filter(Path.is_file, map(source.with_suffix, _WORLD_FILES)):
        files[output.with_suffix(place.suffix)] = lambda file, place=place: file.write(
            place.read_bytes()
        )  # type: ignore[misc]
    has_data = np.ones(values.shape, bool) if noisy.missing is None else ~noisy.missing
    if plot:
        files[plot] = outputs.plot_writer(result.plot(), plot)
    gain = None
    if clean is not None:
        gain = patches.gain_in_db(clean[has_data], noisy.values[has_data], values[has_data])
    printout = denoising_printout(result, noisy.facts, gain)
    outputs.deliver(printout, output_format, files=files)


def _read(path: Path, tables: options.Tables, columns: tuple[str, ...], traces: bool) -> Recording:
    from eigenfaces.datasets.names import IMAGE_SUFFIXES

    suffix = path.suffix.lower()
    if suffix in (".mp3", ".ogg", ".m4a", ".aif", ".aiff", ".img", ".hdr", ".mat", ".npy"):
        raise UsageError(f"{path} cannot be denoised in its format. Save it as WAV, TIFF or CSV.")
    if suffix not in (".wav", ".flac", *IMAGE_SUFFIXES):
        from eigenfaces.applications.denoising.tables import read_signals
        from eigenfaces.datasets.request import TableOptions

        recording = read_signals(path, TableOptions(**tables), columns)
    elif columns:
        raise UsageError(
            f"--column picks a signal out of a table, and {path} is not a table. Leave it out."
        )
    elif suffix in IMAGE_SUFFIXES:
        from eigenfaces.applications.denoising.images import read_image

        recording = read_image(path)
    else:
        from eigenfaces.applications.denoising.sounds import read_sound

        recording = read_sound(path)
    if traces and recording.values.ndim != 2:
        raise UsageError(f"{path} is in colour, and --traces needs grey levels. Save it as grey.")
    return recording._replace(kind="traces") if traces else recording
