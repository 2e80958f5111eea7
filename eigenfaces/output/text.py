"""Lays out text for a terminal."""

import unicodedata
from collections.abc import Container, Mapping, Sequence

_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def facts(values: Mapping[str, str]) -> list[str]:
    """One `Name: value` to a line, the values under one another."""
    width = max(map(len, values)) + 2
    return [f"{name + ':':{width}}{value}" for name, value in values.items()]


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], words: Container[str] = ()
) -> list[str]:
    """Columns aligned on the right, but for those whose headings are among `words`."""
    columns = []
    for column in zip(header, *rows, strict=True):
        width = max(map(_width, column))
        pads = [(cell, " " * (width - _width(cell))) for cell in column]
        columns.append([cell + pad if column[0] in words else pad + cell for cell, pad in pads])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def printable(text: str) -> str:
    """Spell out the control characters in a name, which a terminal would obey."""
    return text.translate(_ESCAPES)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
