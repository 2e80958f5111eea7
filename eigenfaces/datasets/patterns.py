"""`--label-pattern`: applying one, and finding some to suggest."""

import re

from eigenfaces.datasets.names import one_spelling
from eigenfaces.errors import first_few

_FIELD, _GAP = "[^ _.-]+", "[ _.-]+"
_FOR_NAMES = (
    f"^({_FIELD})",
    f"^{_FIELD}{_GAP}({_FIELD})",
    f"^({_FIELD}{_GAP}{_FIELD})",
    r"(\d+)\.\w+$",
    r"^(\D+?)[ _.-]*\d",
    rf"({_FIELD})\.\w+$",
    rf"^(.+?){_GAP}\d+\.\w+$",
)


def people_by_pattern(pattern: str, names: list[str]) -> list[str]:
    """Return the person that the pattern finds in each relative path, or "" for nobody."""
    search = re.compile(pattern, re.IGNORECASE).search
    matches = [search(name.rpartition("/")[2]) for name in names]
    if "/" in pattern or not any(matches):
        matches = [search(name) for name in names]
    return one_spelling(
        (match[min(1, match.re.groups)] or "") if match else "" for match in matches
    )


def pattern_advice(names: list[str], wrapper: str = "") -> str:
    """Offer a pattern for each likely reading of the names, with the people that it finds."""
    readings: dict[tuple[int, ...], str] = {}
    for pattern in (f"^{re.escape(wrapper)}([^/]+)/", "([^/]+)/[^/]+$", *_FOR_NAMES):
        people = people_by_pattern(pattern, names)
        numbers = {person: number for number, person in enumerate(dict.fromkeys(people))}
        if all(people) and len(numbers) > 1:
            offer = f'"{pattern}" for {len(numbers)} ({first_few(list(numbers), 2)})'
            readings.setdefault(tuple(map(numbers.__getitem__, people)), offer)
    least_likely = tuple(range(len(names)))  # a person for every image
    offers = [readings[key] for key in sorted(readings, key=lambda key: key == least_likely)]
    return f"Mark the people with --label-pattern{': ' if offers else ''}{'; '.join(offers[:3])}."
