"""Tells the columns that measure something from those that name, time or classify the rows."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats
from eigenfaces.datasets.names import folded
from eigenfaces.errors import DataError, first_few

CLASS_HEADING = r"(?i)labels?|class|target|gnd|species|category|person|subject|标签|类别|分类|姓名"
_ID_HEADING = (
    r"(?i)#|id|(?-i:[Nn]o)|no\.|nr\.?|index|unnamed: 0"
    r"|.*[ _.-](id|no\.?)|(?-i:.*[a-z]I[Dd])|.*[序编学工]号"
)
_TIME_HEADING = r"(?i)(time(stamp)?|date(time)?|sample)([ _(\[/]\D*)?|.*(时间|日期).*"
_CODE_HEADING = (
    r"(?i)y{2,4}|mm|dd|hh|ss|year|month|day|hour|min(ute)?|sec(ond)?|trigger|event|stim(ulus)?"
    r"|marker|code|trial|user"
)
_SUMMARY = (
    r"((grand |sub ?)?totals?|sums?|means?|average|avg|median|variance|m(ax|in)imum|s\.?d"
    r"|st(an)?d(ard)?[ ._]*(dev(iation)?)?|[合总小]计|总[和分]|(平均|最[大小高低])[值分数]?|均值"
    r"|中位数|标准差|方差)\W*"
)
_FEWEST_ROWS = 6
_MOST_CLASSES = 10


class Column(NamedTuple):
    number: int  # in the file
    heading: str
    cells: Sequence[str]
    values: Floats  # NaN where a cell is no number

    @property
    def is_text(self) -> bool:
        return bool(np.isnan(self.values).mean() > 0.5)

    @property
    def is_whole(self) -> bool:
        return bool((self.values == np.rint(self.values)).all())

    @property
    def is_distinct(self) -> bool:
        return all(self.cells) and len(set(self.cells)) == len(self.cells)

    @property
    def has_few_codes(self) -> bool:
        """Whether it holds only 0, 1, 2 .. or 1, 2 .. or -1 and 1, each several times."""
        if not self.is_whole or np.abs(self.values).max() > len(self.values):
            return False
        codes = np.unique(self.values).tolist()
        in_a_row = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
        return (in_a_row or codes == [-1, 1]) and 1 < len(codes) <= len(self.values) / 3


def are_codes(cells: Sequence[str]) -> bool:
    """Whether all are like a/b, and so may be dates, classes or 120/80 as well as fractions."""
    return all(re.fullmatch(r"\d{1,15}/\d{1,15}", cell) for cell in cells if cell)


def is_headed_as_time(column: Column) -> bool:
    return any(re.fullmatch(each, column.heading) for each in (_TIME_HEADING, _CODE_HEADING))


def summary_row(column: Column) -> int | None:
    """Return the index of a row that is named like Total or Mean, unless that is a class."""
    if not np.isnan(column.values).any():
        return None
    counts = Counter(cell.lower() for cell in column.cells)
    has_classes = column.is_text and len(counts) <= len(column.cells) / 2
    # Alone, Max and Min are people.
    pattern = re.compile(_SUMMARY + ("|max|min" if counts["max"] and counts["min"] else ""))
    words = {w for w, n in counts.items() if pattern.fullmatch(w) and (n == 1 or not has_classes)}
    return next((at for at, cell in enumerate(column.cells) if cell.lower() in words), None)


def find_column(headings: Sequence[str], wanted: str, option: str, source: str) -> int:
    """Return the index of the column with that number or heading, or of the `last`."""
    if wanted.isdecimal() and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    matches = [at for at, heading in enumerate(headings) if folded(heading) == folded(wanted)]
    if len(matches) == 1:
        return matches[0]
    if wanted.lower() in ("last", "-1"):
        return len(headings) - 1
    names = f", or one of {first_few(headings, 6)}" if any(headings) else ""
    raise DataError(
        f"{source} has no column {wanted!r}. "
        f"Give {option} a number from 1 to {len(headings)}{names}."
    )


def names_the_rows(columns: Sequence[Column], index: int) -> bool:
    """Whether a column can only be a name or a number for each row."""
    column = columns[index]
    is_unheaded = not column.heading and all(other.heading for other in columns[1:])
    if index == 0 and is_unheaded and (column.is_whole or column.is_distinct):  # pandas and R
        return True
    if re.fullmatch(_ID_HEADING, column.heading):
        return column.is_distinct and (column.is_whole or column.is_text)
    return (
        index == 0
        and len(column.cells) > 2
        and column.is_distinct
        and bool(np.isnan(column.values).all())
    )


def may_number_the_rows(columns: Sequence[Column], index: int) -> bool:
    column = columns[index]
    if not column.is_whole:
        return False
    if re.fullmatch(_ID_HEADING, column.heading):
        return True
    if (
        len(column.cells) < _FEWEST_ROWS
        or not column.is_distinct
        or re.fullmatch(r"(?i)[xy]\d*", column.heading)
    ):
        return False
    steps = np.diff(column.values)
    # Student numbers are long, and begin alike.
    are_codes = (
        len({(len(cell), cell[:2]) for cell in column.cells}) == 1
        and column.cells[0].isdigit()
        and len(column.cells[0]) >= 6
    )
    others_rise = all((np.diff(other.values) > 0).all() for other in columns[1:])
    rises = (steps == 1).all() or (
        len(steps) >= 9 and (steps > 0).all() and not columns[-1].is_whole
    )
    return are_codes or (index == 0 and bool(rises) and not others_rise)


def may_be_the_class(columns: Sequence[Column], index: int) -> bool:
    """Whether the first or last of the columns looks like classes, as the others do not."""
    others = [column for at, column in enumerate(columns) if at != index]
    return (
        index in (0, len(others))
        and len(columns[index].cells) >= _FEWEST_ROWS
        and columns[index].has_few_codes
        and any(not column.is_whole or np.ptp(column.values) > _MOST_CLASSES for column in others)
    )


def why_no_signal(columns: Sequence[Column]) -> list[str | None]:
    """Say what each column of a recording holds, if it is not a signal."""
    reasons = list(map(_why_no_signal, columns))
    # Beside measurements with decimals, whole numbers are nearly always codes or parts of a date.
    if any(not (why or column.is_whole) for why, column in zip(reasons, columns, strict=True)):
        return [
            why or ("whole numbers" if c.is_whole else None)
            for why, c in zip(reasons, columns, strict=True)
        ]
    return reasons


def _why_no_signal(column: Column) -> str | None:
    if column.is_text:
        return "text"
    steps = np.diff(column.values)
    if (
        re.fullmatch(_TIME_HEADING, column.heading)
        or max(np.mean(steps > 0), np.mean(steps < 0)) > 0.95
    ):
        return "time"
    if re.fullmatch(CLASS_HEADING, column.heading) or re.fullmatch(_ID_HEADING, column.heading):
        return "labels"
    if (steps >= 0).all() or (column.is_whole and re.fullmatch(_CODE_HEADING, column.heading)):
        return "time or labels"
    if column.is_whole and (
        np.mean(steps == 0) > 0.8 or len(np.unique(column.values)) <= _MOST_CLASSES
    ):
        return "labels"
    return None
