"""`eigenfaces compare`"""

from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.help import Command


@click.command(
    cls=Command,
    usual="data dims split repeats plot output",
    short_help="Compare several recognisers on the same splits.",
    epilog=options.examples(
        "compare --plot comparison.png",
        "compare eigenfaces+40 fisherfaces+pca=40 lbp+none+chi2 --split random:5 --repeats 20",
        "compare eigenfaces lpp none+crc --split random:2..5 --repeats 20 --dims auto -o table.tex",
        "compare eigenfaces eigenfaces+skip3 fisherfaces --dims 1..39 --curves --plot curves.pdf",
        "compare --metric sqeuclidean,l1,cosine --neighbors 1,3 --dims 40",
        "compare eigenfaces src --corrupt block:0,0.2,0.4 --plot hidden.png",
    ),
)
@click.argument("recognisers", metavar="[RECOGNISER]...", nargs=-1)
@options.data
@options.test_data
@options.protocol
@options.corrupt
@options.recognisers
@click.option(
    "--best", is_flag=True, help="Show the dims that are best on the test set. This is optimistic."
)
@click.option("--curves", is_flag=True, help="Print the rate at each of --dims.")
@options.plot
@options.output_format
@options.saved_printout
def compare(
    recognisers: tuple[str, ...],
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    corrupt: str | None,
    keywords: options.Keywords,
    best: bool,
    curves: bool,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Run recognisers on the same splits, and test each one's difference from the first.

    A RECOGNISER joins features, method, classifier, metric, dims and NAME=VALUE with +, or is a
    preset. An option with a list, such as --neighbors 1,3,5, tries each value. With no names
    and no lists, the standard methods are compared.
    """
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan_printout(output, "--plot")

    from eigenfaces.experiments import comparison

    named = list(dict.fromkeys(recognisers))
    if not any(
        isinstance(keywords[key], list) for key in keywords if key not in ("dims", "energy")
    ):
        named = _with_baseline(named, keywords)
    sets = inputs.read_sets(data, test_path, protocol)
    entries = comparison.compare(
        sets[0],
        named or None,
        *sets[1:],
        **protocol,
        corrupt=corrupt,
        best=best,
        curves=curves,
        **keywords,
    )
    outputs.deliver(entries.printout(), output_format, output, outputs.plot_file(entries, plot))


def _with_baseline(named: list[str], keywords: options.Keywords) -> list[str]:
    """A lone recogniser, whether it is named or spelled out in options, meets eigenfaces."""
    if any(isinstance(value, list) for value in (keywords["set"] or {}).values()):
        return named
    if not named:
        keys = ("preset", "features", "method", "classifier", "metric")
        words = [word for key in keys if (word := keywords.pop(key))]
        named = ["+".join(words)] if words else []
    return list(dict.fromkeys(["eigenfaces", *named])) if len(named) == 1 else named
