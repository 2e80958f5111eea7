"""How well each of three directions parts a table's classes, as text and as records."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from eigenfaces.applications.table_study import TableStudy
from eigenfaces.output.matrices import matrix_lines, vector
from eigenfaces.output.text import Table

Record = dict[str, Any]


def direction_records(study: TableStudy) -> list[Record]:
    assert study.classes
    names = ["training", *(each.source for each in study.sets[1:])]
    totals = [len(each.values) for each in study.sets]
    records = []
    for direction in study.classes.directions:
        results = [
            {"set": name, "correct": right, "total": total, "error_rate": (total - right) / total}
            for name, right, total in zip(names, study.n_right(direction), totals, strict=True)
        ]
        line = {"vector": direction.vector.tolist(), "cuts": direction.cuts.tolist()}
        records.append({"name": direction.name, **line, "results": results})
    return records


def flat_records(directions: list[Record]) -> list[Record]:
    """Return a CSV row for each direction and set."""
    records = []
    for each in directions:
        entries = {f"vector_{number}": entry for number, entry in enumerate(each["vector"], 1)}
        records += [{"direction": each["name"], **result, **entries} for result in each["results"]]
    return records


def class_paragraphs(
    study: TableStudy, directions: list[Record], steps: bool
) -> Iterator[list[str]]:
    assert study.classes
    training, classes = study.sets[0], study.classes
    sizes = np.bincount(training.class_of)
    names = [f"{name} ({size})" for name, size in zip(training.classes, sizes, strict=True)]
    if training.is_by_file:
        names = [f"{number} = {name}" for number, name in enumerate(names, 1)]
    yield [f"Classes: {', '.join(names)}"]
    if steps:
        yield ["Within-class scatter Sw:", *matrix_lines(classes.within)]
        yield ["Between-class scatter Sb:", *matrix_lines(classes.between)]
        yield [f"u' Sb u / L for each eigenvector u of Sw: {vector(classes.separations)[1:-1]}"]

    rows = []
    if len(classes.within) <= 3:
        rows.append(["unit vector", *(_rounded(each["vector"]) for each in directions)])
    rows.append(["cut at u'x", *(_rounded(each["cuts"])[1:-1] for each in directions)])
    for results in zip(*(each["results"] for each in directions), strict=True):
        cells = [f"{r['correct']} of {r['total']}, {r['error_rate']:.1%} wrong" for r in results]
        rows.append([results[0]["set"], *cells])
    yield Table(["", *(each["name"] for each in directions)], rows, {""}).lines()


def _rounded(values: list[float]) -> str:
    return vector(np.round(values, 5))
