"""Lays out text for a terminal."""

from collections.abc import Mapping, Sequence


def facts(values: Mapping[str, str]) -> list[str]:
    """One `Name: value` to a line, the values under one another."""
    width = max(map(len, values)) + 2
    return [f"{name + ':':{width}}{value}" for name, value in values.items()]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns aligned on the right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return [
        "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in (header, *rows)
    ]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
