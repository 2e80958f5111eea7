"""Saves and loads a model as an .npz of plain arrays. docs/model-file.md gives the format."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.limits import MAX_SET_PIXELS
from eigenfaces.datasets.names import portable
from eigenfaces.errors import DataError, explaining, stand_in
from eigenfaces.files import write_files
from eigenfaces.recognition.face_check import FaceCheck
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.settings import Settings
from eigenfaces.recognition.thresholds import Thresholds
from eigenfaces.spectrum import Spectrum

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 6 * MAX_SET_PIXELS  # The gallery at one byte a pixel, a full basis at four.

_VERSION_KEY = "eigenfaces_format"


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model; an earlier file of that name stays whole until the new one is."""
    write_files({Path(path).expanduser(): partial(write_model, model)})


def write_model(model: Model, file: BinaryIO) -> None:
    gallery, thresholds = model.gallery.portable(), model.thresholds
    arrays: dict[str, Any] = {
        _VERSION_KEY: FORMAT_VERSION,
        **asdict(model.settings),
        "split": portable(model.split),
        "dims": model.dims,
        "eigenvalues": model.spectrum.eigenvalues,
        "eigenvalues_rest": model.spectrum.rest,
        "method_arrays": np.array(list(model.arrays), str),
        **model.arrays,
        "projections": model.projections,
        "spread": model.spread,
        "images": gallery.images,
        "labels": gallery.labels.astype(str),
        "names": gallery.names,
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
    with _opened(Path(path).expanduser()) as (archive, version):
        arrays = {name[:-4]: _read(archive, name[:-4]) for name in archive.namelist()}
        if version == 1:  # It held every eigenvalue.
            arrays["eigenvalues_rest"] = np.array(0.0)
        return _assemble(arrays)


def enrolled_people(path: Path) -> list[str]:
    """Return who was added to a saved model after training, without reading the rest of it."""
    with _opened(path) as (archive, _):
        return list(dict.fromkeys(_read(archive, "labels")[_read(archive, "enrolled")].tolist()))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, int]]:
    """Yield a model's archive and its format."""
    remedy = "write a new one with `eigenfaces train`"
    try:
        file = path.open("rb")
    except OSError as error:
        raise DataError(
            f"Cannot open the model {path}: {error.strerror}. Check the name, or {remedy}."
        ) from error
    damaged = f"{path} is cut off, damaged or not an eigenfaces model. Copy it again, or {remedy}."
    with file, explaining(lambda _: stand_in(path) or damaged), zipfile.ZipFile(file) as archive:
        if f"{_VERSION_KEY}.npy" not in archive.namelist():
            raise DataError(f"{path} is not an eigenfaces model. Name one, or {remedy}.")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise DataError(damaged)
        version = _read(archive, _VERSION_KEY).item()
        if version > FORMAT_VERSION:
            raise DataError(
                f"{path} has model format {version}, and this eigenfaces reads up to "
                f"{FORMAT_VERSION}. Upgrade eigenfaces."
            )
        yield archive, version


def _read(archive: zipfile.ZipFile, key: str) -> NDArray[Any]:
    with archive.open(f"{key}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        # zipfile checks a member's CRC only on reaching its end.
        if member.read(1):
            raise ValueError(f"{key} is longer than its header says")
        return array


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
        Spectrum(values["eigenvalues"], float(values["eigenvalues_rest"])),
        {key: arrays[key] for key in values["method_arrays"].tolist()},
        gallery,
        values["projections"],
        values["spread"],
        values["enrolled"],
        values["false_accept"],
        Thresholds(values["stranger_distances"], values["stranger_people"], face_check),
    )

    _check_arrays_fit(model)
    return model


def _check_arrays_fit(model: Model) -> None:
    gallery, thresholds = model.gallery, model.thresholds
    # Using the model once shows whether its arrays fit, whatever its method.
    one_face = gallery.select(slice(1))
    thresholds.face_check.are_faces(one_face.images)
    [n_coordinates] = model.spread.shape
    checks = (
        model.project(one_face).shape == (1, n_coordinates),
        model.projections.shape == (len(gallery), n_coordinates),
        model.enrolled.shape == (len(gallery),),
        model.enrolled.dtype == bool,
        gallery.labels.dtype.kind == "U",
        len(model.eigenvalues) == model.dims,
        n_coordinates % model.dims == 0,
        model.spectrum.rest >= 0,
        0 <= thresholds.n_people <= len(thresholds.stranger_distances),
        0 < model.false_accept < 1,
    )
    if not all(checks):
        raise ValueError("the arrays do not fit one another")
