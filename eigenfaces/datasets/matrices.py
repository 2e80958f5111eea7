"""Reads faces from the arrays of a .mat, .npy or .npz file."""

import math
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import as_grey, is_coloured
from eigenfaces.choices import NO_SHAPE, Size
from eigenfaces.datasets.advice import per_person_advice, shapes_for
from eigenfaces.datasets.array_files import LABEL_KEYS, Variables, find_variable, read_variables
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.labels import in_runs
from eigenfaces.datasets.levels import as_held
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.request import BY_RUNS, Request
from eigenfaces.errors import DataError, NoLabelsError, first_few

Array = NDArray[Any]
Layout = Literal["matlab", "numpy", "table"]  # A table always has an image on each row.

_VECTOR_KEYS = ("features", "embeddings")
_IMAGE_KEYS = ("images", "fea", "faces", "x", "data", *_VECTOR_KEYS)


class Labelling(NamedTuple):
    labels: list[str]
    found_by: str


def read_matrices(path: Path, request: Request) -> FaceSet:
    variables = read_variables(path)
    if request.shape and request.per_person == 1:  # There may be only one image, or one vector.
        variables = {key: _as_several(each, request.shape) for key, each in variables.items()}
    key = _find_images(variables, path)
    array = variables[key]
    is_named_so = key.lower() in _VECTOR_KEYS and array.ndim == 2 and array.dtype != np.uint8
    if not request.shape and (is_named_so or str(variables.get("shape")) == NO_SHAPE):
        request = request._replace(vectors=True)
    label_key = _find_labels(variables, array, path)
    if not (label_key or request.per_person):
        # Of a matrix's two sides, the number of pixels is nearly always the greater.
        counts = [min(array.shape)] if array.ndim == 2 else _counts(array, path)
        raise NoLabelsError(
            f"{path} has no labels (an array named gnd or labels). {per_person_advice(*counts)}"
        )
    sides = [variables.get(find_variable(variables, [k], path) or "") for k in ("width", "height")]
    width, height = (int(side) if side is not None and side.size == 1 else 0 for side in sides)
    if not (request.shape or request.vectors) and width and height:
        request = request._replace(shape=(width, height))
    layout: Layout = "matlab" if path.suffix.lower() == ".mat" else "numpy"
    has_custom = array.ndim == 2 and (layout == "numpy" or key.lower() == "fea")
    if len(set(array.shape)) == 1 and not has_custom:
        raise DataError(
            f"All the sides of the array in {path} are equal, so either end may count the images. "
            "Save it with an image on each row, under the name fea."
        )
    labelling = None
    if request.vectors and not label_key and (has_custom or len(array) == 1):
        layout = "table"
    if label_key:
        labelling = Labelling(_as_text(variables[label_key], path), f"the array {label_key}")
    return faces_from_array(array, labelling, request, str(path), layout)


def faces_from_array(
    array: Array, labelling: Labelling | None, request: Request, source: str, layout: Layout
) -> FaceSet:
    labels = labelling.labels if labelling else None
    if layout != "table":
        array = _images_first(array, labels, request, layout, source)
    check_set_size(source, len(array), array[0].size)
    if array.ndim == 2 and not (request.vectors or _can_only_be_vectors(array, request)):
        array = _unflatten(array, request.shape, layout, source)
    images, has_color = as_held(array, source, in_place=True), array.ndim == 4
    if has_color and not request.color:
        has_color = any(map(is_coloured, images))
        images = np.array([as_grey(image) for image in images])

    labelling = labelling or Labelling(
        in_runs(len(images), request.per_person or 1, source), BY_RUNS
    )
    reading = Reading(labelling.found_by, made_grey=has_color and not request.color)
    return FaceSet(images, labelling.labels, None, source, reading)


def _as_several(array: Array, size: Size) -> Array:
    is_one = array.shape in ((math.prod(size),), size[::-1], (*size[::-1], 3))
    return array[None] if is_one and array.dtype.kind in "buif" else array


def _find_images(variables: Variables, path: Path) -> str:
    matrices = {
        key: array
        for key, array in variables.items()
        if array.ndim > 1 and array.dtype.kind in "buif" and key.lower() not in LABEL_KEYS
    }
    named = find_variable(matrices, _IMAGE_KEYS, path)
    if not named and len(matrices) != 1:
        raise DataError(
            f"Cannot tell which array of {path} holds the images: it has "
            f"{first_few(list(variables), 6) or 'none'}. Save them as one plain matrix "
            "named fea or images; cell arrays and structs are not read."
        )
    return named or next(iter(matrices))


def _find_labels(variables: Variables, images: Array, path: Path) -> str | None:
    named = find_variable(variables, LABEL_KEYS, path)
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
    return named or next(iter(fitting), None)


def _as_text(labels: Array, path: Path) -> list[str]:
    kind = labels.dtype.kind
    if labels.ndim == 1 and not (kind == "f" and (labels != np.rint(labels)).any()):
        if kind == "S":
            labels = np.char.decode(labels, errors="replace")
        texts = [f"{label:.0f}" if kind == "f" else str(label).strip() for label in labels.tolist()]
        if all(texts):
            return texts
    raise DataError(f"The labels in {path} are not a name or a whole number for each image.")


def _readings(array: Array, layout: Layout) -> list[Array]:
    """Return the array with its first or its last axis in front; the format's custom first."""
    readings = [array, np.moveaxis(array, -1, 0)] if array.size else []
    if layout == "matlab" and array.ndim > 2:
        readings.reverse()
    if array.ndim < 4:
        return readings
    return [
        np.moveaxis(each, axis, -1)
        for each in readings
        for axis in (3, 1)
        if each.ndim == 4 and each.shape[axis] == 3
    ]


def _counts(array: Array, path: Path) -> list[int]:
    readings = _readings(array, "matlab" if path.suffix.lower() == ".mat" else "numpy")
    return [len(each) for each in sorted(readings, key=_is_strip)[:1]] or [len(array)]


def _images_first(
    array: Array, labels: list[str] | None, request: Request, layout: Layout, source: str
) -> Array:
    """Find whether the first or the last axis counts the images, and make it the first."""
    readings, shape = _readings(array, layout), " x ".join(map(str, array.shape))
    if labels is not None:
        fitting = [each for each in readings if len(each) == len(labels)]
        fault = f"its {len(labels)} labels. Its first or last axis must count the images."
    else:
        fitting = [each for each in readings if len(each) % (request.per_person or 1) == 0]
        advice = per_person_advice(min(map(len, readings), default=0))
        fault = f"--per-person {request.per_person}. {advice}"
    if not fitting:
        raise DataError(f"The {shape} array in {source} does not fit {fault}")

    if request.vectors and len({each.shape for each in fitting}) > 1:
        raise DataError(
            f"The vectors in {source} may be the rows or the columns of its {shape} array. "
            "Save it with a vector on each row, under the name fea."
        )
    if request.shape:
        fitting = [each for each in fitting if _has_size(each, request.shape)] or fitting[:1]
    else:
        fitting = [each for each in fitting if not _is_strip(each)] or fitting[:1]
    if len({each.shape for each in fitting}) > 1:
        offers = [
            f"--shape {size} for {len(each)} images"
            for each in sorted(fitting, key=len)
            for size in (
                shapes_for(each.shape[1])[:1] if each.ndim == 2 else ["{2}x{1}".format(*each.shape)]
            )
        ]
        raise DataError(
            f"The images in {source} may be the rows or the columns of its {shape} array. "
            f"Give one image's width and height, such as {' or '.join(offers)}."
        )
    return fitting[0]


def _is_strip(images: Array) -> bool:
    """No face is a long strip."""
    if images.ndim == 2:
        return not shapes_for(images.shape[1])
    return bool(max(images.shape[1:3]) > 1.5 * min(images.shape[1:3]))


def _can_only_be_vectors(rows: Array, request: Request) -> bool:
    """Whole numbers of a length that no face has are more often pixels with a stray column."""
    return not (request.shape or shapes_for(rows.shape[1]) or (rows[0] == np.rint(rows[0])).all())


def _has_size(images: Array, size: Size) -> bool:
    return images.shape[1:3] in (size[::-1], (math.prod(size),))


def _unflatten(rows: Array, size: Size | None, layout: Layout, source: str) -> Array:
    n_pixels = rows.shape[1]
    width, height = size or (math.isqrt(n_pixels),) * 2
    if width * height != n_pixels:
        offers = " or ".join(f"--shape {each}" for each in shapes_for(n_pixels))
        remedy = (
            f"Give its width and height, such as {offers}"
            if offers
            else "No --shape of a face has that many. Check that it holds nothing but pixels"
        )
        if size and n_pixels == 3 * width * height:
            remedy = (
                "Colours can lie in a row in several orders, so save it as N x height x width x 3"
            )
        raise DataError(
            f"Each image in {source} has {n_pixels} pixels. {remedy}. "
            "If the rows are feature vectors, add --shape none."
        )
    if layout == "matlab":  # It lays an image out column by column.
        return rows.reshape(-1, width, height).transpose(0, 2, 1)
    return rows.reshape(-1, height, width)
