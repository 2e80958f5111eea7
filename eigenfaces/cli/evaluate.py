"""`eigenfaces evaluate`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT, SCORES
from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.help import Command
from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from eigenfaces.chain import Chain
    from eigenfaces.experiments.experiment import Experiment
    from eigenfaces.model.model import Model
    from eigenfaces.output.formats import Printout
    from eigenfaces.result import Result


@click.command(
    cls=Command,
    usual="data dims split preset method plot output",
    short_help="Measure the recognition rate for each number of dimensions.",
    epilog=options.examples(
        "evaluate --dims 10..100 --plot rates.png",
        "evaluate --data my_faces --split random:3 --repeats 20 --preset accurate",
        "evaluate --data faces/train --test-data faces/test",
        "evaluate --dims 40 --scores mistakes --plot mistakes.png",
        "evaluate --dims 40 --corrupt noise:0,20,40,80 --plot noise.png",
        "evaluate --model model.npz -o rates.csv",
    ),
)
@options.data
@options.test_sets
@options.protocol
@options.corrupt
@options.extras
@options.recogniser
@options.model()
@click.option(
    "--scores",
    type=click.Choice(SCORES, False),
    help="Show one detailed result at the largest of --dims, in place of the sweep.",
)
@options.false_accept
@options.threshold
@options.plot
@options.output_format
@options.saved_printout
def evaluate(
    data: options.Data,
    test_paths: list[Path],
    protocol: options.Protocol,
    corrupt: str | None,
    extras: options.Keywords,
    keywords: options.Keywords,
    model_path: Path | None,
    scores: str | None,
    false_accept: float | None,
    threshold: float | None,
    plot: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Train on some of each person's images, test on the rest, and print the recognition rate.

    With --model, test on those images that the model was not trained on. If the test images hold
    strangers, or a threshold is given, it also counts false accepts and false rejects.
    """
    if scores and extras["time"]:
        raise UsageError("--time goes with the rates. Leave out --scores.")
    outputs.plan(plot, *outputs.PLOT_SUFFIXES)
    outputs.plan_printout(output, "--plot")
    model = inputs.read_model(model_path, protocol["split"], keywords) if model_path else None
    inputs.check_recogniser(keywords, model)
    experiment = inputs.read_experiment(data, test_paths, protocol, model, extras)
    experiment = experiment.corrupted(corrupt, protocol["seed"])
    chain = experiment.resolve(keywords)

    result: Result
    if scores:
        from eigenfaces.experiments.analysis import analyze_experiment, with_open_set

        if scores != "reconstruction":
            inputs.note_largest_only(keywords)
        analysis = analyze_experiment(experiment, chain)
        result = with_open_set(analysis) if scores == "open-set" else analysis
    else:
        from eigenfaces.experiments.evaluation import sweep

        result = sweep(experiment, chain)
    printout, files = result.printout(scores), outputs.plot_file(result, plot, scores)
    if experiment.strangers or (false_accept, threshold) != (None, None):
        printout = _with_errors(printout, experiment, chain, model, false_accept, threshold)
    outputs.deliver(printout, output_format, output, files)


def _with_errors(
    printout: Printout,
    experiment: Experiment,
    chain: Chain,
    model: Model | None,
    false_accept: float | None,
    threshold: float | None,
) -> Printout:
    from eigenfaces.model.identification import Threshold, count_errors
    from eigenfaces.model.training import train_on
    from eigenfaces.output.photos import with_errors

    if experiment.corruption or experiment.background or experiment.pairs or experiment.sweeps_data:
        if (false_accept, threshold) == (None, None):
            return printout
        raise UsageError(
            "Errors at a threshold are counted on one clean test set. Leave out --corrupt, "
            "--background and --pairs."
        )
    model = model or train_on(experiment, chain, DEFAULT_FALSE_ACCEPT)
    tests = experiment.held_out
    tests = tests.followed_by(experiment.strangers) if experiment.strangers else tests
    errors = count_errors(model, tests, false_accept=false_accept, threshold=threshold)
    return with_errors(printout, errors, Threshold.of(model, false_accept, threshold))
