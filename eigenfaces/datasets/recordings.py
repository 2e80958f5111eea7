"""What `kl denoise` reads, with all it takes to write a result back in the same form."""

import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats
from eigenfaces.datasets.limits import MAX_DENOISED_VALUES, check_limit
from eigenfaces.datasets.names import IMAGE_SUFFIXES
from eigenfaces.datasets.tables import Table, read_table
from eigenfaces.errors import DataError, UsageError, unreadable

_FEWEST_TRACES = 8
_UNKNOWN_LENGTH = 0x7FFF0000


class PictureForm(NamedTuple):
    original: NDArray[Any]  # with its transparency, which is carried over as it is
    format: str


class SoundForm(NamedTuple):
    sample_rate: int
    subtype: str
    format: str


class TableForm(NamedTuple):
    table: Table
    places: list[int]  # of the columns that hold the values
    decimal_mark: str


class Recording(NamedTuple):
    values: Floats
    kind: Literal["image", "signal", "traces"]
    form: PictureForm | SoundForm | TableForm


def read_recording(path: Path, column: str | None, traces: bool, decimal: str | None) -> Recording:
    suffix = path.suffix.lower()
    is_table = suffix not in (".wav", ".flac", *IMAGE_SUFFIXES)
    if column is not None and (traces or not is_table):
        raise UsageError("--column picks a signal out of a table. Leave it out, or --traces.")
    if is_table:
        recording = _table(path, column, traces, decimal)
    else:
        recording = _image(path) if suffix in IMAGE_SUFFIXES else _sound(path)
    _check_size(path, recording.values.size)
    if traces and recording.values.ndim != 2:
        raise UsageError(f"{path} is in colour, and --traces needs greys. Save it as grey.")
    return recording._replace(kind="traces") if traces else recording


def _image(path: Path) -> Recording:
    from eigenfaces.datasets.pictures import read_picture

    values, picture_format = read_picture(str(path))
    _check_size(path, values.size)
    has_alpha = values.ndim == 3 and values.shape[2] in (2, 4)
    colours = values[..., :-1] if has_alpha else values
    return Recording(colours.astype(float), "image", PictureForm(values, picture_format))


def _sound(path: Path) -> Recording:
    import soundfile

    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            _check_size(path, sound.frames * sound.channels)
            values, log = sound.read(always_2d=True), sound.extra_info
    except OSError as error:
        raise DataError(unreadable(path, error)) from error
    except soundfile.SoundFileError as error:
        raise DataError(f"{path} is damaged or is no sound file. Save it again as WAV.") from error

    # A recorder that cannot go back writes a huge length, and is not cut off.
    promised = re.search(r"^data : (\d+) \(should be", log, re.MULTILINE)
    if promised and int(promised[1]) < _UNKNOWN_LENGTH:
        raise DataError(f"{path} is cut off. Copy it again.")
    return Recording(values, "signal", SoundForm(sound.samplerate, sound.subtype, sound.format))


def _table(path: Path, column: str | None, traces: bool, decimal: str | None) -> Recording:
    table = read_table(path, decimal=decimal)
    is_one_row = len(table.cells.rows) == 1
    if column is not None and table.width > 1:  # A --reference may be the bare signal.
        places = [table.find_column(column, "--column")]
    else:
        places = table.data_columns
        places = places[1:] if places[1:] and _is_time(table, places[0]) else places
    if 1 < len(places) < _FEWEST_TRACES and not traces:
        raise DataError(
            f"{path} has {len(places)} columns of values. Pick the signal with --column, or take "
            "them all as traces with --traces."
        )
    mark = table.decimal_mark([row[place] for row in table.cells.rows for place in places])
    values = table.numbers(places).T if is_one_row else table.numbers(places)
    kind: Literal["signal", "traces"] = "signal" if values.shape[1] == 1 else "traces"
    return Recording(values, kind, TableForm(table, places, mark))


def _is_time(table: Table, place: int) -> bool:
    """Whether a column is headed as time, or rises in even steps."""
    if re.fullmatch(r"(?i)(time|t|date|sample|时间)\b\D*", table.name(place)):
        return True
    steps = np.diff(table.numbers([place]).ravel())
    return len(steps) > 2 and bool(0 < steps.max() <= 1.1 * steps.min())


def _check_size(path: Path, n_values: int) -> None:
    check_limit(path, n_values, MAX_DENOISED_VALUES, "values to denoise", "Cut it into parts")
