"""Samples with classes, from one labelled table or from a table for each class."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers
from eigenfaces.datasets.names import folded, natural_key, one_spelling
from eigenfaces.datasets.tables import Table
from eigenfaces.errors import DataError, first_few


class SampleSet(NamedTuple):
    source: str
    values: Floats
    features: list[str]
    classes: list[str]  # empty if there are none
    class_of: Integers  # each sample's place in `classes`
    is_by_file: bool = False


def training_samples(tables: Sequence[Table], label_column: str | None) -> SampleSet:
    """Join the tables. Without a label column, several tables are a class each."""
    first = tables[0]
    parts, labels = [], []
    features: list[str] = []
    for place, table in enumerate(tables):
        if any(os.path.samefile(table.source, other.source) for other in tables[:place]):
            raise DataError(f"{table.source} is given twice. Name each file once.")
        label = None if label_column is None else table.find_column(label_column, "--label-column")
        columns = [column for column in table.data_columns if column != label]
        features = features or [table.name(column) for column in columns]
        _check_columns(table, columns, features, first, "Give test files after --test, one each")
        parts.append(table.numbers(columns))
        labels += [str(place)] * len(parts[-1]) if label is None else table.labels(label)

    source, values = ", ".join(table.source for table in tables), np.vstack(parts)
    if label_column is None:
        stems = [Path(table.source).stem for table in tables]
        classes = stems if len(set(stems)) == len(stems) else [table.source for table in tables]
        classes = classes if len(tables) > 1 else []
        return SampleSet(source, values, features, classes, np.array(labels, int), is_by_file=True)
    labels = one_spelling(labels)
    places = {name: place for place, name in enumerate(sorted(set(labels), key=natural_key))}
    return SampleSet(
        source, values, features, list(places), np.array([places[each] for each in labels])
    )


def test_samples(
    table: Table, training: SampleSet, first: Table, label_column: str | None
) -> SampleSet:
    """Read a table whose last column is the class, or whose classes stand where training's do."""
    columns, n_features = table.data_columns, len(training.features)
    if len(columns) != n_features + 1:
        raise DataError(
            f"{table.source} has {len(columns)} columns. A --test file needs the {n_features} "
            "features, and then the class."
        )
    candidates = [columns[-1]]
    if label_column is not None:
        candidates.insert(0, columns[first.data_columns.index(first.find_column(label_column, ""))])
    places = _class_places(training.classes, training.is_by_file)
    label = next(
        (each for each in candidates if {folded(row) for row in table.labels(each)} <= set(places)),
        candidates[0],
    )
    labels = table.labels(label)
    for line, name in zip(table.cells.lines, labels, strict=False):
        if folded(name) not in places:
            numbers = f", or 1 to {len(training.classes)}" if training.is_by_file else ""
            raise DataError(
                f"Line {line} of {table.source} has the class {name!r}. "
                f"Use {first_few(training.classes)}{numbers}."
            )
    columns.remove(label)
    _check_columns(table, columns, training.features, first, "Put them in the same order")
    class_of = np.array([places[folded(name)] for name in labels])
    return training._replace(source=table.source, values=table.numbers(columns), class_of=class_of)


def _class_places(classes: list[str], by_number: bool) -> dict[str, int]:
    """A class goes by its name, its initial if no other has it, and a file's by its number."""
    initials = [folded(name)[0] for name in classes]
    places = {
        c: place for place, c in enumerate(initials) if c.isalpha() and initials.count(c) == 1
    }
    places |= {folded(name): place for place, name in enumerate(classes)}
    return places | {str(place + 1): place for place in range(len(classes)) if by_number}


def _check_columns(
    table: Table, columns: list[int], features: list[str], first: Table, remedy: str
) -> None:
    if len(columns) != len(features):
        raise DataError(
            f"{table.source} has {len(columns)} features, and {first.source} has "
            f"{len(features)}. {remedy}."
        )
    ours, theirs = [folded(table.name(column)) for column in columns], list(map(folded, features))
    if table.cells.header and ours != theirs and sorted(ours) == sorted(theirs):
        raise DataError(
            f"{table.source} has the columns of {first.source} in another order. Reorder them."
        )
