"""The KL transform of a table as text, CSV and JSON, with its working on request."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from eigenfaces.applications.table import KernelTable, TableKL
from eigenfaces.applications.table_study import TableStudy
from eigenfaces.files import Writer
from eigenfaces.output import matrices
from eigenfaces.output.directions import class_paragraphs, direction_records, flat_records
from eigenfaces.output.formats import Printout, write_csv
from eigenfaces.output.matrices import matrix_lines, number, vector
from eigenfaces.output.text import counted, energy_share, facts

_ROWS_IN_STEPS = 20


def table_printout(study: TableStudy, steps: bool) -> Printout:
    training, spectrum = study.sets[0], study.transform.spectrum
    plain = study.transform if isinstance(study.transform, TableKL) else None
    axes = plain.axes if plain else None

    paragraphs = [facts(_heading(study))]
    if plain and steps:
        paragraphs += _steps(study, plain)
    elif plain:
        how = "as given" if plain.divisor is None else f"divided by {plain.divisor}"
        paragraphs.append([f"{_matrix_name(plain)}, {how}:", *matrix_lines(plain.matrix)])
    paragraphs.append(matrices.spectrum_lines(spectrum, axes, None if plain else study.dims))
    if study.dims < len(spectrum.eigenvalues) or spectrum.rest:
        energy = energy_share(spectrum.energies()[study.dims - 1])
        error = number(spectrum.truncation_errors()[study.dims])
        paragraphs[-1].append(
            f"Keeping {study.dims}: {energy} of the energy, mean squared error {error}."
        )

    document: dict[str, Any] = {
        "samples": len(training.values) if study.has_samples else None,
        "features": len(training.features),
        "mean": training.values.mean(axis=0).tolist() if study.has_samples else None,
        "matrix": plain.matrix.tolist() if plain else None,
        "dims": study.dims,
        "columns": training.features,
        "read_as": {table.source: table.reading for each in study.sets for table in each.tables},
        **matrices.spectrum_document(spectrum, axes),
    }
    if not study.classes:
        return Printout(paragraphs, matrices.spectrum_records(spectrum, axes), document)

    directions = direction_records(study)
    document |= {"classes": training.classes, "directions": directions}
    paragraphs += class_paragraphs(study, directions, steps)
    return Printout(paragraphs, flat_records(directions), document)


def rows_writer(study: TableStudy, rebuilt: bool) -> Writer:
    """Write the projected or the rebuilt samples as CSV, with their classes last."""
    training, transform = study.sets[0], study.transform
    if rebuilt and isinstance(transform, TableKL):
        header, values = training.features, transform.rebuild(training.values, study.dims)
    else:
        values = transform.project(training.values, study.dims)
        header = [f"component_{place + 1}" for place in range(values.shape[1])]
    rows = values.tolist()
    if training.classes:
        header = [*header, "class"]
        rows = [
            [*row, training.classes[place]]
            for row, place in zip(rows, training.class_of, strict=True)
        ]
    return partial(write_csv, header, rows)


def _heading(study: TableStudy) -> dict[str, str]:
    training = study.sets[0]
    features = counted(len(training.features), "feature")
    first = training.tables[0]
    readings = {table.source: table.reading for each in study.sets for table in each.tables}
    reading = {"Read as": first.reading} if len(set(readings.values())) == 1 else readings
    if not study.has_samples:
        return {"Data": f"{training.source}: the matrix of {features}"} | reading
    heading = {
        "Data": f"{training.source}: {counted(len(training.values), 'sample')} of {features}",
        **reading,
        "Features": ", ".join(training.features),
        "Mean": vector(training.values.mean(axis=0)),
    }
    if training.label_column is not None:
        heading["Classes from"] = first.describe(training.label_column)
    if isinstance(study.transform, KernelTable):
        kernel = study.transform.estimator
        heading["Kernel"] = f"{kernel.kernel}, gamma {kernel.gamma_:.4g}"
    return heading


def _matrix_name(plain: TableKL) -> str:
    if plain.divisor is None:
        return "The matrix"
    return "Covariance matrix" if plain.centred else "Autocorrelation matrix"


def _steps(study: TableStudy, plain: TableKL) -> list[list[str]]:
    steps = _textbook_steps(study, plain)
    return [[f"{place}. {title}", *lines] for place, (title, lines) in enumerate(steps, 1)]


def _textbook_steps(study: TableStudy, plain: TableKL) -> Iterator[tuple[str, list[str]]]:
    samples, kept, x = study.sets[0].values, plain.axes[: study.dims], "x"
    if plain.mean is not None:
        yield "The samples x, one on each row", matrix_lines(samples, _ROWS_IN_STEPS)
        if plain.centred:
            x = "(x - m)"
            yield "Their mean m", [f"  {vector(plain.mean)}"]
            yield "The samples less the mean", matrix_lines(samples - plain.mean, _ROWS_IN_STEPS)
    formula = "" if plain.mean is None else f": C = sum of {x} {x}' / {plain.divisor}"
    yield _matrix_name(plain) + (formula or " C"), matrix_lines(plain.matrix)
    yield (
        "Its eigenvalues L, from det(L I - C) = 0, largest first",
        [
            *([f"  {_polynomial(plain)} = 0"] if len(plain.matrix) <= 4 else []),
            f"  L = {vector(plain.eigenvalues)[1:-1]}",
        ],
    )
    yield (
        "Their unit eigenvectors u, from C u = L u",
        [f"  u{place} = {vector(axis)}" for place, axis in enumerate(plain.axes, 1)],
    )
    yield (
        f"The KL matrix U, with the first {counted(study.dims, 'eigenvector')} as columns",
        matrix_lines(kept.T),
    )
    if plain.mean is not None:
        yield (
            f"The transformed samples y = U' {x}",
            matrix_lines(plain.project(samples, study.dims), _ROWS_IN_STEPS),
        )
    name = "covariance" if plain.centred else "autocorrelation"
    yield f"The {name} of y, U' C U, which is diagonal", matrix_lines(kept @ plain.matrix @ kept.T)


def _polynomial(plain: TableKL) -> str:
    degree = len(plain.eigenvalues)
    powers = ["", "L", *(f"L^{power}" for power in range(2, degree + 1))]
    terms = [powers[degree]]
    for place, coefficient in enumerate(np.poly(plain.eigenvalues)[1:], 1):
        if coefficient:
            sign = "-" if coefficient < 0 else "+"
            terms.append(f"{sign} {number(abs(coefficient))} {powers[degree - place]}".rstrip())
    return " ".join(terms)
