"""Saves and loads a model as an .npz of plain arrays. docs/model-file.md gives the format."""

import zipfile
from dataclasses import asdict, fields
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.limits import MAX_SET_PIXELS
from eigenfaces.errors import DataError
from eigenfaces.files import write_files
from eigenfaces.recognition.face_check import FaceCheck
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.settings import Settings
from eigenfaces.recognition.thresholds import Thresholds

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 6 * MAX_SET_PIXELS  # The gallery at one byte a pixel, a full basis at four.

_VERSION_KEY = "eigenfaces_format"


class NewerModelError(DataError):
    """The file is a sound model, of a format that this release does not know."""


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model; an earlier file of that name stays whole until the new one is."""
    write_files({Path(path).expanduser(): partial(write_model, model)})


def write_model(model: Model, file: BinaryIO) -> None:
    gallery, thresholds = model.gallery, model.thresholds
    arrays: dict[str, Any] = {
        _VERSION_KEY: FORMAT_VERSION,
        **asdict(model.settings),
        "split": model.split,
        "dims": model.dims,
        "eigenvalues": model.spectrum,
        "method_arrays": np.array(list(model.arrays), str),
        **model.arrays,
        "projections": model.projections,
        "spread": model.spread,
        "images": gallery.images,
        "labels": gallery.labels.astype(str),
        "names": gallery.names.astype(str),
        "source": gallery.source,
        "resized": gallery.reading.resized,
        "enrolled": model.enrolled,
        "false_accept": model.false_accept,
        "stranger_distances": thresholds.stranger_distances,
        "stranger_people": thresholds.n_people,
        **{f"face_{key}": value for key, value in thresholds.face_check._asdict().items()},
    }
    if "basis" in arrays:
        arrays["basis"] = model.arrays["basis"].astype(np.float32)
    np.savez(file, **arrays)


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model, or raise DataError if the file is cut off, foreign or too new."""
    path = Path(path).expanduser()
    try:
        file = path.open("rb")
    except OSError as error:
        raise DataError(
            f"Cannot open the model {path}: {error.strerror}. "
            "Check the name, or write one with `eigenfaces train`."
        ) from error
    try:
        with file:
            return _assemble(_read_arrays(file, path))
    except (DataError, MemoryError):
        raise
    except Exception as error:  # zipfile and numpy report damage in a dozen exception types.
        raise DataError(
            f"{path} is cut off, damaged or not an eigenfaces model. "
            "Copy it again, or write a new one with `eigenfaces train`."
        ) from error


def _read_arrays(file: BinaryIO, path: Path) -> dict[str, NDArray[Any]]:
    with zipfile.ZipFile(file) as archive:

        def read(key: str) -> NDArray[Any]:
            with archive.open(f"{key}.npy") as member:
                array = np.lib.format.read_array(member, allow_pickle=False)
                # zipfile checks a member's CRC only on reaching its end.
                if member.read(1):
                    raise ValueError(f"{key} is longer than its header says")
                return array

        if f"{_VERSION_KEY}.npy" not in archive.namelist():
            raise DataError(
                f"{path} is not an eigenfaces model. Write one with `eigenfaces train`."
            )
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("larger than any model")
        version = read(_VERSION_KEY).item()
        if version > FORMAT_VERSION:
            raise NewerModelError(
                f"{path} has model format {version}, and this eigenfaces reads up to "
                f"{FORMAT_VERSION}. Upgrade eigenfaces."
            )
        return {name[:-4]: read(name[:-4]) for name in archive.namelist()}


def _assemble(arrays: dict[str, NDArray[Any]]) -> Model:
    if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
        raise ValueError("a number is not finite")
    values: dict[str, Any] = {key: a if a.ndim else a.item() for key, a in arrays.items()}

    reading = Reading("the model", resized=values["resized"])
    gallery = FaceSet(
        values["images"], values["labels"], values["names"], values["source"], reading
    )
    face_check = FaceCheck(*(values[f"face_{key}"] for key in FaceCheck._fields))
    model = Model(
        Settings(**{field.name: values[field.name] for field in fields(Settings)}),
        values["split"],
        values["dims"],
        values["eigenvalues"],
        {key: arrays[key] for key in values["method_arrays"].tolist()},
        gallery,
        values["projections"],
        values["spread"],
        values["enrolled"],
        values["false_accept"],
        Thresholds(values["stranger_distances"], values["stranger_people"], face_check),
    )

    # Using the model once shows whether its arrays fit, whatever its method.
    one_face = gallery.select(slice(1))
    face_check.are_faces(one_face.images)
    if not (
        model.project(one_face).shape[1:] == model.projections.shape[1:] == model.spread.shape
        and len(model.projections) == len(model.enrolled) == len(gallery) > 0
        and len(model.eigenvalues) == model.dims > 0 == len(model.spread) % model.dims
        and (model.enrolled.dtype.kind, gallery.labels.dtype.kind) == ("b", "U")
        and 0 <= values["stranger_people"] <= len(values["stranger_distances"])
        and 0 < model.false_accept < 1
    ):
        raise ValueError("the arrays do not fit one another")
    return model
