"""Pieces of a self-contained web page. Every text is escaped here, and nowhere else."""

import io
from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from string import Template
from typing import NewType

from matplotlib.figure import Figure
from PIL.Image import Image

from eigenfaces.output.plots import write_plot
from eigenfaces.output.sheets import write_image
from eigenfaces.output.text import Table

Html = NewType("Html", str)


def page(sections: Iterable[Html]) -> bytes:
    template = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return template.substitute(sections="\n".join(sections)).encode("utf-8", "backslashreplace")


def section(title: str, *parts: Html) -> Html:
    return Html("\n".join([f"<section>{text(title, 'h2')}", *parts, "</section>"]))


def text(words: str, tag: str = "p", attributes: str = "") -> Html:
    return Html(f"<{tag}{attributes}>{escape(words)}</{tag}>")


def facts(values: Mapping[str, str]) -> Html:
    pairs = "".join(text(name, "dt") + text(value, "dd") for name, value in values.items())
    return Html(f"<dl>{pairs}</dl>")


def table(content: Table, most_rows: int = 30) -> Html:
    def row(cells: Iterable[str], tag: str) -> str:
        styles = [
            ' class="words"' if heading in content.words else "" for heading in content.header
        ]
        boxes = [text(cell, tag, style) for cell, style in zip(cells, styles, strict=True)]
        return f"<tr>{''.join(boxes)}</tr>"

    if not content.rows:
        return Html("")
    rows = [row(content.header, "th"), *(row(cells, "td") for cells in content.rows[:most_rows])]
    n_more = len(content.rows) - most_rows
    more = text(f"And {n_more} more.") if n_more > 0 else ""
    return Html(f"<table>{''.join(rows)}</table>{more}")


def picture(drawing: Figure | Image, description: str) -> Html:
    """Embed a picture. A plot goes in as SVG, whose names the browser can set in any script."""
    file = io.BytesIO()
    if isinstance(drawing, Figure):
        write_plot(drawing, "svg", file)
    else:
        write_image(drawing, file)
    kind = "svg+xml" if isinstance(drawing, Figure) else "png"
    source = f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"
    return Html(f'<img alt="{escape(description)}" src="{source}">')
