"""Writes new values in the form of the recording that they came from."""

import csv
import io
from typing import BinaryIO

import numpy as np

from eigenfaces.arrays import Floats, as_levels
from eigenfaces.datasets.recordings import PictureForm, Recording, SoundForm, TableForm


def as_stored(recording: Recording, values: Floats) -> Floats:
    """Return the values as the file would hold them."""
    form = recording.form
    if isinstance(form, PictureForm):
        return as_levels(values, form.original.dtype).astype(float)
    if isinstance(form, SoundForm) and form.subtype not in ("FLOAT", "DOUBLE"):
        return values.clip(-1, 1)
    return values


def write_recording(recording: Recording, values: Floats, file: BinaryIO) -> None:
    match recording.form:
        case PictureForm() as form:
            _write_picture(form, np.atleast_3d(values), file)
        case SoundForm() as form:
            _write_sound(form, values, file)
        case TableForm() as form:
            _write_table(form, values, file)


def _write_picture(form: PictureForm, colours: Floats, file: BinaryIO) -> None:
    from eigenfaces.output.pictures import write_picture

    whole = form.original.copy()
    np.atleast_3d(whole)[..., : colours.shape[2]] = colours
    write_picture(whole, form.format, file)


def _write_sound(form: SoundForm, values: Floats, file: BinaryIO) -> None:
    import soundfile

    content = io.BytesIO()  # libsndfile would swallow the error of a full disk.
    soundfile.write(content, values, form.sample_rate, form.subtype, format=form.format)
    file.write(content.getbuffer())


def _write_table(form: TableForm, values: Floats, file: BinaryIO) -> None:
    cells, text = form.table.cells, io.StringIO()
    text.writelines(f"{line}\n" for line in cells.above)
    writer = csv.writer(text, delimiter=cells.separator, lineterminator="\n")
    for row, numbers in zip(cells.rows, values.reshape(len(cells.rows), -1).tolist(), strict=True):
        spelled = (f"{number:.10g}".replace(".", form.decimal_mark) for number in numbers)
        changed = dict(zip(form.places, spelled, strict=True))
        writer.writerow(changed.get(place, cell) for place, cell in enumerate(row))
    file.write(text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig"))
