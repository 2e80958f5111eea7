"""Samples with classes, from one labelled table or from a table for each class."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers
from eigenfaces.datasets.columns import CLASS_HEADING, may_be_the_class
from eigenfaces.datasets.names import folded, natural_key, one_spelling
from eigenfaces.datasets.tables import Table
from eigenfaces.errors import DataError, first_few
from eigenfaces.files import identity


class SampleSet(NamedTuple):
    source: str
    values: Floats
    features: list[str]
    classes: list[str]  # empty if there are none
    class_of: Integers  # each sample's index in `classes`
    tables: list[Table]  # as they were read
    label_column: int | None = None  # its index in the first table

    @property
    def is_by_file(self) -> bool:
        return self.label_column is None


def training_samples(tables: Sequence[Table], label_column: str | None) -> SampleSet:
    """Join the tables. Without a label column, several tables are a class each."""
    for index, table in enumerate(tables):
        if identity(table.source) in [identity(other.source) for other in tables[:index]]:
            raise DataError(f"{table.source} is given twice. Name each file once.")
    label_column = label_column or _headed_as_class(tables)
    labels_at = [
        None if label_column is None else table.find_column(label_column, "--label-column")
        for table in tables
    ]
    tables = [table.without_row_names(at) for table, at in zip(tables, labels_at, strict=True)]
    if label_column is None:
        tables = _without_class_column(tables)

    parts, labels = [], []
    features: list[str] = []
    for index, (table, label) in enumerate(zip(tables, labels_at, strict=True)):
        columns = [column for column in table.data_columns if column != label]
        features = features or [table.name(column) for column in columns]
        _check_columns(
            table, columns, features, tables[0], "Give test files after --test, one each"
        )
        parts.append(table.numbers(columns))
        labels += [str(index)] * len(parts[-1]) if label is None else table.labels(label)

    source, values = ", ".join(table.source for table in tables), np.vstack(parts)
    if label_column is None:
        stems = [Path(table.source).stem for table in tables]
        classes = stems if len(set(stems)) == len(stems) else [table.source for table in tables]
        classes = classes if len(tables) > 1 else []
        return SampleSet(source, values, features, classes, np.array(labels, int), tables)
    labels = one_spelling(labels)
    indices = {name: index for index, name in enumerate(sorted(set(labels), key=natural_key))}
    class_of = np.array([indices[each] for each in labels])
    return SampleSet(source, values, features, list(indices), class_of, tables, labels_at[0])


def test_samples(table: Table, training: SampleSet) -> SampleSet:
    """Read a table whose last column is the class, or whose classes stand where training's do."""
    first, n_features = training.tables[0], len(training.features)
    if len(table.data_columns) > n_features + 1:
        table = table.without_row_names(len(table.columns) - 1)
    columns = table.data_columns
    if len(columns) != n_features + 1:
        raise DataError(
            f"{table.source} has {len(columns)} columns. A --test file needs the {n_features} "
            "features, and then the class."
        )
    candidates = [columns[-1]]
    if training.label_column is not None:
        candidates.insert(0, columns[first.data_columns.index(training.label_column)])
    indices = _class_indices(training.classes, training.is_by_file)
    label = next(
        (
            each
            for each in candidates
            if {folded(row) for row in table.labels(each)} <= set(indices)
        ),
        candidates[0],
    )
    labels = table.labels(label)
    for line, name in zip(table.lines, labels, strict=True):
        if folded(name) not in indices:
            numbers = f", or 1 to {len(training.classes)}" if training.is_by_file else ""
            raise DataError(
                f"Line {line} of {table.source} has the class {name!r}. "
                f"Use {first_few(training.classes)}{numbers}."
            )
    columns.remove(label)
    _check_columns(table, columns, training.features, first, "Put them in the same order")
    class_of = np.array([indices[folded(name)] for name in labels])
    return training._replace(
        source=table.source, values=table.numbers(columns), class_of=class_of, tables=[table]
    )


def _headed_as_class(tables: Sequence[Table]) -> str | None:
    """Return the one column that says it is the class, in every table, and has classes to show."""
    first = tables[0]
    headed = [
        at for at in first.data_columns if re.fullmatch(CLASS_HEADING, first.columns[at].heading)
    ]
    if len(headed) != 1 or first.keeps_all or len(first.data_columns) < 2:
        return None
    [index] = headed
    columns = [column for table in tables for column in table.columns[index : index + 1]]
    cells = [cell for column in columns for cell in column.cells]
    are_labels = all(column.is_text or column.is_whole for column in columns)
    is_shared = [column.heading for column in columns] == [columns[0].heading] * len(tables)
    has_classes = 1 < len(set(cells)) <= len(cells) / 2
    return str(index + 1) if are_labels and is_shared and has_classes else None


def _without_class_column(tables: list[Table]) -> list[Table]:
    """Leave out a column that only says which file it is in. Ask about one that may be classes."""
    first = tables[0]
    if first.keeps_all or len(first.data_columns) < 2:
        return tables
    if any(table.data_columns != first.data_columns for table in tables):
        return tables
    joined = [
        first.columns[index]._replace(
            cells=[cell for table in tables for cell in table.columns[index].cells],
            values=np.concatenate([table.columns[index].values for table in tables]),
        )
        for index in first.data_columns
    ]
    for at in {0, len(joined) - 1}:
        index = first.data_columns[at]
        by_file = [set(table.columns[index].cells) for table in tables]
        repeats_file = len(set.union(*by_file)) == sum(map(len, by_file)) == len(tables) > 1
        is_code = joined[at].is_whole and min(len(table.lines) for table in tables) > 3
        if repeats_file and (joined[at].is_text or (is_code and len(joined) > 2)):
            return [t._replace(left_out=t.left_out | {index: "repeats the class"}) for t in tables]
        if may_be_the_class(joined, at):
            raise first.doubt(index, "be the class", f"--label-column {index + 1}")
    return tables


def _class_indices(classes: list[str], by_number: bool) -> dict[str, int]:
    """A class goes by its name, its initial if no other has it, and a file's by its number."""
    initials = [folded(name)[0] for name in classes]
    indices = {
        c: index for index, c in enumerate(initials) if c.isalpha() and initials.count(c) == 1
    }
    indices |= {folded(name): index for index, name in enumerate(classes)}
    return indices | {str(index + 1): index for index in range(len(classes)) if by_number}


def _check_columns(
    table: Table, columns: list[int], features: list[str], first: Table, remedy: str
) -> None:
    if len(columns) != len(features):
        raise DataError(
            f"{table.source} has {len(columns)} features, and {first.source} has "
            f"{len(features)}. {remedy}."
        )
    ours, theirs = [folded(table.name(column)) for column in columns], list(map(folded, features))
    if table.top.header and ours != theirs and sorted(ours) == sorted(theirs):
        raise DataError(
            f"{table.source} has the columns of {first.source} in another order. Reorder them."
        )
