"""Contact sheets: grey images in a grid, each with a caption."""

import math
from collections.abc import Sequence
from typing import BinaryIO

from PIL import Image, ImageDraw, ImageFont

from eigenfaces.arrays import Pixels

Tile = tuple[Pixels, str]

_TILE_SIDE = 112
_GAP = 8
_FONT_SIZE = 13


def contact_sheet(tiles: Sequence[Tile]) -> Image.Image:
    """Lay out images of one size in rows, about twice as wide as high."""
    font = ImageFont.load_default(_FONT_SIZE)
    height, width = tiles[0][0].shape
    scale = _TILE_SIDE / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    cell_width = max(size[0], *(math.ceil(font.getlength(text)) for _, text in tiles)) + _GAP
    cell_height = size[1] + _FONT_SIZE + 2 * _GAP
    n_rows = max(1, round(math.sqrt(len(tiles) / 2)))
    n_columns = math.ceil(len(tiles) / n_rows)

    sheet = Image.new("L", (n_columns * cell_width + _GAP, n_rows * cell_height + _GAP), "white")
    draw = ImageDraw.Draw(sheet)
    for place, (pixels, caption) in enumerate(tiles):
        row, column = divmod(place, n_columns)
        middle, top = column * cell_width + (cell_width + _GAP) // 2, row * cell_height + _GAP
        sheet.paste(Image.fromarray(pixels).resize(size), (middle - size[0] // 2, top))
        draw.text((middle, top + size[1] + 2), caption, "black", font, anchor="ma")
    return sheet


def write_png(picture: Pixels | Image.Image, file: BinaryIO) -> None:
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(file, "PNG")
