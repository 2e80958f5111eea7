"""Reads a table of numbers as people save it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats
from eigenfaces.datasets.cells import Cells, looks_numeric, split_cells
from eigenfaces.datasets.encoding import decode_text
from eigenfaces.datasets.limits import MAX_TABLE_BYTES, check_limit
from eigenfaces.datasets.names import folded, plain_label
from eigenfaces.errors import DataError, first_few, unreadable

_INDEX_HEADINGS = {"", "#", "id", "no", "no.", "index", "序号", "编号"}


class Table(NamedTuple):
    source: str
    cells: Cells
    decimal: str | None = None  # the mark, if the user said which
    transposed: bool = False

    @property
    def width(self) -> int:
        return len(self.cells.rows[0])

    @property
    def data_columns(self) -> list[int]:
        """The places of all columns but a first one that is headed as, and is, a row count."""
        header = self.cells.header
        if self.width == 1 or not header or folded(header[0]) not in _INDEX_HEADINGS:
            return list(range(self.width))
        counts = [row[0] for row in self.cells.rows]
        numbers = [str(number) for number in range(len(counts) + 1)]
        first = 1 if counts in (numbers[:-1], numbers[1:]) else 0
        return list(range(first, self.width))

    def name(self, place: int) -> str:
        return (self.cells.header[place] if self.cells.header else "") or f"x{place + 1}"

    def find_column(self, wanted: str, option: str) -> int:
        """Return the place of the column with that heading or number, or of the `last`."""
        headings = [folded(heading) for heading in self.cells.header]
        if headings.count(folded(wanted)) == 1:
            return headings.index(folded(wanted))
        if wanted.lower() in ("last", "-1"):
            return self.width - 1
        if wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        names = f", or one of {first_few(self.cells.header, 6)}" if headings else ""
        raise DataError(
            f"{self.source} has no column {wanted!r}. "
            f"Give {option} a number from 1 to {self.width}{names}."
        )

    def labels(self, place: int) -> list[str]:
        for row, cells in enumerate(self.cells.rows):
            if not cells[place]:
                raise self._bad_cell(row, place)
        return [plain_label(row[place]) for row in self.cells.rows]

    def numbers(self, places: Sequence[int] | None = None) -> Floats:
        """Return those columns as a matrix, or name the first cell that is no number."""
        places = self.data_columns if places is None else places
        if not places:
            raise DataError(f"{self.source} has no column of numbers left. Check the file.")
        cells = [row[place] for row in self.cells.rows for place in places]
        if " " in (joined := "".join(cells)):
            cells = [
                re.sub(r"^[+-]?\d{1,3}( \d{3})+\b", lambda m: m[0].replace(" ", ""), c)
                for c in cells
            ]
        if "," in joined:
            mark = self.decimal_mark(cells)
            cells = [_with_point(cell, mark) for cell in cells]
        with suppress(ValueError):
            values = np.array(cells, np.float64)
            if np.isfinite(values).all():
                return values.reshape(-1, len(places))
        row, column = divmod(
            next(at for at, cell in enumerate(cells) if not _is_finite(cell)), len(places)
        )
        raise self._bad_cell(row, places[column])

    def decimal_mark(self, cells: Sequence[str]) -> str:
        """Tell 1,5 from 1,500 by the other cells, or ask."""
        with_comma = [cell for cell in cells if "," in cell and looks_numeric(cell)]
        if self.decimal or not with_comma:
            return self.decimal or "."
        if not all(re.fullmatch(_grouped(","), cell) for cell in with_comma):
            return ","
        if any("." in cell or cell.count(",") > 1 for cell in cells):
            return "."
        raise DataError(
            f"In {self.source}, {with_comma[0]} may have a decimal comma or be thousands. "
            "Say which with --decimal comma or --decimal point."
        )

    def _bad_cell(self, row: int, place: int) -> DataError:
        cell = self.cells.rows[row][place]
        at = (place, row) if self.transposed else (row, place)
        where = (
            f"Line {self.cells.lines[at[0]]}, column {self.cells.columns[at[1]]} of {self.source}"
        )
        if not cell:
            return DataError(f"{where} is empty. Fill it in, or remove the line.")
        if not any(looks_numeric(cells[place]) for cells in self.cells.rows):
            remedy = f"Remove that column or, if it is the class, add --label-column {place + 1}"
        else:
            remedy = "Mend it, or put # before a line that is not data"
        return DataError(f"{where} is {cell[:40]!r}, not a number. {remedy}.")


def read_table(
    path: str | PathLike[str], *, transpose: bool = False, decimal: str | None = None
) -> Table:
    """Read a text table. `decimal` is "." or ",", for where the file leaves it unclear."""
    path = Path(path).expanduser()
    complaint = f"{path} is not a text table of numbers. Save it as CSV, a sample on each line."
    try:
        check_limit(path, path.stat().st_size, MAX_TABLE_BYTES, "bytes for a table", "Use a part")
        text = decode_text(path.read_bytes(), complaint)
    except OSError as error:
        raise DataError(unreadable(path, error)) from error
    cells = split_cells(text)
    if not cells.rows or "\0" in text:
        raise DataError(complaint)
    if transpose:
        header, *rows = map(list, zip(*cells.rows, strict=True))
        if any(map(looks_numeric, header)) or not rows:
            header, rows = [], [header, *rows]
        else:
            cells = cells._replace(columns=cells.columns[1:])
        cells = cells._replace(rows=rows, header=header)
    return Table(str(path), cells, decimal, transpose)


def load_table(
    path: str | PathLike[str], *, transpose: bool = False, decimal: str | None = None
) -> Floats:
    """Return a text table's numbers as (n_samples, n_features)."""
    return read_table(path, transpose=transpose, decimal=decimal).numbers()


def _grouped(thousands: str) -> str:
    decimal = re.escape("." if thousands == "," else ",")
    return rf"[+-]?[1-9]\d{{0,2}}({re.escape(thousands)}\d{{3}})+({decimal}\d+)?"


def _with_point(cell: str, mark: str) -> str:
    thousands = "," if mark == "." else "."
    if thousands in cell and re.fullmatch(_grouped(thousands), cell):
        cell = cell.replace(thousands, "")
    return cell.replace(mark, ".")


def _is_finite(cell: str) -> bool:
    with suppress(ValueError):
        return bool(np.isfinite(float(cell)))
    return False
