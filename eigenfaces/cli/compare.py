"""`eigenfaces compare`"""

from itertools import product
from pathlib import Path
from typing import Any

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.errors import UsageError
from eigenfaces.files import Writer


@click.command(
    short_help="Several recognisers on the same splits.",
    epilog=options.examples(
        "compare --plot comparison.png",
        "compare eigenfaces+40 fisherfaces lbp+none+chi2 --split random:5 --repeats 20",
        "compare eigenfaces eigenfaces+skip3 fisherfaces --dims 1..39 --plot curves.pdf",
        "compare --metric sqeuclidean,l1,cosine --dims 40",
    ),
)
@click.argument("recognisers", metavar="[RECOGNISER]...", nargs=-1)
@options.data
@options.test_data
@options.recipe
@options.plot
@options.output_format
@options.saved_printout
def compare(
    recognisers: tuple[str, ...],
    data: options.Data,
    test_path: Path | None,
    recipe: options.Recipe,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Run recognisers on the same splits, and test each one's difference from the first.

    A RECOGNISER joins features, method, metric and dims with +, or is a preset. Without any, the
    lists in --features, --method and --metric are compared, or else the standard methods.
    """
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan_printout(output, "--plot")

    from eigenfaces.experiments import comparison
    from eigenfaces.output.comparison import comparison_printout

    shared: dict[str, Any] = dict(recipe)
    if not recognisers:
        lists = [shared.pop(key) for key in ("preset", "features", "method", "metric")]
        choices = [text.replace("，", ",").split(",") for text in lists if text]
        recognisers = tuple(map("+".join, product(*choices))) if choices else comparison.STANDARD
    elif any("," in (shared[key] or "") for key in ("features", "method", "metric")):
        raise UsageError("Lists in the options take the place of named recognisers. Give only one.")
    if len(recognisers) == 1:
        recognisers = ("eigenfaces", *recognisers)

    sets = inputs.read_sets(data, test_path, recipe)
    entries = comparison.compare(sets[0], recognisers, *sets[1:], **shared)
    files: dict[Path, Writer] = {}
    if plot:
        from eigenfaces.output.score_plots import comparison_plot, curves_plot

        if len(recipe["dims"] or recipe["energy"] or ()) > 1:
            figure = curves_plot({entry.name: entry.curve() for entry in entries})
        else:
            figure = comparison_plot(entries)
        files[plot] = outputs.plot_writer(figure, plot)
    outputs.deliver(comparison_printout(entries, sets), output_format, output, files)
