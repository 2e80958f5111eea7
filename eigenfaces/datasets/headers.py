"""Tells a table's titles and its header from its data."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from eigenfaces.datasets.cells import SPREADSHEET_ERROR, Cells, is_number
from eigenfaces.datasets.columns import are_codes
from eigenfaces.datasets.numerals import to_floats
from eigenfaces.errors import DataError

# Neither a number nor a heading: a row of these is data to be complained about.
_NEARLY_NUMBER = re.compile(
    rf"(?i)nan|n/?a|[+-]?inf|[+-]?[\d.]+(/\d+| ?[a-z%]{{1,2}})|{SPREADSHEET_ERROR}"
)
_TITLE = re.compile(r"(?i)(table|class|data|exercise|example|problem|表|类别?)\W*[\d.]+\W*")
_UNIT = re.compile(r"|-+|[(\[].*[)\]]|[cmk]m|kg")
_ROWS_TO_JUDGE, _CELLS_TO_JUDGE = 200, 50_000
_FEWEST_ROWS = 5  # Fewer say nothing about what is usual in a column.


class Top(NamedTuple):
    """What stands above the data, by the numbers of its lines."""

    titles: list[int]
    header_line: int | None
    header: list[str]


def find_top(cells: Cells, has_header: bool | None, if_unclear: bool | None = None) -> Top:
    """`has_header` is what the user said. With no `if_unclear` either, a doubt is an error."""
    numbers = list(cells.rows)[:_ROWS_TO_JUDGE]
    longest = max(len(cells.rows[number]) for number in numbers)
    rows = [cells.rows[number] for number in numbers[: max(12, _CELLS_TO_JUDGE // longest)]]
    # A table need not start in the first column.
    margin = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows)
    rows = [row[margin:] for row in rows]
    n_above, index = _words_above(rows, cells.separator)
    if n_above == len(cells.rows):
        return Top(numbers, None, [])

    if index is None and has_header is None:
        has_header = _is_header_of_numbers(rows[n_above], rows[n_above + 1 :])
        has_header = if_unclear if has_header is None else has_header
        if has_header is None:
            raise DataError(
                f"Line {numbers[n_above]} of {cells.source} may be a header of numbers, or data. "
                "Say which with --header or --no-header."
            )
    if has_header is False and index is not None:
        return Top(numbers[:index], None, [])
    if has_header and index is None:
        # A row of words that fits no header's form is still the one that the user means.
        is_there = n_above and len(rows[n_above - 1]) >= max(2, len(rows[n_above]))
        index, n_above = (n_above - 1, n_above) if is_there else (n_above, n_above + 1)
    titles = [number for at, number in enumerate(numbers[:n_above]) if at != index]
    if index is None:
        return Top(titles, None, [])
    is_short = len(rows[index]) < _width(rows[-1])
    return Top(titles, numbers[index], [""] * (margin + is_short) + rows[index])


def _roughly(cell: str) -> float:
    """Return a number's value, taking its last mark for the decimal one."""
    if "/" in cell:
        return float(to_floats([cell], ".")[0])
    return float(re.sub(r"[.,](?=.*[.,])|[^\d.,eE+-]", "", cell).replace(",", "."))


def _width(row: list[str]) -> int:
    return max((index for index, cell in enumerate(row, 1) if cell), default=0)


def _are_alike(one: str, other: str) -> bool:
    """Whether two cells differ only in their digits."""
    forms = {re.sub(r"\d+", "0", cell) for cell in (one, other)}
    return len(forms) == 1 and one[:1].isdigit()


def _words_above(rows: list[list[str]], separator: str) -> tuple[int, int | None]:
    """Return how many rows stand above the first of numbers, and which of them is the header."""
    is_caption = [
        index < 3 and separator == " " and bool(_TITLE.fullmatch(" ".join(row)))
        for index, row in enumerate(rows)
    ]
    counts = [
        (sum(map(bool, row)), 0 if is_caption[index] else sum(map(is_number, row)))
        for index, row in enumerate(rows)
    ]
    usual = Counter(count for count in reversed(counts) if count[1]).most_common(1)
    if not usual:
        return len(rows) - (len(rows) == _ROWS_TO_JUDGE), None
    [((width, n_numbers), _)] = usual
    first_usual = counts.index((width, n_numbers))
    names = [row[0] for row in rows[first_usual:]]

    def is_words(index: int) -> bool:
        """A time stamp with no value beside it has the form of those below, and is data."""
        pairs = zip_longest(rows[index], rows[first_usual], fillvalue="")
        return not counts[index][1] and any(
            cell and not _NEARLY_NUMBER.fullmatch(cell) and not _are_alike(cell, below)
            for cell, below in pairs
        )

    def is_header(index: int) -> bool:
        row = rows[index]
        fits = len(row) >= width and counts[index][0] in (width - 1, width, len(rows[first_usual]))
        # R gives no heading to the names of its rows.
        is_counted = len(names) >= _FEWEST_ROWS and names == [str(n + 1) for n in range(len(names))]
        has_names = is_counted or (len(set(names)) == len(names) and not any(map(is_number, names)))
        fits = fits or (has_names and len(row) == counts[index][0] == width - 1 > 1)
        is_units = all(map(_UNIT.fullmatch, row))
        return fits and is_words(index) and not (is_units or is_caption[index])

    def is_title(index: int) -> bool:
        """A row with numbers in it may be a slip in the data, and must differ from it plainly."""
        n_cells, n_numeric = counts[index]
        has_more_words = n_cells - n_numeric > width - n_numbers
        opens_with_a_word = not re.match(r"[+-]?[.,]?\d", rows[index][0])
        opens_with_a_word &= bool(rows[index][0]) or n_numeric <= n_numbers / 2
        return n_numeric > 0 and has_more_words and n_cells != width and opens_with_a_word

    headers = list(filter(is_header, range(first_usual)))
    titles_end = headers[-1] if headers else first_usual
    above = [p for p in range(first_usual) if is_words(p) or (p < titles_end and is_title(p))]
    return above[-1] + 1 if above else 0, headers[-1] if headers else None


def _is_header_of_numbers(first: list[str], below: list[list[str]]) -> bool | None:
    """Judge a first row like 0,1,2 or 2019,2020,2021. Return None if it may be either."""
    if not all(first[1 : _width(below[-1]) if below else 1]):  # Only a header's corner is empty.
        return False
    below = [row for row in below if len(row) >= _width(first)]
    numeric = [at for at in range(_width(first)) if below and all(is_number(r[at]) for r in below)]
    indices = [at for at in numeric if is_number(first[at])]
    if not indices:
        return False
    values = np.array([[_roughly(row[at]) for at in indices] for row in [first, *below]])
    names = [row[0] for row in below]
    has_names = any(names) and not any(map(is_number, names))
    is_whole = all(first[at].isdigit() for at in indices)
    if has_names and not first[0] and not re.match(r"\d+[-/:]", names[0]):
        return True  # It is the empty corner above the names of the rows, which are no times.
    if are_codes([first[at] for at in indices]) and "/" not in "".join(map("".join, below)):
        return has_names or None  # They may be dates.
    top, rest = values[0], values[1:]
    steps = np.diff(values, axis=1)
    rises = bool((steps[0] > 0).all())
    counts_from_0 = rises and top[0] == 0 and top[-1] == len(top) - 1
    has_enough = len(rest) >= _FEWEST_ROWS
    is_even = np.asarray(np.isclose(steps, steps[:, :1]).all(axis=1))
    decimals = np.mean([not row[at].lstrip("+-").isdigit() for row in below for at in indices])
    distances = np.maximum(top - rest.max(axis=0), rest.min(axis=0) - top) - np.ptp(rest, axis=0)

    is_long_enough = len(top) >= (3 if counts_from_0 or top[0] > 1000 else 5)
    signs = [
        rises and is_whole and decimals > 0.8 and (has_enough or counts_from_0),
        has_enough and (distances > 0).all(),  # It is far outside the range of every column.
        rises and is_long_enough and is_even[0] and not is_even[1:].any(),
        counts_from_0 and len(top) >= 8,
        rises and is_whole and has_enough and len(top) > 1 and has_names and first[0] not in names,
    ]
    n_signs = sum(map(bool, signs))
    # A word or a gap above a column of numbers would otherwise be a slip in the data.
    if len(indices) < len(numeric) or not first[0]:
        return counts_from_0 or (n_signs > 0 and len(top) > 1)
    if n_signs > 1 and len(top) > 2:
        return True
    return None if n_signs else False
