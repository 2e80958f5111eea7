"""Saves and loads a model as an .npz of plain arrays. docs/model-file.md gives the format."""

import zipfile
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from eigenfaces import kl
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.limits import MAX_SET_PIXELS
from eigenfaces.errors import DataError
from eigenfaces.files import write_files
from eigenfaces.recognition.likeness import OUTLINE_LENGTH
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.settings import Settings
from eigenfaces.recognition.thresholds import Thresholds

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 6 * MAX_SET_PIXELS  # The gallery at one byte a pixel, a full basis at four.

_VERSION_KEY = "eigenfaces_format"
# For each array, the kind of its dtype and its number of axes.
_ARRAYS = {
    "mean": ("f", 1),
    "eigenvalues": ("f", 1),
    "basis": ("f", 2),
    "projections": ("f", 2),
    "images": ("u", 3),
    "labels": ("U", 1),
    "names": ("U", 1),
    "source": ("U", 0),
    "split": ("U", 0),
    "skip": ("i", 0),
    "center": ("b", 0),
    "resized": ("b", 0),
    "enrolled": ("b", 1),
    "stranger_distances": ("f", 1),
    "stranger_people": ("i", 0),
    "max_residual": ("f", 0),
    "face_outlines": ("f", 2),
    "min_likeness": ("f", 0),
    "false_accept": ("f", 0),
}


class NewerModelError(DataError):
    """The file is a sound model, of a format that this release does not know."""


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model; an earlier file of that name stays whole until the new one is."""
    write_files({Path(path).expanduser(): partial(write_model, model)})


def write_model(model: Model, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {
        _VERSION_KEY: FORMAT_VERSION,
        "mean": model.transform.mean,
        "eigenvalues": model.transform.eigenvalues,
        "basis": model.transform.basis.astype(np.float32),
        "projections": model.projections,
        "images": model.gallery.images,
        "labels": model.gallery.labels.astype(str),
        "names": model.gallery.names.astype(str),
        "source": model.gallery.source,
        "split": model.settings.split,
        "skip": model.settings.skip,
        "center": bool(model.settings.center),
        "resized": model.gallery.reading.resized,
        "enrolled": model.enrolled,
        "stranger_distances": model.thresholds.stranger_distances,
        "stranger_people": model.thresholds.n_people,
        "max_residual": model.thresholds.max_residual,
        "face_outlines": model.thresholds.face_outlines,
        "min_likeness": model.thresholds.min_likeness,
        "false_accept": model.false_accept,
    }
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
        return {key: read(key) for key in _ARRAYS}


def _assemble(arrays: dict[str, NDArray[Any]]) -> Model:
    for key, (kind, n_axes) in _ARRAYS.items():
        array = arrays[key]
        if (array.dtype.kind, array.ndim) != (kind, n_axes):
            raise ValueError(f"{key} is {array.dtype} of shape {array.shape}")
        if kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"{key} is not finite")

    settings = Settings(str(arrays["split"]), int(arrays["skip"]), bool(arrays["center"]))
    transform = kl.Transform(arrays["mean"], arrays["eigenvalues"], arrays["basis"])
    gallery = FaceSet(
        arrays["images"],
        arrays["labels"],
        arrays["names"],
        str(arrays["source"]),
        Reading("the model", resized=bool(arrays["resized"])),
    )
    thresholds = Thresholds(
        arrays["stranger_distances"],
        int(arrays["stranger_people"]),
        float(arrays["max_residual"]),
        arrays["face_outlines"],
        float(arrays["min_likeness"]),
    )
    model = Model(
        settings,
        transform,
        gallery,
        arrays["projections"],
        arrays["enrolled"],
        thresholds,
        float(arrays["false_accept"]),
    )

    n_pixels = gallery.width * gallery.height
    if not (
        len(model.projections) == len(model.enrolled) == len(gallery) > 0
        and 0 <= thresholds.n_people <= len(thresholds.stranger_distances)
        and thresholds.face_outlines[0].shape == (OUTLINE_LENGTH,)
        and 0 < model.false_accept < 1
        and len(model.eigenvalues) == model.dims > 0
        and model.mean.shape == (n_pixels,)
        and model.basis.shape == (model.dims, n_pixels)
        and (transform.eigenvalues > 0).all()
    ):
        raise ValueError("the arrays do not fit one another")
    return model
