"""Where a command's results go, and that they spoil no input."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.errors import UsageError
from eigenfaces.files import Writer, check_writable, write_files

if TYPE_CHECKING:
    from PIL.Image import Image

    from eigenfaces.output.formats import Printout

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_NEVER_READ_AS_FACES = (".npz", ".mat", ".csv", ".json", ".txt", ".svg", ".pdf")


def note(message: str) -> None:
    """Say something on stderr once the command has succeeded, so that an error stands alone."""
    click.get_current_context().meta.setdefault("notes", []).append(message)


def plan(path: Path | None, *suffixes: str, folder: bool = False) -> None:
    """Announce an output before any work is done, refusing one that cannot be written."""
    if path is None:
        return
    if suffixes and path.suffix.lower() not in suffixes:
        raise UsageError(f"Cannot draw {path}. End the name in {' or '.join(suffixes)}.")
    check_writable(path, folder=folder)
    planned = _planned()
    if planned.setdefault(Path(os.path.realpath(path)), path) is not path:
        raise UsageError(f"{path} is named for two outputs. Give each a name of its own.")


def plan_printout(path: Path | None, picture_option: str) -> None:
    if path and path.suffix.lower() in PLOT_SUFFIXES:
        raise UsageError(f"-o saves the numbers, not a picture. Use {picture_option} {path}.")
    plan(path)


def protect_files(inputs: Iterable[str | Path]) -> None:
    for path in filter(os.path.isfile, _planned().values()):
        if any(os.path.isfile(each) and path.samefile(each) for each in inputs):
            raise UsageError(f"{path} is one of the files being read. Write somewhere else.")


def protect(source: str | Path) -> None:
    """Refuse an output that would replace an input, or be read with its folder next time."""
    if not _planned():
        return
    source = Path(os.path.realpath(source))
    protect_files([source, *source.parents])  # One of those may be a ZIP.
    for target, path in _planned().items():
        inside = source.is_dir() and target.is_relative_to(source)
        if inside and target.suffix.lower() not in _NEVER_READ_AS_FACES:
            raise UsageError(
                f"{path} is inside the folder being read, and would be taken for part of the data. "
                "Write somewhere else."
            )


def deliver(
    printout: Printout,
    output_format: str,
    output: Path | None = None,
    files: Mapping[Path, Writer] | None = None,
) -> None:
    """Write the files, and the printout to `output`; then print it."""
    files = dict(files or {})
    if output:
        named = {".csv": "csv", ".json": "json"}.get(output.suffix.lower(), output_format)
        files[output] = partial(printout.write, named)
    write_files(files)
    for path in files:
        note(f"Wrote {path}.")
    click.echo(printout.render(output_format), nl=False)


def sheet_writer(sheet: Image, texts: list[str]) -> Writer:
    from eigenfaces.output.sheets import lacks_font_for, write_image

    if lacks_font_for(texts):
        note("The picture spells Chinese as code points. To see the names, install Noto Sans CJK.")
    return partial(write_image, sheet)


def _planned() -> dict[Path, Path]:
    """The outputs as they were typed, by where they really are."""
    planned: dict[Path, Path] = click.get_current_context().meta.setdefault("outputs", {})
    return planned
