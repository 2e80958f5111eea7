"""Reads faces from a table that has a row of pixels, and a label, for each image."""

import math
import re
from dataclasses import replace

import numpy as np

from eigenfaces.datasets.advice import shapes_for
from eigenfaces.datasets.cells import FEWEST_PIXELS, Cells, is_list_of_pixels
from eigenfaces.datasets.columns import CLASS_HEADING
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.matrices import Labelling, faces_from_array
from eigenfaces.datasets.request import Request
from eigenfaces.datasets.tables import Table, table_of
from eigenfaces.errors import DataError, NoLabelsError


def read_pixel_rows(cells: Cells, request: Request) -> FaceSet:
    cells = _with_a_cell_for_each_pixel(cells)
    if max(map(len, cells.rows.values()), default=0) < FEWEST_PIXELS and not request.vectors:
        raise DataError(
            f"{cells.source} is not a list of images, nor rows of pixels. Write each line like "
            "s1/1.pgm;Alice, or name a folder, ZIP, .mat or .npz. "
            "For feature vectors, add --shape none."
        )
    table = table_of(cells, request.table)
    if request.vectors and request.shape:  # A model says how long they are, and needs no labels.
        numeric = [at for at in table.data_columns if not table.columns[at].is_text]
        length = math.prod(request.shape)
        if len(numeric) == length or len(numeric) * len(table.lines) == length:
            rows = table.numbers(numeric).reshape(-1, length)
            return faces_from_array(rows, None, request, cells.source, "table")
    label = request.label_column and table.find_column(request.label_column, "--label-column")
    table = table.without_row_names(label if isinstance(label, int) else None)
    index = label if isinstance(label, int) else _label_index(table, request)

    labelling = None if index is None else Labelling(table.labels(index), table.describe(index))
    pixels = table.numbers([at for at in table.data_columns if at != index])
    faces = faces_from_array(pixels, labelling, request, cells.source, "table")
    return replace(faces, reading=faces.reading._replace(notes=tuple(table.remarks)))


def _with_a_cell_for_each_pixel(cells: Cells) -> Cells:
    last = next(reversed(cells.rows.values()), [])
    at = next((at for at, cell in enumerate(last) if is_list_of_pixels(cell)), None)
    if at is None:
        return cells

    def spread(cell: str) -> list[str]:
        return cell.split() if is_list_of_pixels(cell) else [cell] * len(last[at].split())

    rows = {
        number: row[:at] + spread(row[at]) + row[at + 1 :] if row[at:] else row
        for number, row in cells.rows.items()
    }
    return cells._replace(rows=rows)


def _label_index(table: Table, request: Request) -> int | None:
    """The labels are headed as such, or are text, or are what is left over beside the pixels."""
    indices = table.data_columns
    columns = table.columns
    headed = [at for at in indices if re.fullmatch(f"{CLASS_HEADING}|name|y", columns[at].heading)]
    found = headed or [at for at in (indices[0], indices[-1]) if columns[at].is_text]
    whole = [at for at in indices if columns[at].is_whole and columns[at].values.any()]
    if not found and len(indices) > 2 and whole in (indices[:1], indices[-1:]):  # among fractions
        found = whole
    n_pixels = math.prod(request.shape) if request.shape else math.isqrt(len(indices)) ** 2
    if not found and (len(indices) == n_pixels or request.vectors) and request.per_person:
        return None
    is_unstated = not (request.shape or request.per_person) and len(indices) != n_pixels
    if not (found or request.vectors) and (
        len(indices) == n_pixels + 1 or (is_unstated and shapes_for(len(indices) - 1))
    ):
        # A pixel at either end is like its neighbour, and the label is not.
        ends = {indices[0]: indices[1], indices[-1]: indices[-2]}
        gaps = {
            at: np.abs(columns[at].values - columns[next_to].values).mean()
            for at, next_to in ends.items()
        }
        found = [
            at
            for at in ends
            if columns[at].is_whole
            and gaps[at] > 2 * min(gaps.values())
            and len(set(columns[at].cells)) > 1
        ]
    if len(found) == 1:
        return found[0]
    if request.per_person and not found and len(indices) != n_pixels + 1:
        return None
    raise NoLabelsError(
        f"Cannot tell which column of {table.source} says who is who. Name it with --label-column, "
        "as 1, last or its heading. If there is none, use --per-person."
    )
