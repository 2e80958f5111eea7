"""`eigenfaces evaluate`"""

from functools import partial
from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.files import Writer


@click.command(
    short_help="Recognition rate for each number of dimensions.",
    epilog=options.examples(
        "evaluate --dims 10..100 --plot rates.png",
        "evaluate --data my_faces --split first:3 --energy 0.95",
        "evaluate --data faces/train --test-data faces/test",
        "evaluate --model model.npz -o rates.csv",
    ),
)
@options.data
@options.test_data
@options.recipe
@options.model()
@options.path_option("--plot", metavar="FILE", help="Draw the rates: .png, .svg or .pdf.")
@options.output_format
@options.saved_printout
def evaluate(
    data: options.Data,
    test_path: Path | None,
    recipe: options.Recipe,
    model_path: Path | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Train on some of each person's images, name the rest, and report the rate.

    With --model, test on those images that the model was not trained on.
    """
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan_printout(output, "--plot")

    from eigenfaces.experiments import evaluation
    from eigenfaces.output.evaluation import caveats, evaluation_printout

    if model_path:
        model = inputs.read_model(model_path, recipe)
        faces, test_faces = inputs.read_faces_for(model, data, test_path), None
        result = evaluation.evaluate_model(
            model, faces, dims=recipe["dims"], energy=recipe["energy"]
        )
    else:
        faces, test_faces = inputs.read_both_sets(data, test_path, recipe)
        result = evaluation.evaluate(faces, test_faces, **recipe)
    if output_format == "csv":
        for heading, caveat in caveats(result).items():
            outputs.note(f"{heading}: {caveat}.")

    files: dict[Path, Writer] = {}
    if plot:
        from eigenfaces.output.plots import rate_plot, write_plot

        files[plot] = partial(write_plot, rate_plot(result), plot.suffix[1:].lower())
    printout = evaluation_printout(result, faces, test_faces, model_path)
    outputs.deliver(printout, output_format, output, files)
