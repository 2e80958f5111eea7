"""Fonts for users' names, which are often Chinese."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import ImageFont

from eigenfaces.datasets.names import is_chinese
from eigenfaces.output.text import printable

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
