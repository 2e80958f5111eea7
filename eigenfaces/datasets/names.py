"""Ordering, comparing and choosing the names of people and of files."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from eigenfaces.choices import first_count
from eigenfaces.errors import DataError, UsageError, first_few

People = str | Sequence[str]

# Of one picture saved in several formats, the earliest here is read.
LOSSY_SUFFIXES = (".gif", ".jp2", ".webp", ".jpg", ".jpeg", ".jfif", ".avif", ".heic", ".heif")
IMAGE_SUFFIXES = (
    *(".pgm", ".png", ".bmp", ".tif", ".tiff", ".ppm", ".pnm", ".pcx", ".tga", ".pbm"),
    *LOSSY_SUFFIXES,
)
# What Explorer and Finder add to the name of a copy.
COPY_MARK = r"(?i)( - copy| copy|( - | |的)副本)( ?\(?\d+\)?)?$"
EXCLUDED = "matches --exclude"


def folded(name: str) -> str:
    # macOS stores an accented letter as two characters, where a keyboard types one.
    return unicodedata.normalize("NFC", name).casefold()


def is_chinese(text: str) -> bool:
    """Whether it holds a letter from the CJK blocks, or past them."""
    return max(text, default="") >= "\u2e80"


def person_key(name: str) -> tuple[str | int, ...]:
    """Equal for names that differ only in case, leading zeros or gaps, like Ann Lee and ann_lee."""
    return natural_key(re.sub(r"(?<=[^\W_])[\s_-]+(?=[^\W_])", " ", name))[0]


def natural_key(name: str) -> tuple[tuple[str | int, ...], str]:
    """Sort key that puts 2 before 10, in any letter case."""
    parts = re.split(r"(\d{1,99})", folded(name))
    return tuple(int(part) if position % 2 else part for position, part in enumerate(parts)), name


def plain_label(label: str) -> str:
    """A spreadsheet or numpy may write the label 7 as 7.0 or 7.000e+00."""
    if re.fullmatch(r"-?\d{1,9}[.,]\d+([eE]\+?0?\d)?", label):
        value = float(label.replace(",", "."))
        return f"{value:.0f}" if value.is_integer() else label
    return label


def one_spelling(labels: Iterable[str]) -> list[str]:
    """Spell each person as they first appear."""
    spellings: dict[object, str] = {}
    return [spellings.setdefault(person_key(label), label) for label in labels]


def spelled_as(known: Sequence[str], labels: Iterable[str]) -> list[str]:
    """Give the labels that name one of the known people that person's spelling."""
    exact = set(known)
    spellings = {person_key(person): person for person in known}
    return [name if name in exact else spellings.get(person_key(name), name) for name in labels]


def shared_length(sequences: Sequence[str] | Sequence[list[str]]) -> int:
    """Return how many letters, or parts of a path, all the sequences begin with."""
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition(".")
    return f".{suffix.lower()}" if dot and "/" not in suffix else ""


def stem_of(name: str) -> str:
    """Drop image suffixes, and no others: 1.pgm.png gives 1, and subject01.sad stays whole."""
    while suffix_of(name) in IMAGE_SUFFIXES:
        name = name.rpartition(".")[0]
    return name


def portable(path: str, n_parts: int = 1) -> str:
    """Cut an absolute path, of any system, down to its last parts or its way from here."""
    if not re.match(r"[/\\]|\w:[/\\]", path):
        return path
    here = Path.cwd()
    if here.parent != here and Path(path).is_relative_to(here):
        return Path(path).relative_to(here).as_posix()
    return "/".join(PureWindowsPath(path).parts[1:][-n_parts:])


def is_excluded(name: str, globs: Sequence[str]) -> bool:
    """Whether a glob matches the whole relative path of the file, or of a folder above it."""
    for glob in globs:
        pattern = folded(glob).replace("\\", "/").removeprefix("./").rstrip("/")
        # The brackets of "photos [2024]" may be part of its name.
        for each in {pattern, pattern.replace("[", "[[]")}:
            if fnmatchcase(folded(name), each) or fnmatchcase(folded(name), f"{each}/*"):
                return True
    return False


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
    chosen = set(spelled_as(everyone, wanted))
    if missing := sorted(chosen.difference(everyone)):
        raise DataError(
            f"There is no person {missing[0]!r} in {source}. "
            f"Choose --people from {first_few(everyone)}."
        )
    return [person for person in everyone if person in chosen]
