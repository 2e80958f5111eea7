"""Reads faces from the arrays of a .mat, .npy or .npz file."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Pixels
from eigenfaces.datasets.array_files import Variables, read_variables
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.labels import in_runs
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.request import BY_RUNS, Request
from eigenfaces.errors import DataError, first_few

_IMAGE_KEYS = ("images", "fea", "faces", "x", "data")
_LABEL_KEYS = ("labels", "gnd", "label", "y", "target")
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def read_matrices(path: Path, request: Request) -> FaceSet:
    variables = read_variables(path)
    array = _find_images(variables, path)
    label_key = _find_labels(variables, array, path)
    labels = _as_text(variables[label_key], path) if label_key else None
    if labels is None and not request.per_person:
        raise DataError(
            f"{path} has no labels (an array named gnd or labels). "
            "If every ten images in a row are one person, add --per-person 10."
        )
    if request.shape is None and all(
        np.size(variables.get(k, [])) == 1 for k in ("width", "height")
    ):
        request = request._replace(shape=(int(variables["width"]), int(variables["height"])))

    if array.ndim == 4 and array.shape[-1] == 3:
        array = _greys(array, path) @ _LUMA
    from_matlab = path.suffix.lower() == ".mat"
    array = _images_first(array, labels, request, from_matlab, path)
    check_set_size(path, len(array), array[0].size)
    images = _greys(array, path)
    if images.ndim == 2:
        images = _unflatten(images, request, from_matlab, path)

    found_by = f"the array {label_key}"
    if labels is None:
        labels, found_by = in_runs(len(images), request.per_person or 1, str(path)), BY_RUNS
    names = [f"image {number}" for number in range(1, len(images) + 1)]
    return FaceSet(images, np.array(labels), np.array(names), str(path), Reading(found_by))


def _find_images(variables: Variables, path: Path) -> NDArray[Any]:
    matrices = {
        key: array
        for key, array in variables.items()
        if array.ndim > 1 and array.dtype.kind in "buif" and key not in _LABEL_KEYS
    }
    named = [key for key in _IMAGE_KEYS if key in matrices]
    if not named and len(matrices) != 1:
        raise DataError(
            f"Cannot tell which array of {path} holds the images: it has "
            f"{first_few(list(variables), 6) or 'none'}. Save them as one plain matrix "
            "named fea or images; cell arrays and structs are not read."
        )
    return matrices[(named or list(matrices))[0]]


def _find_labels(variables: Variables, images: NDArray[Any], path: Path) -> str | None:
    named = [key for key in _LABEL_KEYS if key in variables]
    fitting = [
        key
        for key, array in variables.items()
        if array.shape in (images.shape[:1], images.shape[-1:])
        and len(set(map(str, array))) <= len(array) / 2
    ]
    if not named and len(fitting) > 1:
        raise DataError(
            f"The labels in {path} may be {' or '.join(fitting)}. Name them gnd or labels."
        )
    return next(iter(named + fitting), None)


def _as_text(labels: NDArray[Any], path: Path) -> list[str]:
    kind = labels.dtype.kind
    if labels.ndim == 1 and not (kind == "f" and (labels != np.rint(labels)).any()):
        if kind == "S":
            labels = np.char.decode(labels, errors="replace")
        texts = [f"{label:.0f}" if kind == "f" else str(label).strip() for label in labels.tolist()]
        if all(texts):
            return texts
    raise DataError(f"The labels in {path} are not a name or a whole number for each image.")


def _images_first(
    array: NDArray[Any], labels: list[str] | None, request: Request, from_matlab: bool, path: Path
) -> NDArray[Any]:
    """Find whether the first or the last axis counts the images, and make it the first."""
    readings = [array, np.moveaxis(array, -1, 0)] if array.ndim < 4 and array.size else []
    if from_matlab and array.ndim == 3:
        readings.reverse()
    if labels is not None:
        fitting = [each for each in readings if len(each) == len(labels)]
        wanted = f"its {len(labels)} labels"
    else:
        fitting = [each for each in readings if len(each) % (request.per_person or 1) == 0]
        wanted = f"--per-person {request.per_person}"
    shape = " x ".join(map(str, array.shape))
    if not fitting:
        raise DataError(
            f"The {shape} array in {path} does not fit {wanted}. "
            "Its first or last axis must count the images."
        )
    if len(fitting) == 2 and array.ndim == 2 and array.shape[0] != array.shape[1]:
        fitting = [each for each in fitting if _image_size(each.shape[1], request)]
        if len(fitting) != 1:
            raise DataError(
                f"The images in {path} may be the rows or the columns of its {shape} array. "
                "Give one image's width and height with --shape, such as 92x112."
            )
    if array.ndim == 3:
        # No face is a long strip. If that does not decide, the format's custom does.
        return min(fitting, key=lambda each: (each.shape[:0:-1] != request.shape, _is_strip(each)))
    return fitting[0]


def _is_strip(images: NDArray[Any]) -> bool:
    return bool(max(images.shape[1:]) > 1.5 * min(images.shape[1:]))


def _image_size(n_pixels: int, request: Request) -> tuple[int, int] | None:
    width, height = request.shape or (math.isqrt(n_pixels),) * 2
    return (width, height) if width * height == n_pixels and width > 0 else None


def _unflatten(rows: Pixels, request: Request, from_matlab: bool, path: Path) -> Pixels:
    size = _image_size(rows.shape[1], request)
    if size is None:
        raise DataError(
            f"Each image in {path} has {rows.shape[1]} pixels. "
            "Give a width and a height that multiply to that with --shape, such as 92x112."
        )
    width, height = size
    if from_matlab:  # It lays an image out column by column.
        return np.ascontiguousarray(rows.reshape(-1, width, height).transpose(0, 2, 1))
    return rows.reshape(-1, height, width)


def _greys(array: NDArray[Any], path: Path) -> Pixels:
    """Bring values that run to 1, 255 or 65535 to 0..255."""
    if array.dtype == np.uint8:
        return np.array(array, order="C")
    low, high = float(array.min()), float(array.max())
    white = next((white for white in (1, 255, 65535) if high <= white * 1.001), math.nan)
    # Far below white, as in normalised rows, rounding to 8 bits would wipe the faces out.
    if not (low >= 0 and (high >= white / 4 or (white == 255 and array.dtype.kind != "f"))):
        raise DataError(
            f"The values in {path} run from {low:g} to {high:g}, so they are not grey levels. "
            "Scale them to 0..255 or 0..1."
        )
    greys = np.empty(array.shape, np.uint8)
    for place, values in enumerate(array):
        greys[place] = np.rint(np.minimum(values * (255 / white), 255))
    return greys
