"""Finds who is who from file names alone. docs/your-data.md states the rules."""

import re
from collections.abc import Sequence
from itertools import groupby

from eigenfaces.datasets.names import folded, one_spelling, shared_length, spelled_as

_SEPARATORS = " _-.()[]#,（）"
# An empty name, or one that a camera gives.
_NOBODY = r"(?i)|(img|dsc[fn]?|pxl|screenshot|微信图片)([ _-]?\d{8})?"


class UnclearError(Exception):
    """The names can be read in two ways; `patterns` are the --label-pattern of each."""

    def __init__(self, *patterns: str) -> None:
        self.patterns = patterns


def people_in_names(stems: list[str], known: Sequence[str] = ()) -> list[str] | None:
    """Return the person in each name, or None if the names do not say.

    `known` people settle names that are too few to show a pattern, like one for each person.
    """
    leading = _known_people_leading(stems, known)
    try:
        people = _read(stems)
    except UnclearError:
        if leading is None:
            raise
        return leading
    if people and (len(set(people)) < 2 or any(re.fullmatch(_NOBODY, each) for each in people)):
        people = None
    if leading and people:
        people = spelled_as(known, people)
        if people != leading and set(people) <= set(known):
            raise UnclearError(r"^(\d+)", r"(\d+)\D*$")
    return leading or people


def _read(stems: list[str]) -> list[str] | None:
    # What all names begin with tells nobody apart, even if it holds a number.
    start = len(stems[0][: shared_length([stem.lower() for stem in stems])].rstrip("0123456789"))
    cuts = [_cut_at_first_number(stem, start) for stem in stems]
    if 2 * sum(bool(rest) for _, _, rest in cuts) > len(stems):
        return _numbered_people(cuts)
    return _named_people(stems)


def _cut_at_first_number(stem: str, start: int) -> tuple[str, str, str]:
    """Return the name up to its first number, the same with that number, and the rest."""
    number = re.compile(r"\d+").search(stem, start)
    if number is None:
        return stem, stem, ""
    rest = stem[number.end() :].rstrip(_SEPARATORS)
    return stem[: number.start()].strip(_SEPARATORS), stem[: number.end()], rest


def _numbered_people(cuts: list[tuple[str, str, str]]) -> list[str] | None:
    """s8_1, subject01.happy, M-001-01: the person ends with the first number. 400_40: a serial."""
    words, heads, tails = (one_spelling(column) for column in zip(*cuts, strict=True))
    rests = [tail.lstrip(_SEPARATORS) for tail in tails]

    # Unlike the M and W of M-001-01, the words of Ann_1_2 and Bob_2_1 may be the people.
    pairs = sorted({(word, head) for word, head in zip(words, heads, strict=True) if word})
    shared = [word for word, its in groupby(pairs, lambda pair: pair[0]) if len(list(its)) > 1]
    if sum(len(word.encode(errors="replace")) > 2 for word in shared) > 1:
        raise UnclearError(r"^(\D+?)[ _.-]*\d", r"^(\D*\d+)")

    bare_number = not any(words)
    if len(set(heads)) < len(heads):
        # 3_s8 may be the third image of s8.
        like_people = all(re.fullmatch(r"[ _.-]+[^\W\d]+\d+", tail) for tail in tails)
        if bare_number and like_people and len(set(heads)) < len(set(rests)) <= len(rests) / 2:
            raise UnclearError(r"^(\d+)", r"\d+[ _.-]*(\w+)")
        return heads

    # No two share their first number, so it is a serial, or each person has one image.
    if len(set(rests)) == 1:
        return heads if len(heads) > 1 else None
    people = rests if _repeat(rests) and not all(map(_has_two_fields, rests)) else _read(rests)
    if people and _repeat(people):
        in_runs = len(list(groupby(people))) == len(set(people))
        if bare_number or in_runs:
            return people
    return None


def _named_people(stems: list[str]) -> list[str] | None:
    """Alice (2), Alice_Smith_0001, alice2: all but the last number. alice_sad: the first word."""
    texts = one_spelling(
        re.sub(r"\d+$", "", stem.strip(_SEPARATORS)).strip(_SEPARATORS) for stem in stems
    )
    if not all(texts):
        return None
    fields = [[*re.split(r"[ _.-]+", text, maxsplit=1), ""] for text in texts]
    first_words = one_spelling(field[0] for field in fields)
    if not _repeat(texts):
        return first_words if _repeat(first_words) else texts

    # In ann_sad_1 and bob_sad_1 the second word recurs as a surname would not.
    n_people, n_second_words = len(set(texts)), len({folded(field[1]) for field in fields})
    recurs = all(field[1] for field in fields) and 1 < n_second_words <= n_people / 2
    if recurs and len(set(first_words)) < n_people:
        raise UnclearError(r"^([^ _.-]+)", r"^(.*\D)[ _.-]\d")
    return texts


def _known_people_leading(stems: list[str], known: Sequence[str]) -> list[str] | None:
    """Return the known person that each name begins with, if every name does."""
    spellings = {folded(person): person for person in known}
    people = []
    for stem in map(folded, stems):
        ends = [word.end() for word in re.finditer(r"\d+|[^\W\d_]+", stem)]
        found = [spellings[stem[:end]] for end in ends if stem[:end] in spellings]
        if not found:
            return None
        people.append(found[-1])
    return people


def _has_two_fields(text: str) -> bool:
    return bool(re.search(r"\d[ _.-]+\w", text))


def _repeat(labels: list[str]) -> bool:
    """Whether the labels look like people: several, with more images than people."""
    return 1 < len(set(labels)) <= len(labels) * 2 / 3
