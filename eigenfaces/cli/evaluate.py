"""`eigenfaces evaluate`"""

from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import options
from eigenfaces.cli.inputs import check_output, note, read_faces, read_model
from eigenfaces.errors import UsageError
from eigenfaces.files import Writer, write_files

_PLOT_FORMATS = ("png", "svg", "pdf")


@click.command(
    short_help="Recognition rate for each number of dimensions.",
    epilog=options.examples(
        "evaluate --dims 10..100 --plot rates.png",
        "evaluate --data my_faces --split first:3 --energy 0.95",
        "evaluate --model model.npz -o rates.csv",
    ),
)
@options.data
@options.recipe
@options.model
@options.parsed_option(
    "--plot", parse=options.parse_path, metavar="FILE", help="Draw the rates: .png, .svg or .pdf."
)
@options.output_format
@options.output("FILE", "Also save the result. A name in .csv or .json sets its format.")
def evaluate(
    data: options.Data,
    recipe: options.Recipe,
    model_path: Path | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Train on some of each person's images, name the rest, and report the rate.

    With --model, test on those images that the model was not trained on.
    """
    if plot and _format_of(plot) not in _PLOT_FORMATS:
        raise UsageError(f"--plot cannot write {plot}. End the name in .png, .svg or .pdf.")
    if output and _format_of(output) in _PLOT_FORMATS:
        raise UsageError(f"-o saves the numbers, not a picture. Use --plot {output}.")
    check_output(plot, data, model_path)
    check_output(output, data, model_path)

    from eigenfaces.experiments import evaluation
    from eigenfaces.output.evaluation import evaluation_printout, left_out_text

    model = read_model(model_path, recipe) if model_path else None
    faces = read_faces(data)
    if model:
        result = evaluation.evaluate_model(
            model, faces, dims=recipe["dims"], energy=recipe["energy"]
        )
        if output_format == "csv":
            note(f"Left out {left_out_text(result)}.")
    else:
        result = evaluation.evaluate(faces, **recipe)
    printout = evaluation_printout(result, faces, str(model_path) if model_path else None)

    files: dict[Path, Writer] = {}
    if output:
        named = _format_of(output)
        files[output] = partial(
            printout.write, named if named in ("csv", "json") else output_format
        )
    if plot:
        from eigenfaces.output.plots import rate_plot, write_plot

        files[plot] = partial(write_plot, rate_plot(result), _format_of(plot))
    write_files(files)
    for path in files:
        note(f"Wrote {path}.")
    click.echo(printout.render(output_format), nl=False)


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
