"""The KL transform of a table as text, CSV and JSON, with its working on request."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from eigenfaces import kl
from eigenfaces.applications.table import KernelKL, TableKL
from eigenfaces.applications.table_study import TableStudy
from eigenfaces.files import Writer
from eigenfaces.output import matrices
from eigenfaces.output.formats import Printout, write_csv
from eigenfaces.output.matrices import matrix_lines, number, vector
from eigenfaces.output.text import Table, counted, energy_share, facts

_ROWS_IN_STEPS = 20


def table_printout(study: TableStudy, steps: bool) -> Printout:
    training, transform = study.sets[0], study.transform
    eigenvalues, (n_samples, n_features) = transform.eigenvalues, training.values.shape
    plain = transform if isinstance(transform, TableKL) else None
    has_samples, axes = not plain or plain.mean is not None, plain.axes if plain else None

    size = f"{counted(n_samples, 'sample')} of " if has_samples else "the matrix of "
    heading = {"Data": f"{training.source}: {size}{counted(n_features, 'feature')}"}
    if has_samples:
        heading["Features"] = ", ".join(training.features)
        heading["Mean"] = vector(training.values.mean(axis=0))
    if isinstance(transform, KernelKL):
        heading["Kernel"] = (
            f"{'rbf' if transform.kernel.is_rbf else 'poly'}, gamma {transform.kernel.gamma:.4g}"
        )
    paragraphs = [facts(heading)]
    if plain and steps:
        paragraphs += _steps(study, plain)
    elif plain:
        paragraphs.append([f"{_matrix_title(plain)}:", *matrix_lines(plain.matrix)])
    spectrum = matrices.spectrum_lines(eigenvalues, axes, None if plain else study.dims)
    if study.dims < len(eigenvalues):
        energy, error = kl.cumulative_energy(eigenvalues), kl.truncation_errors(eigenvalues)
        kept = f"{energy_share(energy[study.dims - 1])} of the energy"
        spectrum.append(
            f"Keeping {study.dims}: {kept}, mean squared error {number(error[study.dims])}."
        )
    paragraphs.append(spectrum)

    document: dict[str, Any] = {
        "samples": n_samples if has_samples else None,
        "features": n_features,
        "mean": training.values.mean(axis=0).tolist() if has_samples else None,
        "matrix": plain.matrix.tolist() if plain else None,
        "dims": study.dims,
        **matrices.spectrum_document(eigenvalues, axes),
    }
    if not study.classes:
        return Printout(paragraphs, matrices.spectrum_records(eigenvalues, axes), document)

    directions = _direction_records(study)
    document |= {"classes": training.classes, "directions": directions}
    records = [
        {
            "direction": each["name"],
            **result,
            **{f"vector_{n}": x for n, x in enumerate(each["vector"], 1)},
        }
        for each in directions
        for result in each["results"]
    ]
    return Printout([*paragraphs, *_class_paragraphs(study, steps)], records, document)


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


def _matrix_title(plain: TableKL) -> str:
    if plain.divisor is None:
        return "The matrix, as given"
    return (
        f"{'Covariance' if plain.centred else 'Autocorrelation'} matrix, divided by {plain.divisor}"
    )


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
    yield _matrix_title(plain).partition(",")[0] + (formula or " C"), matrix_lines(plain.matrix)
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
    coefficients = np.poly(plain.eigenvalues)
    powers = [f"L^{power}" if power > 1 else "L" * power for power in range(len(coefficients))][
        ::-1
    ]
    terms = [
        f"{'-' if coefficient < 0 else '+'} {number(abs(coefficient))} {power}".rstrip()
        for coefficient, power in zip(coefficients[1:], powers[1:], strict=True)
        if coefficient
    ]
    return " ".join([powers[0], *terms])


def _direction_records(study: TableStudy) -> list[dict[str, Any]]:
    assert study.classes
    records = []
    for direction in study.classes.directions:
        names = ["training", *(each.source for each in study.sets[1:])]
        totals = [len(each.values) for each in study.sets]
        results = [
            {"set": name, "correct": right, "total": total, "error_rate": (total - right) / total}
            for name, right, total in zip(names, study.n_right(direction), totals, strict=True)
        ]
        line = {"vector": direction.vector.tolist(), "cuts": direction.cuts.tolist()}
        records.append({"name": direction.name, **line, "results": results})
    return records


def _class_paragraphs(study: TableStudy, steps: bool) -> Iterator[list[str]]:
    assert study.classes
    training, classes = study.sets[0], study.classes
    sizes = np.bincount(training.class_of)
    names = [
        f"{place + 1} = " * training.is_by_file + f"{name} ({sizes[place]})"
        for place, name in enumerate(training.classes)
    ]
    yield [f"Classes: {', '.join(names)}"]
    if steps:
        yield ["Within-class scatter Sw:", *matrix_lines(classes.within)]
        yield ["Between-class scatter Sb:", *matrix_lines(classes.between)]
        yield [f"u' Sb u / L for each eigenvector u of Sw: {vector(classes.separations)[1:-1]}"]

    records = _direction_records(study)
    rows = [["unit vector", *(vector(np.round(each["vector"], 5)) for each in records)]]
    rows = rows * (len(classes.within) <= 3)
    rows.append(["cut at", *(vector(np.round(each["cuts"], 5))[1:-1] for each in records)])
    for results in zip(*(each["results"] for each in records), strict=True):
        cells = [f"{r['correct']} of {r['total']}, {r['error_rate']:.1%} wrong" for r in results]
        rows.append([results[0]["set"], *cells])
    yield Table(["", *(each["name"] for each in records)], rows, {""}).lines()
