"""`eigenfaces report`"""

import os
import re
from dataclasses import replace
from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.guard import guard


@click.command(
    short_help="The whole experiment as one HTML file.",
    epilog=options.examples(
        "report", "report --data my_faces --split random:5 --repeats 10 -o lab2.html"
    ),
)
@options.data
@options.test_data
@options.protocol
@options.corrupt
@options.recogniser
@options.model()
@options.output_format
@options.output("FILE", "The page to write.  [default: report.html]")
def report(
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    corrupt: str | None,
    keywords: options.Keywords,
    model_path: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Write the data, basis, rates, reconstructions, mistakes and scores as one web page.

    It needs no other file and no network. For a PDF, print it from a browser.
    """
    output = outputs.plan_output(output, "report.html", ".html", ".htm")

    from eigenfaces.experiments.evaluation import sweep
    from eigenfaces.model.study import study_of
    from eigenfaces.output.evaluation import evaluation_printout
    from eigenfaces.output.report import REPORT_SIGNATURE, report_page

    guard().signature = REPORT_SIGNATURE
    model = inputs.read_model(model_path, protocol["split"], keywords) if model_path else None
    recogniser = inputs.read_recogniser(keywords, model)
    experiment, sets = inputs.read_experiment(data, test_path, protocol, model)
    experiment = experiment.corrupted(corrupt, protocol["seed"])
    experiment.check_one_size()
    guard().check_early(output)
    result = sweep(experiment, recogniser)
    paths = [data["path"], test_path, model_path, output, protocol["split"]]
    paths += [str(keywords[role]) for role in ("features", "method", "classifier")]
    arguments = [_portable(argument, paths) for argument in click.get_current_context().obj]
    study = study_of(replace(result, experiment=experiment.portable()), model)
    page = report_page(study, [s.portable() for s in sets], outputs.command_line(*arguments))
    files = {output: lambda file: file.write(page)}
    outputs.deliver(evaluation_printout(result, sets), output_format, files=files)


def _portable(argument: str, paths: list[Path | str | None]) -> str:
    """A report is handed on, and must not tell where its author keeps their files."""
    from eigenfaces.datasets.names import portable

    value = re.sub(r"^(--[\w-]+=|-o)", "", argument)
    if Path(os.path.expanduser(value)) not in [Path(path) for path in paths if path]:
        return argument
    return argument.removesuffix(value) + portable(value)
