"""Splits a text table into cells, finding its separator and passing over its title and header."""

import csv
import re
import unicodedata
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

_SEPARATORS = ("\t", ";", ",", " ")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d+)*\.?|[.,]\d+)([eE][+-]?\d+)?")
# But not a spreadsheet's #N/A, #DIV/0! or ####, which stand where a number should.
_COMMENT = re.compile(r"\s*(?!#N/A|#[A-Z/0]+[!?]|#+[\t;,]|#{2,} +[-.\d])[#%]")
# Neither a number nor a heading: a row of these is data to be complained about.
_NEARLY_NUMBER = re.compile(r"(?i)nan|n/?a|[+-]?inf|[+-]?[\d.]+(/\d+| ?[a-z%]{1,2})")
_TITLE = re.compile(r"(?i)(table|class|data|exercise|example|problem|表|类别?)\W*[\d.]+\W*")
_UNIT = re.compile(r"|-+|[(\[].*[)\]]|[cmk]m|kg")
_LINES_TO_JUDGE = 200


class Cells(NamedTuple):
    rows: list[list[str]]  # all of one length; a missing cell is ""
    lines: list[int]  # the number in the file of each row,
    columns: list[int]  # and of each column
    header: list[str]  # empty if there is none
    above: list[str]  # the lines before the first row, as they were
    separator: str


def split_cells(text: str) -> Cells:
    raw_lines = text.splitlines()
    # NFKC turns the full-width digits and punctuation of a Chinese keyboard into ASCII.
    plain = (unicodedata.normalize("NFKC", line).replace("\u2212", "-") for line in raw_lines)
    lines = {
        number: _without_brackets(line)
        for number, line in enumerate(plain, 1)
        if line.strip(" \t;,\"'[]")
        and not (_COMMENT.match(line) or (number <= 3 and " " in line and _TITLE.fullmatch(line)))
    }
    if not any(";" in line.rstrip().rstrip(";") for line in lines.values()):  # MATLAB's row ends
        lines = {number: line.rstrip("; ") for number, line in lines.items()}
    sample = list(lines.values())[-_LINES_TO_JUDGE:]
    separator = max(_SEPARATORS, key=lambda mark: _fit([_split(line, mark) for line in sample]))
    rows = [_split(line, separator) for line in lines.values()]

    n_above, header = _heading(rows)
    numbers = list(lines)[n_above:]
    columns = list(zip_longest(*rows[n_above:], fillvalue=""))
    header += [""] * (len(columns) - len(header)) * bool(header)
    # A column with neither a heading nor a value is only a stray separator.
    kept = [
        place
        for place, column in enumerate(columns)
        if any(column) or any(header[place : place + 1])
    ]
    return Cells(
        [list(row) for row in zip(*(columns[place] for place in kept), strict=True)],
        numbers,
        [place + 1 for place in kept],
        [header[place] for place in kept] if header else [],
        raw_lines[: numbers[0] - 1] if numbers else [],
        separator,
    )


def looks_numeric(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _without_brackets(line: str) -> str:
    """A textbook writes a point as (1, 2)."""
    bracketed = re.fullmatch(r"\s*[(\[]+([^()\[\]]*)[)\]]+[,;]?\s*", line)
    return bracketed[1] if bracketed else line


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    if '"' not in line or len(line) > csv.field_size_limit() or "\0" in line:
        return [cell.strip() for cell in line.split(separator)]
    return [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def _fit(rows: list[list[str]]) -> float:
    """Score a separator: the right one leaves many numbers, little else, and even rows."""
    with_numbers = [row for row in rows if any(map(looks_numeric, row))]
    n_numbers = sum(sum(map(looks_numeric, row)) for row in with_numbers)
    n_glued = sum(bool(re.search(r"[\d.][\s;]+[-+.\d]", cell)) for row in rows for cell in row)
    n_layouts = len(
        {tuple(place for place, cell in enumerate(row) if cell) for row in with_numbers}
    )
    return n_numbers - 3 * n_glued - (n_layouts > 2) / 2


def _heading(rows: list[list[str]]) -> tuple[int, list[str]]:
    """Return how many rows stand above the data, and the header if it is among them."""
    counts = [(sum(map(bool, row)), sum(map(looks_numeric, row))) for row in rows[:_LINES_TO_JUDGE]]
    usual = Counter(count for count in reversed(counts) if count[1]).most_common(1)
    if not usual:
        return len(rows), []
    [((width, n_numbers), _)] = usual
    first_usual = counts.index((width, n_numbers))
    # A row with numbers in it may be a slip in the data. It is a title only if it has more words
    # than a row of data, another number of cells, and no number in front.
    above = [
        place
        for place, (n_cells, n_numeric) in enumerate(counts[:first_usual])
        if (not n_numeric and not all(map(_NEARLY_NUMBER.fullmatch, filter(None, rows[place]))))
        or (
            n_numeric
            and n_cells - n_numeric > width - n_numbers
            and n_cells != width
            and not looks_numeric(rows[place][0])
        )
    ]
    n_above = above[-1] + 1 if above else 0
    fitting = [
        rows[place]
        for place in above
        if len(rows[place]) >= width
        and counts[place][0] in (width - 1, width, len(rows[first_usual]))
        and not counts[place][1]
    ]
    fitting = [row for row in fitting if not all(map(_UNIT.fullmatch, row))]
    return n_above, list(fitting[-1]) if fitting else []
