"""Where a command's results go, and that they spoil no input."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.cli.streams import print_text
from eigenfaces.errors import UsageError
from eigenfaces.files import Writer, check_writable, remove_files, write_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image

    from eigenfaces.output.formats import Printout

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_NEVER_READ_AS_FACES = (".npz", ".mat", ".csv", ".json", ".txt", ".svg", ".pdf", ".html")


def note(message: str) -> None:
    """Say something on stderr once the command has succeeded, so that an error stands alone."""
    click.get_current_context().meta.setdefault("notes", []).append(message)


def plan(path: Path | None, *suffixes: str, folder: bool = False) -> None:
    """Announce an output before any work is done, refusing one that cannot be written."""
    if path is None:
        return
    if suffixes and path.suffix.lower() not in suffixes:
        raise UsageError(f"Cannot write {path}. End the name in {' or '.join(suffixes)}.")
    check_writable(path, folder=folder)
    planned = _planned()
    if planned.setdefault(Path(os.path.realpath(path)), path) is not path:
        raise UsageError(f"{path} is named for two outputs. Give each a name of its own.")


def plan_printout(path: Path | None, picture_option: str) -> None:
    if path and path.suffix.lower() in PLOT_SUFFIXES:
        raise UsageError(f"-o saves the numbers, not a picture. Use {picture_option} {path}.")
    plan(path)


def protect_files(inputs: Iterable[str | Path]) -> None:
    _refuse_inputs(_planned().values(), inputs)


def _refuse_inputs(outputs: Iterable[Path], inputs: Iterable[str | Path]) -> None:
    existing = {_identity(path): path for path in outputs if os.path.isfile(path)}
    for each in inputs if existing else ():
        with suppress(OSError):  # Whoever reads it will say what is wrong.
            if path := existing.get(_identity(each)):
                raise UsageError(f"{path} is one of the files being read. Write somewhere else.")


def protect(source: str | Path) -> None:
    """Refuse an output that would replace an input, or be read with its folder next time."""
    if not _planned():
        return
    source = Path(os.path.realpath(source))
    protect_files([source, *source.parents])  # One of those may be a ZIP.
    for target, path in _planned().items():
        inside = os.path.isdir(source) and target.is_relative_to(source)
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
    if output_format == "csv":
        for heading, caveat in printout.caveats.items():
            note(f"{heading}: {caveat}.")
    print_text(printout.render(output_format), sys.stdout, is_csv=output_format == "csv")


def replace_in_folder(
    folder: Path, writers: Mapping[str, Writer], name_pattern: str, inputs: Sequence[str | Path]
) -> list[Path]:
    """Write files by name, and remove an earlier run's others, which would pass for this one's."""
    files = {folder / name: write for name, write in writers.items()}
    earlier = [path for path in folder.glob("*") if re.fullmatch(name_pattern, path.name)]
    _refuse_inputs([*earlier, *files], inputs)
    write_files(files, folder)
    remove_files(set(earlier) - set(files))
    return list(files)


def sheet_writer(sheet: Image, texts: list[str]) -> Writer:
    from eigenfaces.output.sheets import write_image

    _note_missing_font(texts)
    return partial(write_image, sheet)


def plot_writer(figure: Figure, path: Path) -> Writer:
    from eigenfaces.output.plots import texts_in, write_plot

    picture_format = path.suffix[1:].lower()
    if picture_format != "svg":
        _note_missing_font(texts_in(figure))
    return partial(write_plot, figure, picture_format)


def command_line(*arguments: object) -> str:
    """Spell a command so that it can be pasted into the user's shell."""
    from shlex import quote

    def spelled(text: str) -> str:
        return f'"{text}"' if os.name == "nt" and quote(text) != text else quote(text)

    return " ".join(["eigenfaces", *(spelled(str(argument)) for argument in arguments)])


def _note_missing_font(texts: list[str]) -> None:
    from eigenfaces.datasets.names import is_chinese
    from eigenfaces.output.fonts import chinese_font

    if any(map(is_chinese, texts)) and not chinese_font():
        note("The picture has no font for the Chinese names. Install Noto Sans CJK.")


def _identity(path: str | Path) -> tuple[int, int]:
    """What `samefile` compares."""
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _planned() -> dict[Path, Path]:
    """The outputs as they were typed, by where they really are."""
    planned: dict[Path, Path] = click.get_current_context().meta.setdefault("outputs", {})
    return planned
