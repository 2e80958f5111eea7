"""What the user says about how to read a data set or a table."""

from collections.abc import Sequence
from typing import NamedTuple

from eigenfaces.choices import Size, parse_encoding
from eigenfaces.datasets.names import People

# How labels were found, where the user said how.
BY_RUNS, BY_PATTERN = "--per-person", "--label-pattern"


class TableOptions(NamedTuple):
    header: bool | None = None
    ignore_column: Sequence[str] = ()
    encoding: str | None = None
    decimal: str | None = None  # "." or ","

    @classmethod
    def of(
        cls,
        header: bool | None,
        ignore_column: str | int | Sequence[str | int],
        encoding: str | None,
        decimal: str | None,
    ) -> "TableOptions":
        """Take a Python caller's one column or several, by heading or by number."""
        columns = [ignore_column] if isinstance(ignore_column, str | int) else ignore_column
        return cls(header, tuple(map(str, columns)), encoding and parse_encoding(encoding), decimal)


class Request(NamedTuple):
    people: People | None = None
    exclude: Sequence[str] = ()
    size: Size | None = None
    shape: Size | None = None
    label_pattern: str | None = None
    per_person: int | None = None
    known_people: Sequence[str] = ()  # those trained on, when reading images to test
    min_images: int = 1
    label_column: str | None = None
    table: TableOptions = TableOptions()
    finder: object = None  # of faces in whole photos
    color: bool = False
    vectors: bool = False  # whether the rows are no images
