"""Reads an OpenCV-style list, with `path;label` on each line."""

import csv
import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from eigenfaces.datasets.encoding import decode_text
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.image_sets import read_image_set
from eigenfaces.datasets.labels import check_not_sides
from eigenfaces.datasets.limits import MAX_FILES, MAX_LIST_BYTES, check_limit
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

_SEPARATORS = ";\t,；，|"
_SUFFIX = r"\.[^\W\d]\w*"
_LONGEST_LINE = 4096
_LABEL_HEADINGS = {"label", "person", "subject", "class", "name", "标签", "类别", "姓名"}
_FORM = "Write each line like s1/1.pgm;Alice"


class Entry(NamedTuple):
    line: int
    path: str
    label: str


def read_list(path: Path, request: Request) -> FaceSet:
    check_limit(path, path.stat().st_size, MAX_LIST_BYTES, "bytes for a list", "Shorten it")
    not_a_list = f"{path} is not a list of images. {_FORM}, or name a folder, ZIP, .mat or .npz."
    entries, headings = parse_list(decode_text(path.read_bytes(), not_a_list), str(path))
    if not entries:
        raise DataError(not_a_list)
    check_limit(path, len(entries), MAX_FILES, "lines", "Shorten it")

    entry_of = _find_files(entries, path, request)
    labels = one_spelling(entry.label for entry in entry_of.values())
    check_not_sides(labels, str(path))
    listed = dict(zip(entry_of, labels, strict=True)) if any(labels) else None
    faces = read_image_set(Tree(path.parent, list(entry_of), path), request, listed)
    skipped = {f"line {line}": "heading" for line in headings} | dict(faces.reading.skipped)
    return replace(faces, reading=faces.reading._replace(skipped=skipped))


def parse_list(text: str, source: str) -> tuple[list[Entry], list[int]]:
    """Return the entries, and the numbers of the title and header lines above them."""
    lines = {
        number: line.strip()
        for number, line in enumerate(text.splitlines(), 1)
        if re.search(r"\w", line) and not line.lstrip().startswith("#")
    }
    if "\0" in text or any(len(line) > _LONGEST_LINE for line in lines.values()):
        return [], []
    separator = _find_separator(list(lines.values())[:1000])

    entries: list[Entry] = []
    headings = []
    header: list[str] = []
    for number, line in lines.items():
        cells = _cells(line, separator)
        if not entries and not any(map(_is_path, cells)):
            headings.append(number)
            header = [folded(cell) for cell in (cells if separator else line.split())]
            continue
        if separator is None and set(header) & _LABEL_HEADINGS and len(header) == len(line.split()):
            cells = _cells(line.replace("\t", " "), " ")
        path = max(cells, key=lambda cell: (_is_image(cell), _is_path(cell), bool(cell)))
        others = [cell for cell in _label_cells(cells, header) if cell and cell is not path]
        if len(others) > 1:
            raise DataError(
                f"Line {number} of {source} has {len(others) + 1} fields, not 2. "
                f'{_FORM}, or head the column of people "label".'
            )
        label = plain_label("".join(others))
        entries.append(Entry(number, path.replace("\\", "/"), label))

    unlabelled = [entry.line for entry in entries if not entry.label]
    if 0 < len(unlabelled) < len(entries):
        raise DataError(f"Line {unlabelled[0]} of {source} has no label. {_FORM}.")
    return entries, headings


def _label_cells(cells: list[str], header: list[str]) -> list[str]:
    """Narrow a row down by its header: to the label's column, or else to those with a heading."""
    if len(header) != len(cells):
        return cells
    headed = [(heading, cell) for heading, cell in zip(header, cells, strict=True) if heading]
    for wanted in {"label"}, _LABEL_HEADINGS:
        if named := [cell for heading, cell in headed if heading in wanted and not _is_image(cell)]:
            return named
    return [cell for _, cell in headed] if len(headed) > 1 or not header[0] else cells


def _find_separator(lines: list[str]) -> str | None:
    """Return the mark that sets a path apart on most lines, or None if only spaces do."""
    with_path = [line for line in lines if re.search(_SUFFIX, line)]
    for mark in _SEPARATORS:
        rows = [_cells(line, mark) for line in with_path if mark in line]
        n_parted = sum(any(re.search(f"{_SUFFIX}$", cell) for cell in row) for row in rows)
        if n_parted > len(with_path) / 2:
            return mark
    return None


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        # Paths and names both hold spaces, so the path is known by its suffix.
        label_last = re.fullmatch(rf"""(.*{_SUFFIX}["']?)\s+(.+)""", line)
        label_first = re.fullmatch(r"([^\s/\\]+)\s+(\S*[/\\].*)", line)
        spaced = label_first if _is_image(line) else label_last
        cells = list(spaced.groups()) if spaced else [line]
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip().strip("\"'") for cell in cells]


def _is_image(cell: str) -> bool:
    return suffix_of(cell.strip("\"'")) in IMAGE_SUFFIXES


def _is_path(cell: str) -> bool:
    """Whether a cell ends like a file's name, or is a path without spaces."""
    return bool(re.search(rf"{_SUFFIX}$|^(?=.*[^\W\d])[^\s/\\]*[/\\]\S+$", cell))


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
