"""Reads a table of numbers as people save it. docs/tables.md states the rules."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats
from eigenfaces.datasets import columns as roles
from eigenfaces.datasets.cells import FRACTION, Cells, ShapeCheck, is_number, read_cells
from eigenfaces.datasets.headers import Top, find_top
from eigenfaces.datasets.names import plain_label
from eigenfaces.datasets.numerals import find_decimal_mark, to_floats
from eigenfaces.datasets.request import TableOptions
from eigenfaces.errors import DataError, first_few

_FRACTION = re.compile(f"(?m)^{FRACTION}$")


class Table(NamedTuple):
    cells: Cells
    top: Top
    columns: list[roles.Column]
    lines: list[int]  # the number in the file of each row
    decimal_mark: str
    left_out: dict[int, str]  # why, by the column's index; no reason if the user said so
    keeps_all: bool  # whether the user said that no column is a name or a class
    transposed: bool

    @property
    def source(self) -> str:
        return self.cells.source

    @property
    def data_columns(self) -> list[int]:
        return [index for index in range(len(self.columns)) if index not in self.left_out]

    @property
    def reading(self) -> str:
        """How the file was read, in words."""
        parts = [self.cells.form]
        parts += ["decimal comma"] if self.decimal_mark == "," else []
        texts = ("\n".join(column.cells) for column in self.columns if not column.is_text)
        if any("/" in text and _FRACTION.search(text) for text in texts):
            parts.append("a/b as a fraction")
        line = self.top.header_line
        parts.append(f"header on line {line}" if line else "no header")
        if self.top.titles:
            parts.append(f"title on line {first_few([str(line) for line in self.top.titles])}")
        parts += [f"{self.describe(index)} left out" for index in sorted(self.left_out)]
        return "; ".join(parts)

    @property
    def remarks(self) -> list[str]:
        """Whatever holds numbers, and is left out though the user did not ask for that."""
        titles = [line for line in self.top.titles if any(map(is_number, self.cells.rows[line]))]
        return [
            *(
                f"Line {line} of {self.source} is taken for a title, and is left out."
                for line in titles
            ),
            *(
                f"In {self.source}, {self.describe(index)} {why}, and is left out."
                for index, why in self.left_out.items()
                if why
            ),
        ]

    def name(self, index: int) -> str:
        return self.columns[index].heading or f"x{index + 1}"

    def describe(self, index: int) -> str:
        heading = self.columns[index].heading
        return f"column {index + 1} ({heading})" if heading else f"column {index + 1}"

    def find_column(self, wanted: str, option: str) -> int:
        headings = [column.heading for column in self.columns]
        return roles.find_column(headings, wanted, option, self.source)

    def labels(self, index: int) -> list[str]:
        cells = self.columns[index].cells
        if not all(cells):
            raise self._bad_cell(cells.index(""), index)
        return list(map(plain_label, cells))

    def numbers(self, indices: Sequence[int]) -> Floats:
        """Return those columns as a matrix, or name the first cell that is no number."""
        if not indices:
            raise DataError(f"{self.source} has no column of numbers left. Check the file.")
        values = np.column_stack([self.columns[index].values for index in indices])
        if (gaps := np.isnan(values)).any():
            row, column = divmod(int(gaps.argmax()), len(indices))
            raise self._bad_cell(row, indices[column])
        return values

    def without_row_names(self, label: int | None = None) -> "Table":
        """Leave out the columns that name the rows, and ask about one that may."""
        left_out = {index: why for index, why in self.left_out.items() if index != label}
        for index in self.data_columns if len(self.columns) > 1 and not self.keeps_all else []:
            if index == label:
                continue
            if roles.names_the_rows(self.columns, index):
                column = self.columns[index]
                if (
                    column.is_text
                    and is_number(column.cells[0])
                    and not roles.is_headed_as_time(column)
                ):
                    raise self.doubt(index, "hold dates or codes", f"--ignore-column {index + 1}")
                left_out[index] = "names the rows"
            elif roles.may_number_the_rows(self.columns, index):
                raise self.doubt(index, "number the rows", f"--ignore-column {index + 1}")
        return self._replace(left_out=left_out)

    def doubt(self, index: int, role: str, option: str) -> DataError:
        return DataError(
            f"In {self.source}, {self.describe(index)} may {role}, and not be a measurement. "
            f"If so, add {option}. If not, add --ignore-column none."
        )

    def _bad_cell(self, row: int, index: int) -> DataError:
        column = self.columns[index]
        cell, at = column.cells[row], (self.lines[row], column.number)
        line, number = at[::-1] if self.transposed else at
        where = f"Line {line}, column {number} of {self.source}"
        if not cell:
            at_top = ", or add --header if it is one" if not (row or self.top.header_line) else ""
            return DataError(f"{where} is empty. Fill it in, or remove the line{at_top}.")
        if _FRACTION.match(cell):
            return DataError(
                f"{where} is {cell!r}, and that column may hold dates or codes. If it holds "
                f"fractions, add --ignore-column none. If not, add --ignore-column {index + 1} "
                f"or --label-column {index + 1}."
            )
        if np.isnan(column.values).all():
            remedy = (
                f"Add --ignore-column {index + 1} or, if it is the class, "
                f"--label-column {index + 1}"
            )
        elif row == 0 and not self.top.header_line:
            remedy = "Correct it or, if the line is a header, add --header"
        else:
            remedy = "Correct it, or put # before a line that is not data"
        return DataError(f"{where} is {cell[:40]!r}, not a number. {remedy}.")


def read_table(
    path: str | PathLike[str],
    options: TableOptions,
    *,
    transpose: bool = False,
    if_unclear: bool | None = None,
    check_shape: ShapeCheck | None = None,
) -> Table:
    cells = read_cells(Path(path).expanduser(), options.encoding, options.decimal, check_shape)
    return table_of(cells, options, transpose=transpose, if_unclear=if_unclear)


def table_of(
    cells: Cells, options: TableOptions, *, transpose: bool = False, if_unclear: bool | None = None
) -> Table:
    """`if_unclear` says whether a row that may be a header is one. By default, it is asked."""
    top = find_top(cells, options.header, if_unclear) if cells.rows else Top([], None, [])
    lines = list(cells.rows)[len(top.titles) + bool(top.header_line) :]
    if not lines:
        raise DataError(
            f"{cells.source} has no row of plain numbers. Put a sample on each line, "
            "without units or %."
        )
    whole = zip_longest(top.header, *(cells.rows[line] for line in lines), fillvalue="")
    # A column with neither a heading nor a value is only a stray separator.
    by_number = {number: column for number, column in enumerate(whole, 1) if any(column)}
    if transpose:
        corner, *names = next(iter(by_number.values()))
        has_names = len(by_number) > 1 and (
            not any(map(is_number, names)) or bool(top.header and not corner)
        )
        rows = [column[1:] for column in by_number.values()]
        turned = zip(*([] if has_names else [[""] * len(lines)]), *rows, strict=True)
        by_number, lines = dict(zip(lines, turned, strict=True)), list(by_number)[has_names:]

    bodies = [column[1:] for column in by_number.values()]
    mark = options.decimal or find_decimal_mark(bodies, cells.separator, cells.source)
    ignored = [name for name in options.ignore_column if name.lower() != "none"]
    keeps_all = len(ignored) < len(options.ignore_column)
    columns = []
    for (number, column), body in zip(by_number.items(), bodies, strict=True):
        are_codes = not keeps_all and roles.are_codes(body)
        values = np.full(len(body), np.nan) if are_codes else to_floats(body, mark)
        columns.append(roles.Column(number, column[0], body, values))
    table = Table(cells, top, columns, lines, mark, {}, keeps_all, transpose)
    _check_samples(table, options)
    indices = [table.find_column(name, "--ignore-column") for name in ignored]
    return table._replace(left_out=dict.fromkeys(indices, ""))


def _check_samples(table: Table, options: TableOptions) -> None:
    """Refuse rows that read as numbers, but may not be the samples that they seem."""
    for column in [] if table.keeps_all else table.columns:
        if (row := roles.summary_row(column)) is not None:
            raise DataError(
                f"{'Column' if table.transposed else 'Line'} {table.lines[row]} of {table.source}, "
                f"{column.cells[row]!r}, sums up the others and is not a sample. Remove every such "
                "row. If it is a sample, add --ignore-column none."
            )
    cells, top = table.cells, table.top
    has_one_heading = top.titles and not top.header_line and len(cells.rows[top.titles[-1]]) == 1
    if has_one_heading and cells.separator == "," and not options.decimal:
        lines = [",".join(cells.rows[line]) for line in list(cells.rows)[len(top.titles) :]]
        if all(re.fullmatch(r"[+-]?\d+,\d+", line) for line in lines):
            raise DataError(
                f"Under the one heading of {table.source}, {lines[0]} may be one number or two. "
                "Say which, with --decimal comma or --decimal point."
            )


def load_table(
    path: str | PathLike[str],
    *,
    transpose: bool = False,
    decimal: str | None = None,
    header: bool | None = None,
    ignore_column: str | int | Sequence[str | int] = (),
    encoding: str | None = None,
) -> Floats:
    """Return a table's numbers as (n_samples, n_features). `decimal` is "." or ","."""
    options = TableOptions.of(header, ignore_column, encoding, decimal)
    table = read_table(path, options, transpose=transpose).without_row_names()
    return table.numbers(table.data_columns)
