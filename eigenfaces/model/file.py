"""Saves and loads a model as an .npz of plain arrays. docs/model-file.md gives the format."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from eigenfaces.choices import STEPS
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.limits import MAX_SET_PIXELS
from eigenfaces.datasets.names import portable
from eigenfaces.errors import DataError, EigenfacesError, explaining, stand_in
from eigenfaces.files import write_files
from eigenfaces.model.face_check import FaceCheck
from eigenfaces.model.model import Model
from eigenfaces.model.thresholds import Thresholds
from eigenfaces.recogniser import Recogniser
from eigenfaces.spectrum import Spectrum
from eigenfaces.steps import OPTION_DEFAULTS, OPTIONS, name_of, params_of

FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 6 * MAX_SET_PIXELS  # The gallery at one byte a pixel, a full basis at four.

_VERSION_KEY = "eigenfaces_format"


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model; an earlier file of that name stays whole until the new one is."""
    write_files({Path(path).expanduser(): partial(write_model, model)})


def write_model(model: Model, file: BinaryIO) -> None:
    gallery, thresholds = model.gallery.portable(), model.thresholds
    steps, method = model.recogniser.steps_, model.recogniser.method_
    parameters = {
        f"{role}.{name}": value.item() if isinstance(value, np.generic) else value
        for role, step in steps.items()
        for name, value in params_of(step).items()
        if name not in ("n_components", "energy", "solver")  # The arrays show what came of these.
    }
    arrays: dict[str, Any] = {
        _VERSION_KEY: FORMAT_VERSION,
        **{role: name_of(role, step) for role, step in steps.items()},
        **{
            name: parameters.get(f"{role}.{name}", OPTION_DEFAULTS[name])
            for name, role in OPTIONS.items()
        },
        "parameters": json.dumps(parameters),
        "split": portable(model.split),
        "dims": model.dims,
        "eigenvalues": model.spectrum.eigenvalues,
        "eigenvalues_rest": model.spectrum.rest,
        "method_arrays": np.array(method.stored, str),
        **{name: getattr(method, f"{name}_") for name in method.stored},
        "projections": model.projections,
        "spread": model.recogniser.nearest().scale_,
        "images": gallery.images,
        "labels": gallery.labels.astype(str),
        "names": gallery.names,
        "source": gallery.source,
        "resized": gallery.reading.resized,
        "detect": gallery.reading.detected,
        "threshold": -1.0 if model.threshold is None else model.threshold,
        "own_distances": thresholds.own_distances,
        "typical_strangers": thresholds.is_typical,
        "enrolled": model.enrolled,
        "false_accept": model.false_accept,
        "stranger_distances": thresholds.stranger_distances,
        "stranger_people": thresholds.n_people,
        **{f"face_{key}": value for key, value in thresholds.face_check._asdict().items()},
    }
    if "basis" in arrays:
        arrays["basis"] = arrays["basis"].astype(np.float32)
    np.savez(file, **arrays)


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model, or raise DataError if the file is cut off, foreign or too new."""
    with _opened(Path(path).expanduser()) as (archive, version):
        arrays = {name[:-4]: _read(archive, name[:-4]) for name in archive.namelist()}
        if not all(np.isfinite(each).all() for each in arrays.values() if each.dtype.kind == "f"):
            raise ValueError("a number is not finite")
        values: dict[str, Any] = {
            key: array if array.ndim else array.item() for key, array in arrays.items()
        }
        try:
            return _assemble(_migrated(values, version))
        except EigenfacesError as error:  # Its advice is about options, which a file has not.
            raise ValueError("the settings make no sense") from error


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


def _migrated(values: dict[str, Any], version: int) -> dict[str, Any]:
    if version < 2:  # It held every eigenvalue.
        values["eigenvalues_rest"] = 0.0
    if version < 3:  # Today's defaults were its constants, and its "fisherfaces" had a ridge.
        values["method"] = {"fisherfaces": "rlda"}.get(values["method"], values["method"])
        values |= {"classifier": "nearest", "parameters": "{}", "normalize": False}
        values |= {
            "detect": False,
            "threshold": -1.0,
            "own_distances": np.zeros(0),
            "typical_strangers": False,
        }
        if "samples" in values:  # A kernel model that kept the mean in had no use for these.
            values.setdefault("column_sums", np.zeros(len(values["samples"])))
    return values


def _assemble(values: dict[str, Any]) -> Model:
    reading = Reading("the model", resized=values["resized"], detected=values["detect"])
    gallery = FaceSet(
        values["images"], values["labels"], values["names"], values["source"], reading
    )
    face_check = FaceCheck(*(values[f"face_{key}"] for key in FaceCheck._fields))
    thresholds = Thresholds(
        values["stranger_distances"],
        values["stranger_people"],
        face_check,
        values["own_distances"],
        values["typical_strangers"],
    )
    recogniser = _recogniser(values, gallery)
    model = Model(
        recogniser,
        values["split"],
        gallery,
        values["enrolled"],
        thresholds,
        values["false_accept"],
        values["threshold"] if values["threshold"] >= 0 else None,
    )

    # Using the model once shows whether its arrays fit, whatever its method.
    one_face = gallery.select(slice(1))
    face_check.are_faces(one_face.images)
    whole = recogniser.method_.transform(recogniser.features_.transform(one_face.images))
    checks = (
        whole.shape == (1, recogniser.width_),
        values["spread"].shape == (recogniser.width_,),
        model.enrolled.shape == (len(gallery),),
        model.enrolled.dtype == bool,
        gallery.labels.dtype.kind == "U",
        len(model.eigenvalues) == model.dims,
        recogniser.skip_ >= 0,
        recogniser.width_ % model.dims == 0,
        model.spectrum.rest >= 0,
        0 <= thresholds.n_people <= len(thresholds.stranger_distances),
        0 < model.false_accept < 1,
    )
    if not all(checks):
        raise ValueError("the arrays do not fit one another")
    return model


def _recogniser(values: dict[str, Any], gallery: FaceSet) -> Recogniser:
    """Put back what `Recogniser.fit` learned."""
    # Only our own names are looked up, so a file can never make us import anything.
    if not all(values[role] in names for role, names in STEPS.items()):
        raise ValueError("a step is not one of ours")
    options = {name: values[name] for name in OPTIONS if values[name] != OPTION_DEFAULTS[name]}
    parameters = json.loads(values["parameters"])
    recogniser = Recogniser(
        **{role: values[role] for role in STEPS},
        **options,
        set={key: value for key, value in parameters.items() if key.split(".")[1] not in OPTIONS},
    )
    features, method, classifier = recogniser.steps(gallery.images.shape[1:]).values()
    method.n_features_in_ = features.fit_transform(gallery.images[:1]).shape[1]
    method.n_components_ = values["dims"]
    method.spectrum_ = Spectrum(values["eigenvalues"], float(values["eigenvalues_rest"]))
    for name in set(method.stored) & set(values):
        setattr(method, f"{name}_", values[name])

    recogniser.features_, recogniser.method_, recogniser.classifier_ = features, method, classifier
    recogniser.dims_, recogniser.width_ = values["dims"], values["projections"].shape[1]
    recogniser.image_shape_ = gallery.images.shape[1:]
    if values["classifier"] == "nearest":
        classifier.scale_ = values["spread"]
    return recogniser.with_gallery(values["projections"], gallery.person_numbers)
