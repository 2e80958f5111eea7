"""Contact sheets: strips of images, with titles and captions in any script."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from eigenfaces.arrays import Pixels
from eigenfaces.datasets.names import is_chinese
from eigenfaces.output.pictures import marked
from eigenfaces.output.text import printable

MOST_STRIPS, TILES_ACROSS = 300, 11
_GAP = 8
_FONT_SIZE = 13
_LINE = _FONT_SIZE + 6


class Tile(NamedTuple):
    pixels: Pixels
    caption: str = ""


class Strip(NamedTuple):
    tiles: Sequence[Tile]
    title: str = ""


def wrapped(tiles: Sequence[Tile], per_strip: int, title: str = "") -> list[Strip]:
    return [
        Strip(tiles[start : start + per_strip], "" if start else title)
        for start in range(0, len(tiles), per_strip)
    ]


def draw_sheet(strips: Sequence[Strip], tile_side: int = 112, across: int = 1) -> Image.Image:
    """Draw strips of images of one size, `across` of them side by side."""
    height, width, *colours = strips[0].tiles[0].pixels.shape
    scale = tile_side / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    has_captions = any(tile.caption for strip in strips for tile in strip.tiles)
    title_height = _LINE if any(strip.title for strip in strips) else 0
    tile_width = max(size[0], 7 * _FONT_SIZE) + _GAP if has_captions else size[0] + 2
    strip_width = tile_width * max(len(strip.tiles) for strip in strips)
    cell_width = max(strip_width, tile_side) + 2 * _GAP
    cell_height = title_height + size[1] + (_LINE if has_captions else 0) + _GAP

    across = min(across, len(strips))
    sheet_size = across * cell_width, math.ceil(len(strips) / across) * cell_height + _GAP
    sheet = Image.new("RGB" if colours else "L", sheet_size, "white")
    draw = ImageDraw.Draw(sheet)
    for place, strip in enumerate(strips):
        left, top = place % across * cell_width + _GAP, place // across * cell_height + _GAP
        _write(draw, strip.title, (left, top), cell_width - 2 * _GAP, "la")
        top += title_height
        for column, (pixels, caption) in enumerate(strip.tiles):
            middle = left + column * tile_width + tile_width // 2
            sheet.paste(Image.fromarray(pixels).resize(size), (middle - size[0] // 2, top))
            _write(draw, caption, (middle, top + size[1] + 2), tile_width - 2, "ma")
    return sheet


def write_image(
    picture: Pixels | Image.Image, file: BinaryIO, image_format: str = "PNG", mark: str = ""
) -> None:
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(file, image_format, **marked(image_format, mark))


def _write(
    draw: ImageDraw.ImageDraw, text: str, place: tuple[int, int], room: int, anchor: str
) -> None:
    text, font_file = drawable(text[-200:])
    font = _font(font_file)
    while len(text) > 2 and font.getlength(text) > room:
        text = f"…{text[2:]}"  # The end of a path says most.
    draw.text(place, text, "black", font, anchor)


@cache
def _font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, _FONT_SIZE)


_CHINESE_FONTS = (
    *("msyh.ttc", "simhei.ttf", "simsun.ttc", "PingFang.ttc", "Hiragino Sans GB.ttc"),
    *("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc"),
)


def drawable(text: str) -> tuple[str, Path]:
    """Return the text as it can be drawn, and the font to draw it in."""
    text = printable(text)
    if is_chinese(text) and (font := chinese_font()):
        return text, font
    from matplotlib import get_data_path

    if is_chinese(text):  # Code points at least tell names apart, where empty boxes would not.
        text = text.encode("latin-1", "backslashreplace").decode("latin-1")
    return text, Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf")


@cache
def chinese_font() -> Path | None:
    for name in _CHINESE_FONTS:
        with suppress(OSError):
            return Path(str(ImageFont.truetype(name).path))  # Pillow knows where fonts are kept.
    return None
