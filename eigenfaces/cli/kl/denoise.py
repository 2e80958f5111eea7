"""`eigenfaces kl denoise`"""

from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import options, outputs
from eigenfaces.cli.kl import decimal_option, dims_option
from eigenfaces.errors import DataError, naming
from eigenfaces.files import Writer


@click.command(
    short_help="Take the noise out of an image, a signal or traces.",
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
@click.option("--column", metavar="COLUMN", help="The signal in a table: a heading or a number.")
@click.option("--traces", is_flag=True, help="Take the columns as traces, as eight or more are.")
@decimal_option
@options.path_option("--reference", metavar="FILE", help="The clean original, to report the gain.")
@options.plot
@options.output_format
@options.output("FILE", "The file to write, in the input's format.  [default: NAME-denoised]")
def denoise(
    source: Path,
    dims: int | None,
    noise: float | None,
    column: str | None,
    traces: bool,
    decimal: str | None,
    reference: Path | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Drop the components that carry noise, from an image, a WAV or a table."""
    output = output or Path(f"{source.stem}-denoised{source.suffix}")
    outputs.plan(output, source.suffix.lower())
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.protect_files([source, reference or source])

    from eigenfaces.applications import denoising
    from eigenfaces.datasets.recordings import TableForm, read_recording
    from eigenfaces.output.denoising import denoising_plot, denoising_printout
    from eigenfaces.output.recordings import as_stored, write_recording

    noisy = read_recording(source, column, traces, decimal)
    clean = read_recording(reference, column, traces, decimal).values if reference else None
    if clean is not None and clean.shape != noisy.values.shape:
        raise DataError(f"{reference} is not the size of {source}. Name its clean original.")
    if isinstance(noisy.form, TableForm) and column is None and noisy.form.places[0] > 0:
        outputs.note(f"The first column of {source} is taken for the time, and is left as it was.")
    with naming(source):
        result = denoising.denoise(noisy.values, noisy.kind, dims=dims, noise=noise)
    values = as_stored(noisy, result.values)

    files: dict[Path, Writer] = {output: partial(write_recording, noisy, values)}
    if plot:
        files[plot] = outputs.plot_writer(denoising_plot(noisy.kind, noisy.values, values), plot)
    gain = None if clean is None else denoising.gain_in_db(clean, noisy.values, values)
    outputs.deliver(
        denoising_printout(noisy.kind, result, noise is None, gain), output_format, files=files
    )
