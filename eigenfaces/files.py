"""Writes files whole or not at all."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from eigenfaces.errors import DataError
from eigenfaces.progress import track

Writer = Callable[[BinaryIO], object]

_LOCK_SECONDS = 300


class _NewFile(io.BufferedRandom):
    """Hides its descriptor. Pillow would write there directly, and miss a disk that fills up."""

    def __init__(self, path: Path, like: Path | None = None) -> None:
        """Who may read it is settled before anything is in it: the same people as for `like`."""
        mode = 0o600 if like else 0o666
        raw = io.FileIO(os.fspath(path), "x+b", opener=lambda name, how: os.open(name, how, mode))
        super().__init__(raw)
        if like:
            status = like.stat()
            if sys.platform != "win32":
                _quietly(partial(os.chown, path, -1, status.st_gid))
                _quietly(partial(os.chown, path, status.st_uid, -1))
            _quietly(partial(path.chmod, stat.S_IMODE(status.st_mode) | stat.S_IWUSR))

    def sync(self) -> None:
        self.flush()
        os.fsync(super().fileno())

    def fileno(self) -> int:
        raise io.UnsupportedOperation


def write_files(
    writers: Mapping[Path, Writer],
    new_folder: Path | None = None,
    stale: Iterable[Path] = (),
    check: Callable[[Path, Path], None] = lambda path, draft: None,
    made_from: Path | None = None,
) -> None:
    """Write every file under a temporary name. Then put all in place, or none.

    `new_folder` is created if it is missing, and the `stale` files are removed. `check` may refuse
    to let a draft replace a file. A file keeps its permissions, and a new one takes those of
    `made_from`.
    """
    with ExitStack() as undo:
        if new_folder:
            with _blaming(new_folder):
                if not new_folder.is_dir():
                    new_folder.mkdir()
                    undo.callback(_quietly, new_folder.rmdir)
        drafts = {}
        for path in track(list(writers), "Writing"):
            check_writable(path)
            with _blaming(path):
                drafts[path] = _draft_of(_through_links(path))
                undo.callback(_quietly, drafts[path].unlink)
                with _NewFile(drafts[path], path if path.exists() else made_from) as file:
                    writers[path](file)
                    file.sync()

        for path, draft in drafts.items():
            with _blaming(path):
                try:  # Of several runs that want a new name, only one gets it.
                    _through_links(path).touch(exist_ok=False)
                    undo.callback(_quietly, _through_links(path).unlink)
                except FileExistsError:
                    check(path, draft)

        # Windows will not move a file that Excel has open. Until the last is in place, the old
        # ones are only set aside, so that they can be put back.
        old_ones = [_set_aside(path, undo) for path in stale]
        for count, (path, draft) in enumerate(drafts.items(), 1):
            with _blaming(path):
                target = _through_links(path)
                old_ones += [_set_aside(target, undo)] if count < len(drafts) else []
                draft.replace(target)
        undo.pop_all()
    for path in old_ones:
        _quietly(path.unlink)


def write_folder(folder: Path, writers: Mapping[str, Writer]) -> None:
    """Write a new folder of files, by their relative names. It appears only once it is whole."""
    from shutil import rmtree

    target = _through_links(folder)
    draft = _draft_of(target)
    with ExitStack() as undo, _blaming(folder):
        undo.callback(rmtree, draft, ignore_errors=True)
        for name in track(list(writers), "Writing"):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with _NewFile(draft / name) as file:
                writers[name](file)
        if target.is_dir():
            target.rmdir()
        draft.rename(target)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from changing a file between our reading and our replacing it."""
    if not os.path.isfile(path):
        yield
        return

    from filelock import FileLock, Timeout

    target = _through_links(path)
    lock = FileLock(
        target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS, is_singleton=True
    )
    with _blaming(path):
        try:
            lock.acquire()
        except Timeout as error:
            raise DataError(f"Another run is changing {path}. Try again once it ends.") from error
    try:
        yield
    finally:
        lock.release()


def identity(path: str | os.PathLike[str]) -> object:
    """Equal for two names of one file. Some network and cloud drives give every file inode 0."""
    status = os.stat(path)
    if status.st_ino:
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Refuse an output path that is sure to fail, so that no work is spent on it."""
    with _blaming(path):
        if not path.parent.is_dir():
            problem = f"there is no folder {path.parent}. Create it, or choose another path"
        elif path.exists() and not (path.is_dir() if folder else path.is_file()):
            problem = f"it is not a {'folder' if folder else 'plain file'}. Choose another name"
        elif not os.access(path if path.exists() else path.parent, os.W_OK):
            problem = "it is read-only. Choose another path"
        else:
            return
    raise DataError(f"Cannot write {path}: {problem}.")


def _set_aside(path: Path, undo: ExitStack) -> Path:
    def put_back() -> None:
        path.unlink(missing_ok=True)
        aside.rename(path)

    aside = path.with_name(f".{path.name[-60:]}.{os.urandom(4).hex()}.old")
    with _blaming(path):
        path.rename(aside)
    undo.callback(_quietly, put_back)
    return aside


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{os.urandom(8).hex()}.part")


def _through_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _quietly(clean_up: Callable[[], None]) -> None:
    with suppress(OSError):
        clean_up()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose another path, free some space, or close the program that has it open."
        ) from error
