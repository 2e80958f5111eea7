"""The one guard between a command and the user's files. docs/commands.md states its rules."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from enum import Enum, auto
from pathlib import Path

import click

from eigenfaces.errors import DataError, UsageError, first_few
from eigenfaces.files import Writer, check_writable, identity, locked, write_files

MODEL_SIGNATURE = rb"\APK\x03\x04(?s:.*)eigenfaces_format\.npy"

_NEVER_READ_AS_FACES = (".npz", ".mat", ".csv", ".json", ".txt", ".svg", ".pdf", ".html")
_END_BYTES = 2**20  # of a file, at either end, in which its signature is sought


class Replace(Enum):
    """Which file an output may take the place of, without --force."""

    ANY = auto()  # The user named it.
    OWN = auto()  # Only this command's earlier output.
    NONE = auto()


class Guard:
    """What one run reads and means to write."""

    def __init__(self, command: str) -> None:
        self.mark = f"Written by {command}"  # for formats that have room for a comment
        self.signature = re.escape(self.mark).encode()  # a pattern that only its own files match
        self.force = False
        self.updated: Path | None = None  # a model that is rewritten with all its people
        self._outputs: dict[Path, Replace] = {}
        self._inputs: list[str | Path] = []

    def plan(self, path: Path, replace: Replace, suffixes: Iterable[str] = ()) -> None:
        """Announce a file before any work is done, refusing one that may not be written."""
        if suffixes and path.suffix.lower() not in suffixes:
            endings = " or ".join(filter(None, suffixes))
            raise UsageError(f"Cannot write {path}. End the name in {endings}.")
        check_writable(path)
        self._add(path, replace)

    def plan_folder(self, path: Path) -> None:
        check_writable(path, folder=True)
        self._add(path, Replace.OWN)

    def protect(self, source: str | Path) -> None:
        """Refuse an output that would replace an input, or be read with its folder next time."""
        if not self._outputs:
            return
        source = Path(os.path.realpath(source))
        self.protect_files([source, *source.parents])  # One of those may be a ZIP.
        for path in self._outputs:
            target = Path(os.path.realpath(path))
            inside = os.path.isdir(source) and target.is_relative_to(source)
            if inside and target.suffix.lower() not in _NEVER_READ_AS_FACES:
                raise UsageError(
                    f"{path} is inside the folder being read, and would be taken for part of the "
                    "data. Write somewhere else."
                )

    def protect_files(self, inputs: Iterable[str | Path]) -> None:
        inputs = list(inputs)
        self._inputs += inputs
        self._refuse_inputs(self._outputs, inputs)

    def check_early(self, path: Path) -> None:
        """Say before long work what would otherwise be said after it."""
        if path.is_file():
            self._check(path)

    def write(
        self, files: Mapping[Path, Writer], folder: Path | None = None, earlier: str = ""
    ) -> None:
        """Write all the files or none.

        This command's own files in `folder` whose names match `earlier` go too, as they would pass
        for this run's.
        """
        listed = folder.glob("*") if folder else []
        stale = [
            path
            for path in listed
            if re.fullmatch(earlier, path.name) and path not in files and _has(path, self.signature)
        ]
        self._refuse_inputs([*files, *stale], self._inputs)
        with ExitStack() as locks:
            for path in files:
                if _has(path, MODEL_SIGNATURE):  # Another run may be enrolling someone.
                    self.check_early(path)
                    locks.enter_context(locked(path))
            write_files(files, folder, stale, self._check, self.updated)

    def _add(self, path: Path, replace: Replace) -> None:
        if os.path.realpath(path) in map(os.path.realpath, self._outputs):
            raise UsageError(f"{path} is named for two outputs. Give each a name of its own.")
        self._outputs[path] = replace

    def _refuse_inputs(self, outputs: Iterable[Path], inputs: Iterable[str | Path]) -> None:
        existing = {identity(path): path for path in outputs if os.path.isfile(path)}
        for each in inputs if existing else ():
            with suppress(OSError):  # Whoever reads it will say what is wrong.
                if path := existing.get(identity(each)):
                    raise UsageError(
                        f"{path} is one of the files being read. Write somewhere else."
                    )

    def _check(self, path: Path, draft: Path | None = None) -> None:
        """Refuse to replace a file that exists, by the new `draft`, if anything could be lost."""
        if self.force or (self.updated and identity(path) == identity(self.updated)):
            return
        remedy = "Write somewhere else, or replace it with --force."
        replace = self._outputs.get(path, Replace.OWN)
        if replace is Replace.NONE:
            raise DataError(f"{path} exists. {remedy}")
        if _has(path, MODEL_SIGNATURE) and (people := _enrolled_in(path)):
            raise DataError(f"{path} {people}. {remedy}")
        if replace is Replace.ANY or not path.stat().st_size or _has(path, self.signature):
            return
        from filecmp import cmp

        if not (draft and cmp(path, draft, shallow=False)):
            raise DataError(f"{path} exists, and may not be this command's own output. {remedy}")


def guard() -> Guard:
    """Return the running command's guard."""
    context = click.get_current_context()
    current: Guard = context.meta.setdefault("guard", Guard(context.command_path))
    return current


def _has(path: Path, signature: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_END_BYTES)
        file.seek(max(len(start), path.stat().st_size - _END_BYTES))
        return bool(re.search(signature, start + file.read()))


def _enrolled_in(path: Path) -> str:
    from eigenfaces.model.file import enrolled_people

    try:
        enrolled = enrolled_people(path)
    except DataError:
        return "is a damaged or newer model, and may hold enrolled people"
    return f"holds enrolled people ({first_few(enrolled)})" if enrolled else ""
