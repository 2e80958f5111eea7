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
    doubtful_titles: list[int]  # the lines above the data that hold numbers too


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
    if header:
        header += [""] * (len(columns) - len(header))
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
        [
            line
            for line, row in zip(lines, rows[:n_above], strict=False)
            if any(map(looks_numeric, row))
        ],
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

    def is_words(place: int) -> bool:
        cells = filter(None, rows[place])
        return not counts[place][1] and not all(map(_NEARLY_NUMBER.fullmatch, cells))

    def is_header(place: int) -> bool:
        fits = counts[place][0] in (width - 1, width, len(rows[first_usual]))
        is_units = all(map(_UNIT.fullmatch, rows[place]))
        return is_words(place) and len(rows[place]) >= width and fits and not is_units

    def is_title(place: int) -> bool:
        """A row with numbers in it may be a slip in the data, and must differ from it plainly."""
        n_cells, n_numeric = counts[place]
        has_more_words = n_cells - n_numeric > width - n_numbers
        opens_with_a_word = not _NUMBER.match(rows[place][0])
        return n_numeric > 0 and has_more_words and n_cells != width and opens_with_a_word

    headers = list(filter(is_header, range(first_usual)))
    titles_end = headers[-1] if headers else first_usual
    above = [p for p in range(first_usual) if is_words(p) or (p < titles_end and is_title(p))]
    return above[-1] + 1 if above else 0, list(rows[headers[-1]]) if headers else []
