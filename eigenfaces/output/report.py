"""A study as one HTML file."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from eigenfaces import __version__
from eigenfaces.choices import SCORE_TITLES
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.model.study import Study
from eigenfaces.output import conditions, html, plots, score_plots, scores
from eigenfaces.output.basis import basis_tiles
from eigenfaces.output.evaluation import rate_cells, sweep_table
from eigenfaces.output.face_sheets import rebuilt_tiles
from eigenfaces.output.photos import face_title
from eigenfaces.output.sheets import Tile, draw_sheet, wrapped
from eigenfaces.output.text import energy_share

REPORT_SIGNATURE = rb"<h2>To reproduce this</h2>\s*<pre>eigenfaces report"
_TILES_ACROSS = 8


def report_page(study: Study, sets: list[FaceSet], command: str) -> bytes:
    return html.page(
        [
            *_experiment(study, sets),
            *_basis(study),
            *_rates(study),
            *_reconstructions(study),
            *_scores(study),
            _reproduction(command),
        ]
    )


def _experiment(study: Study, sets: list[FaceSet]) -> Iterator[html.Html]:
    score = study.analysis.evaluation.best
    cells = ", ".join(f"{name} {cell}" for name, cell in rate_cells(score).items())
    result = {"Result": f"at {score.dims} dims, the most that were tried: {cells}"}
    faces = sets[0]
    firsts = [Tile(faces.images[np.argmax(faces.labels == person)]) for person in faces.people[:42]]
    yield html.section(
        "Data and protocol",
        html.facts(
            conditions.heading(study.evaluation, sets)
            | conditions.caveats(study.evaluation)
            | result
        ),
        html.picture(draw_sheet(wrapped(firsts, 14), 62), "Faces from the data"),
        html.text(f"The first image of each of {len(firsts)} people."),
    )


def _basis(study: Study) -> Iterator[html.Html]:
    model = study.model
    tiles = basis_tiles(model, min(2 * _TILES_ACROSS - 1, model.dims))
    of_first = " of the first split" if study.evaluation.experiment.n_splits > 1 else ""
    yield html.section(
        "Mean face and basis",
        html.text(
            f"From the {len(model.gallery)} training images{of_first}. In a component's picture, "
            "zero is mid-grey; its share of the energy stands below it. Where a component is no "
            "image, the picture shows how the pixels vary with it."
        ),
        html.picture(draw_sheet(wrapped(tiles, _TILES_ACROSS)), "The mean face and the components"),
    )
    if model.recogniser.reduces_ and model.recogniser.spectrum_:
        yield html.section(
            "Spectrum",
            html.text(f"{model.dims} dimensions hold {energy_share(model.energy)} of the energy."),
            html.picture(plots.spectrum_plot(model.spectrum), "Eigenvalues and cumulative energy"),
        )
    if model.recogniser.reduces_:
        yield html.section(
            "Two-dimensional projection",
            html.text("Each point is a training image. The first ten people are marked."),
            html.picture(plots.projection_plot(model), "Training images on two components"),
        )


def _rates(study: Study) -> Iterator[html.Html]:
    table, notes = sweep_table(study.evaluation, for_terminal=False)
    yield html.section(
        "Recognition rate against dimensions",
        html.picture(plots.rate_plot(study.evaluation), "Recognition rate against dimensions"),
        html.table(table),
        *map(html.text, notes),
    )


def _reconstructions(study: Study) -> Iterator[html.Html]:
    parts = [
        html.text("Faces rebuilt from plain eigenfaces: dimensions (RMS error in grey levels).")
    ]
    for result in study.reconstructions:
        sheet = draw_sheet(wrapped(rebuilt_tiles(result), _TILES_ACROSS))
        parts += [html.text(face_title(result)), html.picture(sheet, "A face, rebuilt")]
    yield html.section("Reconstructions", *parts)


def _scores(study: Study) -> Iterator[html.Html]:
    analysis = study.analysis
    at_dims = f"At {analysis.evaluation.best.dims} dims."
    for name, title in SCORE_TITLES.items():
        if name == "det":  # The ROC has the same numbers.
            continue
        if name in ("cmc", "roc", "open-set") and not analysis.has_scores:
            yield html.section(title, html.text("Left out: the classifier gives only names."))
            continue
        if name == "open-set" and not analysis.open_set:
            reason = (
                "Left out: it refits without some people, which this experiment does not allow."
            )
            yield html.section(title, html.text(reason))
            continue
        numbers = scores.SCORES[name](analysis)
        parts = [html.text(f"{at_dims} {numbers.summary}")]
        if numbers.records:
            parts.append(html.picture(score_plots.PLOTS[name](analysis), title))
        if name not in ("people", "confusion"):  # Their plots say it all.
            parts.append(html.table(numbers.table))
        yield html.section(title, *parts)


def _reproduction(command: str) -> html.Html:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pillow", "matplotlib"))
    versions = f"eigenfaces {__version__}, Python {platform.python_version()}, {packages}"
    return html.section("To reproduce this", html.text(command, "pre"), html.text(versions))
