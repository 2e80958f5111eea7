"""`eigenfaces report`"""

import os
import re
from pathlib import Path

import click

from eigenfaces.choices import LANGUAGES, REPORT_SECTIONS, parse_sections
from eigenfaces.cli import inputs, options, outputs
from eigenfaces.cli.guard import guard
from eigenfaces.cli.help import Command
from eigenfaces.files import Writer


@click.command(
    cls=Command,
    usual="data dims title author discussion lang output",
    short_help="Write a lab report as one web page.",
    epilog=options.examples(
        'report --title "Lab 2: Eigenfaces" --author "Li Hua" --figures figures',
        "report --lang zh --sections data,method,basis,rates,summary",
        "report --data my_faces --split random:5 --repeats 10 -o lab2.html",
    ),
)
@options.data
@options.test_data
@options.protocol
@options.corrupt
@options.recogniser
@options.model()
@click.option("--title", metavar="TEXT", help="The title of the report.")
@click.option("--author", metavar="TEXT", help="Your name, shown under the title.")
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, False),
    default="en",
    show_default=True,
    help="The language of the report: English or Chinese.",
)
@options.parsed_option(
    "--sections",
    parse=parse_sections,
    metavar="NAMES",
    help=f"The sections to write, in your order: {', '.join(REPORT_SECTIONS)}.  [default: all]",
)
@options.path_option("--discussion", metavar="FILE", help="Your own text, for the last section.")
@options.path_option("--figures", metavar="DIR", help="Also save each figure as a PNG file.")
@options.output_format
@options.output("FILE", "The page to write.  [default: report.html]")
def report(
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    corrupt: str | None,
    keywords: options.Keywords,
    model_path: Path | None,
    title: str | None,
    author: str | None,
    lang: str,
    sections: list[str] | None,
    discussion: Path | None,
    figures: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Run the experiment, and write its method, figures and results as one web page.

    The page needs no other file and no network. For a PDF, print it from a browser.
    """
    output = outputs.plan_output(output, "report.html", ".html", ".htm")
    if figures:
        guard().plan_folder(figures)

    from eigenfaces.output.report import html, lab

    guard().signature += b"|" + html.SIGNATURE
    guard().protect_files([discussion] if discussion else [])
    text = lab.read_discussion(discussion) if discussion else ""
    model = inputs.read_model(model_path, protocol["split"], keywords) if model_path else None
    inputs.check_recogniser(keywords, model)
    experiment = inputs.read_experiment(data, test_path, protocol, model)
    experiment = experiment.corrupted(corrupt, protocol["seed"])
    guard().check_early(output)
    paths = [data["path"], test_path, model_path, output, figures, discussion, protocol["split"]]
    paths += [str(keywords[role]) for role in ("features", "method", "classifier")]
    arguments = [_portable(argument, paths) for argument in click.get_current_context().obj]
    cover, command = (
        lab.Cover(title, author, lang, sections, text),
        outputs.command_line(*arguments),
    )
    page = lab.Report(experiment, experiment.resolve(keywords), model, cover, command)
    for name, reason in page.left_out.items():
        outputs.note(f"The section {name} is left out, because {reason}.")

    files: dict[Path, Writer] = {}
    for picture in page.pictures if figures else []:
        path = Path(str(figures), f"{picture.name}.png")
        if isinstance(picture.drawing, list):
            files[path] = outputs.sheet_writer(picture.sheet(), picture.texts())
        else:
            files[path] = outputs.plot_writer(picture.drawing, path)
    files[output] = lambda file: file.write(page.html.encode())
    printout = page.evaluation.printout()
    outputs.deliver(printout, output_format, None, files, figures, r"[a-z-]+\.png")


def _portable(argument: str, paths: list[Path | str | None]) -> str:
    """A report is handed on, and must not tell where its author keeps their files."""
    from eigenfaces.datasets.names import portable

    value = re.sub(r"^(--[\w-]+=|-o)", "", argument)
    if Path(os.path.expanduser(value)) not in [Path(path) for path in paths if path]:
        return argument
    return argument.removesuffix(value) + portable(value)
