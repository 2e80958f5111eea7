"""`eigenfaces report`"""

from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs


@click.command(
    short_help="The whole experiment as one HTML file.",
    epilog=options.examples(
        "report", "report --data my_faces --split random:5 --repeats 10 -o lab2.html"
    ),
)
@options.data
@options.test_data
@options.recipe
@options.model()
@options.output_format
@options.output("FILE", "The page to write.", "report.html")
def report(
    data: options.Data,
    test_path: Path | None,
    recipe: options.Recipe,
    model_path: Path | None,
    output_format: str,
    output: Path,
) -> None:
    """Write the data, basis, rates, reconstructions, mistakes and scores as one web page.

    It needs no other file and no network. For a PDF, print it from a browser.
    """
    outputs.plan(output, ".html", ".htm")

    from eigenfaces.experiments.evaluation import sweep
    from eigenfaces.experiments.study import study_of
    from eigenfaces.output.evaluation import evaluation_printout
    from eigenfaces.output.report import report_page

    job = inputs.read_job(data, test_path, recipe, model_path)
    job.experiment.check_one_size()
    result = sweep(job.experiment, job.settings, job.wanted)
    arguments = click.get_current_context().obj
    page = report_page(study_of(result), job.sets, outputs.command_line(*arguments))
    files = {output: lambda file: file.write(page)}
    outputs.deliver(evaluation_printout(result, job.sets), output_format, files=files)
