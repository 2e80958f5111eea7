"""Where a command's results go."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.cli.guard import Replace, guard
from eigenfaces.cli.terminal import print_text
from eigenfaces.errors import UsageError
from eigenfaces.files import Writer

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image

    from eigenfaces.output.formats import Printout
    from eigenfaces.result import Result

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_FORMATS = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}


def note(message: str) -> None:
    """Say something on stderr once the command has succeeded, so that an error stands alone."""
    if message not in (notes := click.get_current_context().meta.setdefault("notes", [])):
        notes.append(message)


def plan(path: Path | None, *suffixes: str) -> None:
    """Announce a file that the user named. A suffix of "" allows a name without one."""
    if path:
        guard().plan(path, Replace.ANY, suffixes)


def plan_output(named: Path | None, default: str, *suffixes: str) -> Path:
    """Announce the file of -o, or else the default, which may be somebody's own."""
    path = named or Path(default)
    guard().plan(path, Replace.ANY if named else Replace.OWN, suffixes)
    return path


def plan_beside_pictures(path: Path | None, *suffixes: str) -> None:
    """Announce a drawing of a command that reads pictures: its option may have swallowed one."""
    if path:
        guard().plan(path, Replace.OWN, suffixes)


def plan_printout(path: Path | None, picture_option: str) -> None:
    if path and path.suffix.lower() in PLOT_SUFFIXES:
        raise UsageError(f"-o saves the numbers, not a picture. Use {picture_option} {path}.")
    plan(path, *_FORMATS, ".txt", ".log", "")


def deliver(
    printout: Printout,
    output_format: str,
    output: Path | None = None,
    files: Mapping[Path, Writer] | None = None,
    folder: Path | None = None,
    earlier: str = "",
) -> None:
    """Write the files, and the printout to `output`; then print it.

    A `folder` is made, and this command's files in it that match `earlier` are removed.
    """
    files = dict(files or {})
    if output:
        named = _FORMATS.get(output.suffix.lower(), output_format)
        files[output] = partial(printout.write, named)
    guard().write(files, folder, earlier)
    for path in dict.fromkeys(folder if path.parent == folder else path for path in files):
        note(f"Wrote {path}." if path != folder else f"Wrote files in the folder {path}.")
    if output_format == "csv":
        for heading, caveat in printout.caveats.items():
            note(f"{heading}: {caveat}.")
    print_text(printout.render(output_format), sys.stdout, is_csv=output_format == "csv")


def sheet_writer(sheet: Image, texts: list[str]) -> Writer:
    from eigenfaces.output.sheets import write_image

    note_missing_font(texts)
    return partial(write_image, sheet, mark=guard().mark)


def plot_file(result: Result, path: Path | None, view: str | None = None) -> dict[Path, Writer]:
    return {path: plot_writer(result.plot(view), path)} if path else {}


def plot_writer(figure: Figure, path: Path) -> Writer:
    from eigenfaces.output.canvas import texts_in, write_plot

    picture_format = path.suffix[1:].lower()
    if picture_format != "svg":
        note_missing_font(texts_in(figure))
    return partial(write_plot, figure, picture_format, mark=guard().mark)


def command_line(*arguments: object) -> str:
    """Spell a command so that it can be pasted into the user's shell."""
    from shlex import quote

    def spelled(text: str) -> str:
        return f'"{text}"' if os.name == "nt" and quote(text) != text else quote(text)

    return " ".join(["eigenfaces", *(spelled(str(argument)) for argument in arguments)])


def note_missing_font(texts: list[str]) -> None:
    from eigenfaces.datasets.names import is_chinese
    from eigenfaces.output.sheets import chinese_font

    if any(map(is_chinese, texts)) and not chinese_font():
        note("No font was found for the Chinese text in the picture. Install Noto Sans CJK.")
