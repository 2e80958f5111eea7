"""What the user says about how to read a data set."""

from collections.abc import Sequence
from typing import NamedTuple

from eigenfaces.choices import Size
from eigenfaces.datasets.names import People

# How labels were found, where the user said how.
BY_RUNS, BY_PATTERN = "--per-person", "--label-pattern"


class Request(NamedTuple):
    people: People | None = None
    exclude: Sequence[str] = ()
    size: Size | None = None
    shape: Size | None = None
    label_pattern: str | None = None
    per_person: int | None = None
    known_people: Sequence[str] = ()  # those trained on, when reading images to test
