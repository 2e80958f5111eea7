"""What `kl denoise` reads, and the way to write a result back in the same form."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, as_levels
from eigenfaces.datasets.limits import MAX_DENOISED_VALUES, check_limit
from eigenfaces.datasets.names import IMAGE_SUFFIXES
from eigenfaces.datasets.tables import Table, read_table
from eigenfaces.errors import DataError, UsageError, unreadable

_FEWEST_TRACES = 8


class Recording(NamedTuple):
    values: Floats
    kind: Literal["image", "signal", "traces"]
    stored: Callable[[Floats], Floats]  # new values as the file would hold them
    write: Callable[[Floats, BinaryIO], None]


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
    from eigenfaces.datasets.pictures import read_picture, write_picture

    values, picture_format = read_picture(str(path))
    _check_size(path, values.size)
    # Transparency is carried over as it is.
    has_alpha = values.ndim == 3 and values.shape[2] in (2, 4)
    colours = np.s_[..., :-1] if has_alpha else np.s_[...]

    def stored(new: Floats) -> Floats:
        return as_levels(new, values.dtype).astype(float)

    def write(new: Floats, file: BinaryIO) -> None:
        whole = values.copy()
        whole[colours] = new
        write_picture(whole, picture_format, file)

    return Recording(values[colours].astype(float), "image", stored, write)


def _sound(path: Path) -> Recording:
    import soundfile

    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            _check_size(path, sound.frames * sound.channels)
            values = sound.read(always_2d=True)
    except OSError as error:
        raise DataError(unreadable(path, error)) from error
    except soundfile.SoundFileError as error:
        raise DataError(f"{path} is damaged or is no sound file. Save it again as WAV.") from error

    def stored(new: Floats) -> Floats:
        return new if sound.subtype in ("FLOAT", "DOUBLE") else new.clip(-1, 1)

    def write(new: Floats, file: BinaryIO) -> None:
        content = io.BytesIO()  # libsndfile would swallow the error of a full disk.
        soundfile.write(content, new, sound.samplerate, sound.subtype, format=sound.format)
        file.write(content.getbuffer())

    return Recording(values, "signal", stored, write)


def _table(path: Path, column: str | None, traces: bool, decimal: str | None) -> Recording:
    table = read_table(path, decimal=decimal)
    is_one_row = len(table.cells.rows) == 1
    if column is not None and table.width > 1:
        places = [table.find_column(column, "--column")]
    else:
        places = table.data_columns
        places = places[1:] if places[1:] and _is_time(table, places[0]) else places
    if 1 < len(places) < _FEWEST_TRACES and not traces:
        raise DataError(
            f"{path} has {len(places)} columns of values. Pick the signal with --column, or take "
            "them all as traces with --traces."
        )
    cells = table.cells
    mark = table.decimal_mark([row[place] for row in cells.rows for place in places])

    def write(new: Floats, file: BinaryIO) -> None:
        text = io.StringIO()
        text.writelines(f"{line}\n" for line in cells.above)
        writer = csv.writer(text, delimiter=cells.separator, lineterminator="\n")
        for row, numbers in zip(cells.rows, new.reshape(len(cells.rows), -1).tolist(), strict=True):
            spelled = (f"{number:.10g}".replace(".", mark) for number in numbers)
            changed = dict(zip(places, spelled, strict=True))
            writer.writerow(changed.get(place, cell) for place, cell in enumerate(row))
        file.write(text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig"))

    values = table.numbers(places).T if is_one_row else table.numbers(places)
    return Recording(values, "signal" if values.shape[1] == 1 else "traces", lambda new: new, write)


def _is_time(table: Table, place: int) -> bool:
    """Whether a column is headed as time, or rises in even steps."""
    if re.match(r"(?i)(time|t|date|sample|时间)\b", table.name(place)):
        return True
    steps = np.diff(table.numbers([place]).ravel())
    return len(steps) > 2 and bool(0 < steps.max() <= 1.1 * steps.min())


def _check_size(path: Path, n_values: int) -> None:
    check_limit(path, n_values, MAX_DENOISED_VALUES, "values to denoise", "Cut it into parts")
