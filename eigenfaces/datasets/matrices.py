"""Reads faces from the arrays of a .mat, .npy or .npz file."""

import math
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Pixels, slices
from eigenfaces.choices import Size
from eigenfaces.datasets.advice import per_person_advice, shapes_for
from eigenfaces.datasets.array_files import LABEL_KEYS, Variables, find_variable, read_variables
from eigenfaces.datasets.depths import bits_used, depth_note, to_8_bits
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.labels import in_runs
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.request import BY_RUNS, Request
from eigenfaces.errors import DataError, NoLabelsError, first_few

Array = NDArray[Any]
Layout = Literal["matlab", "numpy", "table"]  # A table always has an image on each row.

_IMAGE_KEYS = ("images", "fea", "faces", "x", "data")
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Labelling(NamedTuple):
    labels: list[str]
    found_by: str


def read_matrices(path: Path, request: Request) -> FaceSet:
    variables = read_variables(path)
    key = _find_images(variables, path)
    array = variables[key]
    label_key = _find_labels(variables, array, path)
    if not (label_key or request.per_person):
        # Of a matrix's two sides, the number of pixels is nearly always the greater.
        counts = [min(array.shape)] if array.ndim == 2 else _counts(array, path)
        raise NoLabelsError(
            f"{path} has no labels (an array named gnd or labels). {per_person_advice(*counts)}"
        )
    sides = [variables.get(find_variable(variables, [k], path) or "") for k in ("width", "height")]
    width, height = (int(side) if side is not None and side.size == 1 else 0 for side in sides)
    if request.shape is None and width and height:
        request = request._replace(shape=(width, height))
    layout: Layout = "matlab" if path.suffix.lower() == ".mat" else "numpy"
    has_custom = array.ndim == 2 and (layout == "numpy" or key.lower() == "fea")
    if len(set(array.shape)) == 1 and not has_custom:
        raise DataError(
            f"All the sides of the array in {path} are equal, so either end may count the images. "
            "Save it with an image on each row, under the name fea."
        )
    labelling = None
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
    images, notes = _grey_levels(array, source)
    if images.ndim == 4:
        images = np.array([np.rint(image @ _LUMA) for image in images], np.uint8)
    elif images.ndim == 2:
        images = _unflatten(images, request.shape, layout, source)

    labelling = labelling or Labelling(
        in_runs(len(images), request.per_person or 1, source), BY_RUNS
    )
    names = np.array([f"image {number}" for number in range(1, len(images) + 1)])
    reading = Reading(labelling.found_by, notes=notes)
    return FaceSet(images, np.array(labelling.labels), names, source, reading)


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


def _has_size(images: Array, size: Size) -> bool:
    return images.shape[1:3] in (size[::-1], (math.prod(size),))


def _unflatten(rows: Pixels, size: Size | None, layout: Layout, source: str) -> Pixels:
    n_pixels = rows.shape[1]
    width, height = size or (math.isqrt(n_pixels),) * 2
    if width * height != n_pixels:
        offers = " or ".join(f"--shape {each}" for each in shapes_for(n_pixels))
        remedy = (
            f"Give its width and height, such as {offers}"
            if offers
            else "No --shape of a face has that many. Check that it holds nothing but pixels"
        )
        raise DataError(f"Each image in {source} has {n_pixels} pixels. {remedy}.")
    if layout == "matlab":  # It lays an image out column by column.
        return np.ascontiguousarray(rows.reshape(-1, width, height).transpose(0, 2, 1))
    return rows.reshape(-1, height, width)


def _grey_levels(array: Array, source: str) -> tuple[Pixels, tuple[str, ...]]:
    """Bring whole numbers of up to 16 bits, or others that run to 1, 255 or 65535, to 0..255."""
    if array.dtype == np.uint8:
        return np.array(array, order="C"), ()
    low, high = float(array.min()), float(array.max())
    parts = [array[some] for some in slices(len(array), 2**20 // array[0].size)]
    are_whole = array.dtype.kind != "f" or all((part == np.rint(part)).all() for part in parts)
    if are_whole and low >= 0 and 1 < high < 2**16:
        bits = 8 if high < 256 else max(bits_used(part.astype(np.uint16)) for part in parts)
        grey_levels = np.concatenate([to_8_bits(part, bits) for part in parts])
        return np.ascontiguousarray(grey_levels), () if bits in (8, 16) else (
            depth_note(source, bits),
        )

    # FaceSet holds 8 bits, and rounding to those would change the results.
    lengths = np.concatenate(
        [np.square(part, dtype=float).reshape(len(part), -1).sum(axis=1) for part in parts]
    )
    if low >= 0 and np.allclose(lengths, 1, atol=1e-3):
        raise DataError(
            f"The images in {source} are scaled to unit length, so they are not grey levels, and "
            "rounding them to 8 bits would change the results. Give the grey levels themselves."
        )
    white = next((white for white in (1, 255, 65535) if high <= white * 1.001), math.nan)
    if not (low >= 0 and high >= white / 4):
        raise DataError(
            f"The values in {source} run from {low:g} to {high:g}, so they are not grey levels. "
            "Scale them to 0..255 or 0..1."
        )
    grey_levels, error = np.empty(array.shape, np.uint8), 0.0
    for index, values in enumerate(array):
        scaled = np.minimum(values * (255 / white), 255)
        grey_levels[index] = np.rint(scaled)
        error = max(error, float(np.abs(grey_levels[index] - scaled).max()))
    return grey_levels, (
        f"The values of {source}, from 0 to {white}, are rounded to 8 bits.",
    ) if error > 0.01 else ()
