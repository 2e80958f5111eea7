"""Reads an OpenCV-style list, with `path;label` on each line."""

import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from eigenfaces.datasets.cells import SUFFIX, Cells, is_path
from eigenfaces.datasets.columns import CLASS_HEADING, find_column
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.image_sets import read_image_set
from eigenfaces.datasets.labels import check_not_sides
from eigenfaces.datasets.limits import MAX_FILES, check_limit
from eigenfaces.datasets.names import (
    IMAGE_SUFFIXES,
    folded,
    is_excluded,
    one_spelling,
    plain_label,
    suffix_of,
)
from eigenfaces.datasets.request import Request
from eigenfaces.datasets.tree import Tree, is_system_name
from eigenfaces.errors import DataError

_LABEL_HEADINGS = ("label", f"{CLASS_HEADING}|name")  # the likeliest first
_MOST_CELLS = 64
_FORM = "Write each line like s1/1.pgm;Alice"


class Entry(NamedTuple):
    line: int
    path: str
    label: str


def is_list(cells: Cells) -> bool:
    """Whether most rows name an image. Rows of pixels may too, but are far longer."""
    rows = list(cells.rows.values())[-100:]
    return (
        0 < len(rows) <= 4 * sum(len(row) < _MOST_CELLS and any(map(is_path, row)) for row in rows)
    )


def read_list(cells: Cells, request: Request) -> FaceSet:
    path = Path(cells.source)
    entries, headings = parse_list(cells, request)
    check_limit(path, len(entries), MAX_FILES, "lines", "Shorten it")

    entry_of = _find_files(entries, path, request)
    labels = one_spelling(entry.label for entry in entry_of.values())
    check_not_sides(labels, str(path))
    listed = dict(zip(entry_of, labels, strict=True)) if any(labels) else None
    faces = read_image_set(Tree(path.parent, list(entry_of), path), request, listed)
    skipped = {f"line {line}": "heading" for line in headings} | dict(faces.reading.skipped)
    return replace(faces, reading=faces.reading._replace(skipped=skipped))


def parse_list(cells: Cells, request: Request) -> tuple[list[Entry], list[int]]:
    """Return the entries, and the numbers of the title and header lines above them."""
    source = cells.source
    entries: list[Entry] = []
    headings = []
    header: list[str] = []
    for number, row in cells.rows.items():
        is_headed = len(header) == len(row) and (request.label_column or _headed_as_label(header))
        if cells.separator == " " and not is_headed:
            words, row = (
                row,
                _path_and_label(
                    Path(source).parent, cells.lines[number - 1].strip("\ufeff \t\r\n,;")
                ),
            )
        else:
            words = row = [cell.strip("'") for cell in row]
        if not entries and not any(map(is_path, row)):
            headings.append(number)
            header = [] if request.table.header is False else [folded(cell) for cell in words]
            continue
        path = max(row, key=lambda cell: (_is_image(cell), is_path(cell), bool(cell)))
        others = [row[index] for index in _label_indices(row, header, request, source)]
        others = [cell for cell in others if cell and cell is not path]
        if len(others) > 1:
            raise DataError(
                f"Line {number} of {source} has {len(others) + 1} fields, not 2. "
                f"{_FORM}, or name the column of people with --label-column."
            )
        label = plain_label("".join(others))
        entries.append(Entry(number, path.replace("\\", "/"), label))

    unlabelled = [entry.line for entry in entries if not entry.label]
    if 0 < len(unlabelled) < len(entries):
        raise DataError(f"Line {unlabelled[0]} of {source} has no label. {_FORM}.")
    return entries, headings


def _headed_as_label(header: list[str]) -> list[int]:
    by_pattern = (
        [index for index, heading in enumerate(header) if re.fullmatch(pattern, heading)]
        for pattern in _LABEL_HEADINGS
    )
    return next(filter(None, by_pattern), [])


def _label_indices(row: list[str], header: list[str], request: Request, source: str) -> list[int]:
    """Narrow a row down: to the label's column, or else to those with a heading."""
    headings = header if len(header) == len(row) else [""] * len(row)
    if request.label_column:
        return [find_column(headings, request.label_column, "--label-column", source)]
    ignored = [
        find_column(headings, name, "--ignore-column", source)
        for name in request.table.ignore_column
        if name.lower() != "none"
    ]
    indices = [index for index in range(len(row)) if index not in ignored]
    named = _headed_as_label(
        [h if at in indices and not _is_image(row[at]) else "" for at, h in enumerate(headings)]
    )
    headed = [index for index in indices if headings[index]]
    return named or (headed if len(headed) > 1 or (headed and not headings[0]) else indices)


def _path_and_label(folder: Path, line: str) -> list[str]:
    """Paths and names both hold spaces, so the path is known by its suffix."""
    if line[:1] not in "/\\" and _is_image(line) and os.path.isfile(os.path.join(folder, line)):
        return [line]
    label_last = re.fullmatch(rf"""(.*{SUFFIX}["']?)\s+(.+)""", line)
    label_first = re.fullmatch(r"([^\s/\\]+)\s+(\S*[/\\].*)", line)
    spaced = label_first if _is_image(line) else label_last
    return [cell.strip().strip("\"'") for cell in (spaced.groups() if spaced else [line])]


def _is_image(cell: str) -> bool:
    return suffix_of(cell.strip("\"'")) in IMAGE_SUFFIXES


def _find_files(entries: list[Entry], source: Path, request: Request) -> dict[str, Entry]:
    """Return the entries by their files' names, relative to the list."""
    beside = _Folder(source.parent)
    entry_of: dict[str, Entry] = {}
    dropped: dict[tuple[str, ...], Entry] = {}
    for entry in entries:
        parts = [part for part in entry.path.split("/") if part not in ("", ".")]
        # A path to a server is not tried: Windows would send it the user's credentials.
        if os.path.isabs(entry.path) and entry.path[:2] != "//" and os.path.isfile(entry.path):
            name = entry.path
        else:
            tails = ((cut, beside.find(parts[cut:])) for cut in range(len(parts)))
            cut, name = next(((cut, name) for cut, name in tails if name), (0, ""))
            if name:
                dropped.setdefault(tuple(map(folded, parts[:cut])), entry)
            elif is_excluded(entry.path, request.exclude) or any(map(is_system_name, parts[-1:])):
                name = entry.path
            else:
                raise _missing(entry, source)
        if entry_of.setdefault(name, entry) is not entry:
            raise DataError(
                f"Lines {entry_of[name].line} and {entry.line} of {source} both lead to {name}. "
                "Remove one, or put the list beside the folders that it names."
            )
    # If s1/1.pgm is there, a missing s2/1.pgm must not be found as some other 1.pgm.
    for prefix, entry in dropped.items():
        if any(
            prefix[:length] in dropped
            for length in range(1 if _is_rooted(entry) else 0, len(prefix))
        ):
            raise _missing(entry, source)
    return entry_of


def _is_rooted(entry: Entry) -> bool:
    return bool(re.match(r"/|\w:", entry.path))


def _missing(entry: Entry, source: Path) -> DataError:
    return DataError(
        f"Line {entry.line} of {source} names {entry.path}, which is not there. "
        "Put the list beside the images' folders, or remove the line."
    )


class _Folder:
    """Finds files in any letter case, as the Windows that wrote the list did."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._spellings = cache(self._list)

    def find(self, parts: list[str]) -> str:
        """Return the relative name of the file, or nothing."""
        name = ""
        for part in parts:
            spellings = self._spellings(name)
            found = part if part == ".." else spellings.get(part) or spellings.get(folded(part))
            if found is None:
                return ""
            name += f"{found}/"
        return name[:-1] if os.path.isfile(os.path.join(self._root, name[:-1])) else ""

    def _list(self, folder: str) -> dict[str, str]:
        path = self._root / folder
        names = sorted(os.listdir(path)) if path.is_dir() else []
        return {folded(name): name for name in names} | {name: name for name in names}
