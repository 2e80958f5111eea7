"""Where a plot is drawn and how it is saved. There is no pyplot, so no window or global state."""

import io
from base64 import b64encode
from typing import Any, BinaryIO

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from PIL.Image import Image

from eigenfaces import notebook
from eigenfaces.datasets.names import is_chinese
from eigenfaces.output.sheets import drawable
from eigenfaces.process import no_warnings


class Plot(Figure):
    """A figure of our own. A notebook shows it, though pyplot does not know it."""

    was_shown = False

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")

    def _ipython_display_(self) -> None:
        self.was_shown = True
        notebook.show({"image/png": as_png(self), "text/plain": repr(self)}, raw=True)


def new_plot(ax: Axes | None, width: float = 7, height: float = 4.2) -> tuple[Figure, Axes]:
    """Return the user's figure and axes, or new ones of that size."""
    if ax is None:
        ax = Plot(width, height).subplots()
        ax.spines[["top", "right"]].set_visible(False)
    return ax.figure.figure, ax


def sheet_plot(sheet: Image, ax: Axes | None) -> Figure:
    inches = 9 / max(sheet.width, 1.3 * sheet.height)
    figure, axes = new_plot(ax, sheet.width * inches, sheet.height * inches)
    axes.imshow(sheet.convert("RGB"))
    axes.set_axis_off()
    return figure


def finish(figure: Figure, ax: Axes | None) -> None:
    """Make a plot ready to hand to the user."""
    _set_fonts(ax or figure)
    if not notebook.shell():
        return
    if isinstance(figure, Plot):
        notebook.after_the_cell(lambda: figure.was_shown or notebook.show(figure))
    else:
        notebook.show_once(figure)


def write_plot(
    figure: Figure, picture_format: str, file: BinaryIO, mark: str = "", dpi: int = 150
) -> None:
    # Journals refuse a PDF's default Type 3 fonts, but some Chinese fonts go in no other way.
    font_type = 3 if _set_fonts(figure) else 42
    # With no date and no random ids in it, the same result gives the same file.
    metadata: dict[str, str | None] = {"Software" if picture_format == "png" else "Creator": mark}
    metadata |= {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(picture_format, {})
    settings: Any = {"svg.hashsalt": "eigenfaces", "svg.fonttype": "none", "text.usetex": False}
    with matplotlib.rc_context(settings | {"pdf.fonttype": font_type}), no_warnings:
        figure.savefig(file, format=picture_format, dpi=dpi, metadata=metadata)


def texts_in(figure: Figure) -> list[str]:
    return [text.get_text() for text in figure.findobj(Text)]


def as_png(figure: Figure) -> str:
    write_plot(figure, "png", file := io.BytesIO(), dpi=100)
    return b64encode(file.getvalue()).decode()


def _set_fonts(artist: Artist) -> bool:
    """Return whether there is Chinese text. In an SVG, a font only measures it."""
    texts = artist.findobj(Text)
    for text in texts:  # Whatever the user's settings say, a name is text and never TeX.
        text.set_usetex(False)
    chinese = [text for text in texts if is_chinese(text.get_text())]
    for text in chinese:
        text.set_fontproperties(
            FontProperties(fname=drawable(text.get_text())[1], size=text.get_fontsize())
        )
    return bool(chinese)
