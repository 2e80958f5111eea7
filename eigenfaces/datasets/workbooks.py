"""The sheets of a workbook, as the text that a spreadsheet shows."""

import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from eigenfaces.datasets.limits import MAX_TABLE_BYTES, MAX_TABLE_CELLS, check_limit
from eigenfaces.errors import DataError, explaining

_PLACE = rb'([A-Z]{1,3})(\d{1,9})"'
_FORMULA = rb"<f(?: [^<>]*)?(?:/>|>[^<]*</f>)"
_ERROR = rb'<c r="%b[^<>]* t="e"[^<>]*>(?:%b)?<v>([^<]*)' % (_PLACE, _FORMULA)


def visible_sheets(path: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each sheet's title and its rows, from cell A1 on."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    damaged = f"{path} is cut off or damaged, or needs a password. Save it again as .xlsx or CSV."
    with explaining(lambda _: damaged), path.open("rb") as file:
        package = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        parts = _sheet_parts(path, package) if package else {}
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        has_merges = bool(parts or not package)  # calamine does not give those of an .ods.
        opening: dict[str, Any] = {"load_merged_cells": has_merges}
        reading: dict[str, Any] = {"preserve_errors": True}
        if sys.version_info < (3, 11):  # Its last calamine has neither option.
            opening = reading = {}

        for each in book.sheets_metadata:
            if (each.typ, each.visible) != (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                continue
            sheet = book.get_sheet_by_name(each.name, **opening)
            check_limit(path, sheet.height * sheet.width, MAX_TABLE_CELLS, "cells", "Use a part")
            rows = [list(map(_as_text, row)) for row in sheet.to_python(False, **reading)]
            # A merged cell holds for each of its rows. Across columns, it is only a title.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            if package and parts:
                xml = package.read(parts[each.name])
                _check_calculated(path, xml, package.read("xl/workbook.xml"))
                for column, line, error in re.findall(_ERROR, xml) if b't="e"' in xml else ():
                    rows[int(line) - 1][_column_number(column) - 1] = error.decode()
            some = f" of {len(book.sheet_names)}" if len(book.sheet_names) > 1 else ""
            yield f"the sheet {each.name!r}{some}", rows


def _as_text(cell: object) -> str:
    cell = getattr(cell, "value", cell)  # of an error
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _sheet_parts(path: Path, package: zipfile.ZipFile) -> dict[str, str]:
    """Return where an .xlsx keeps each sheet, having checked that none is too large to open."""
    n_bytes = sum(member.file_size for member in package.infolist())
    check_limit(path, n_bytes, 5 * MAX_TABLE_BYTES, "bytes unpacked", "Use a part")
    if "xl/workbook.xml" not in package.namelist():
        return {}
    book, links = (
        ElementTree.fromstring(package.read(f"xl/{name}"))
        for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): re.sub("^/?(xl/)?", "xl/", link.get("Target", "")) for link in links}
    parts = {
        sheet.get("name", ""): targets[value]
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value
    }
    for part in parts.values():
        # A sheet is read with every empty cell up to its farthest value. The size that it states
        # includes cells that are only formatted.
        with package.open(part) as sheet:
            start = sheet.read(4096)
            if _area(rb'<dimension ref="\w+:' + _PLACE, start) > MAX_TABLE_CELLS:
                n_cells = _area(rb'<c r="' + _PLACE + rb"[^<>/]*><[vfi]", start + sheet.read())
                remedy = "Copy the table alone into a new workbook"
                check_limit(path, n_cells, MAX_TABLE_CELLS, "cells", remedy)
    return parts


def _check_calculated(path: Path, sheet: bytes, book: bytes) -> None:
    """A program that writes formulas gives them no value, or 0 and a flag to calculate them."""
    zero = rb"|<v>0</v>" if re.search(rb'fullCalcOnLoad="(1|true)"', book) else b""
    pattern = rb'<c r="%b(?![^<>]* t="str")[^<>]*>%b(<v ?/>|<v></v>%b)?</c>'
    if b"<f" in sheet and (cell := re.search(pattern % (_PLACE, _FORMULA, zero), sheet)):
        raise DataError(
            f"The formula in {(cell[1] + cell[2]).decode()} of {path} was never calculated. "
            "Open the file in a spreadsheet program, and save it again."
        )


def _area(pattern: bytes, text: bytes) -> int:
    width = height = 0
    for cell in re.finditer(pattern, text):
        width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
    return width * height


def _column_number(letters: bytes) -> int:
    return sum(int(26**at) * (letter - 64) for at, letter in enumerate(letters[::-1]))
