"""The errors a user can put right. Each message is one line: the cause, then the remedy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from typing import IO

from eigenfaces.keywords import with_keywords


class EigenfacesError(Exception):
    """Base of every error that this package raises on purpose."""

    @property
    def message(self) -> str:
        """As the command line gives it. `str()` names keywords in place of options."""
        return super().__str__()

    def __str__(self) -> str:
        return with_keywords(self.message)


class DataError(EigenfacesError, ValueError):
    """A file cannot be read or written, or the data cannot give what was asked of it."""


class UsageError(EigenfacesError, ValueError):
    """An option is wrong, whatever the data."""


class NoLabelsError(DataError):
    """Nothing says who is in each image. A caller who does not need to know may go on."""


class NoEnergyError(UsageError):
    """A method's eigenvalues are no variances. A comparison may go on with its default dims."""


class StrayError(DataError):
    """Some files seem to be no part of a set. The caller may gather more, and adds the remedy."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = names


def first_few(names: Sequence[str], limit: int = 3, say: Callable[..., str] = str.format) -> str:
    """Shorten a list of names to fit a one-line message. `say` may translate the words between."""
    shown, n_more = say(", ").join(names[:limit]), len(names) - limit
    return say("{names} and {n} more", names=shown, n=n_more) if n_more > 0 else shown


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name before the complaints of code that sees only its numbers."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{source}: {error.message}") from error


@contextmanager
def explaining(message_for: Callable[[Exception], str]) -> Iterator[None]:
    """Turn whatever a library raises on a bad file into a DataError. Decoders share no type."""
    try:
        yield
    except (EigenfacesError, MemoryError):
        raise
    except Exception as error:
        raise DataError(message_for(error)) from error


def stand_in(file: str | PathLike[str] | IO[bytes], name: object = None) -> str | None:
    """Explain a file that is not damaged, but is something else under the right name."""
    start = b""
    with suppress(OSError, ValueError):
        if isinstance(file, str | PathLike):
            with open(file, "rb") as opened:
                start = opened.read(40)
        else:
            file.seek(0)
            start = file.read(40)
    if start.startswith(b"version https://git-lfs"):
        return (
            f"{name or file} is a Git LFS pointer, not the file itself. "
            "Fetch it with `git lfs pull`."
        )
    if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return f"{name or file} is a web page, not the file itself. Download it by its raw link."
    return None


def unreadable(path: object, error: OSError) -> str:
    return f"Cannot read {path}: {error.strerror}. Check that it is there and that you may open it."
