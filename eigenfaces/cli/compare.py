"""`eigenfaces compare`"""

from itertools import product
from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.errors import UsageError
from eigenfaces.files import Writer


@click.command(
    short_help="Several recognisers on the same splits.",
    epilog=options.examples(
        "compare --plot comparison.png",
        "compare eigenfaces+40 fisherfaces+pca=40 lbp+none+chi2 --split random:5 --repeats 20",
        "compare eigenfaces eigenfaces+skip3 fisherfaces --dims 1..39 --plot curves.pdf",
        "compare --metric sqeuclidean,l1,cosine --dims 40",
    ),
)
@click.argument("recognisers", metavar="[RECOGNISER]...", nargs=-1)
@options.data
@options.test_data
@options.protocol
@options.recogniser
@options.plot
@options.output_format
@options.saved_printout
def compare(
    recognisers: tuple[str, ...],
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    keywords: options.Keywords,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Run recognisers on the same splits, and test each one's difference from the first.

    A RECOGNISER joins features, method, classifier, metric, dims and NAME=VALUE with +, or is a
    preset. Without any, the lists in the options are compared, or else the standard methods.
    """
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan_printout(output, "--plot")

    from eigenfaces.experiments import comparison
    from eigenfaces.output.comparison import comparison_printout
    from eigenfaces.recogniser import Recogniser

    shared = dict(keywords)
    listed = ("features", "method", "classifier", "metric")
    if not recognisers:
        lists = {
            key: text.replace("，", ",").split(",")
            for key in ("preset", *listed)
            if (text := shared.pop(key))
        }
        chains = {
            "+".join(names): dict(zip(lists, names, strict=True))
            for names in product(*lists.values())
        }
    elif any("," in (shared[key] or "") for key in listed):
        raise UsageError("Lists in the options take the place of named recognisers. Give only one.")
    else:
        chains = {}

    named: dict[str, str | Recogniser] = {
        name: Recogniser(**own) for name, own in chains.items() if own
    }
    named |= {name: name for name in recognisers}
    named = {"eigenfaces": "eigenfaces"} | named if len(named) == 1 else named
    sets = inputs.read_sets(data, test_path, protocol)
    entries = comparison.compare(
        sets[0], named or comparison.STANDARD, *sets[1:], **protocol, **shared
    )
    files: dict[Path, Writer] = {}
    if plot:
        from eigenfaces.output.score_plots import comparison_plot, curves_plot

        if len(keywords["dims"] or keywords["energy"] or ()) > 1:
            figure = curves_plot({entry.name: entry.curve() for entry in entries})
        else:
            figure = comparison_plot(entries)
        files[plot] = outputs.plot_writer(figure, plot)
    outputs.deliver(comparison_printout(entries, sets), output_format, output, files)
