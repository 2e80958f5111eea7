"""Ordering names, and choosing people by name."""

import re
import unicodedata
from collections.abc import Sequence

from eigenfaces.choices import first_count
from eigenfaces.errors import DataError, UsageError, first_few

People = str | Sequence[str]


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sort key that puts 2 before 10, in any letter case."""
    parts = re.split(r"(\d+)", _folded(name))
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], name


def choose_people(everyone: list[str], wanted: People | None, source: str) -> list[str]:
    """Return those of `everyone` that `"s8,s10"`, `["s8", "s10"]` or `"first:32"` asks for."""
    if wanted is None:
        return everyone
    if isinstance(wanted, str):
        count = first_count(wanted)
        if count is None:
            wanted = [name.strip() for name in re.split("[,，]", wanted) if name.strip()]
        elif count <= len(everyone):
            wanted = everyone[:count]
        else:
            raise DataError(
                f"--people {wanted} asks for more people than {source} has. "
                f"Use at most first:{len(everyone)}."
            )
    if not wanted:
        raise UsageError("--people names nobody. Write it like s8,s10,s30 or first:32.")
    chosen = {_find_person(name, everyone, source) for name in wanted}
    return [person for person in everyone if person in chosen]


def _find_person(name: str, everyone: list[str], source: str) -> str:
    if name in everyone:
        return name
    alike = [person for person in everyone if _folded(person) == _folded(name)]
    if len(alike) != 1:
        raise DataError(
            f"There is no person {name!r} in {source}. "
            f"Choose --people from {first_few(alike or everyone)}."
        )
    return alike[0]


def _folded(name: str) -> str:
    # macOS stores an accented letter as two characters, where a keyboard types one.
    return unicodedata.normalize("NFC", name).casefold()
