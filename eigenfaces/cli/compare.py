"""`eigenfaces compare`"""

from pathlib import Path
from typing import Any

import click

from eigenfaces.choices import COMPARED_SCORES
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
@options.data_sets
@options.test_sets
@options.protocol
@options.corrupt
@options.extras
@options.recognisers
@click.option(
    "--best", is_flag=True, help="Show the dims that are best on the test set. This is optimistic."
)
@click.option("--curves", is_flag=True, help="Print the rate at each of --dims.")
@click.option(
    "--scores",
    type=click.Choice(COMPARED_SCORES, False),
    help="Show these curves, in place of the rates.",
)
@options.plot
@options.output_format
@options.saved_printout
def compare(
    recognisers: tuple[str, ...],
    data: Any,  # as options.Data, with a list of paths
    test_paths: list[Path],
    protocol: options.Protocol,
    corrupt: str | None,
    extras: options.Keywords,
    keywords: options.Keywords,
    best: bool,
    curves: bool,
    scores: str | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Run recognisers on the same splits, and test each one's difference from the first.

    A RECOGNISER joins features, method, classifier, metric, dims and NAME=VALUE with +, or is a
    preset. It may end in +name=TEXT, to name its row.

    An option with a list, such as --neighbors 1,3,5, tries each value. With no names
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
    read = [
        inputs.read_sets(data | {"path": path}, test_paths, protocol)
        for path in data["path"] or [None]
    ]
    entries = comparison.compare(
        [sets[0] for sets in read],
        named or None,
        read[0][1:] or None,
        **protocol,
        corrupt=corrupt,
        **inputs.read_extras(data, extras),
        best=best,
        curves=curves,
        **keywords,
    )
    outputs.deliver(
        entries.printout(scores), output_format, output, outputs.plot_file(entries, plot, scores)
    )


def _with_baseline(named: list[str], keywords: options.Keywords) -> list[str]:
    """A lone recogniser, whether it is named or spelled out in options, meets eigenfaces."""
    if any(isinstance(value, list) for value in (keywords["set"] or {}).values()):
        return named
    if not named:
        keys = ("preset", "features", "method", "classifier", "metric")
        words = [word for key in keys if (word := keywords.pop(key))]
        named = ["+".join(words)] if words else []
    return list(dict.fromkeys(["eigenfaces", *named])) if len(named) == 1 else named
