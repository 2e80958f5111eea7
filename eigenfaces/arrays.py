"""The kinds of array that modules pass to one another, and small helpers for them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigenfaces.errors import DataError

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Strings = NDArray[np.str_]
Mask = NDArray[np.bool_]
Samples = Pixels | Floats


def finite_floats(values: ArrayLike) -> Floats:
    """Take a caller's numbers, refusing what would turn every result into NaN."""
    array = np.asarray(values, np.float64)
    if not (array.size and -1e100 < array.min() <= array.max() < 1e100):
        raise DataError(
            "The values are empty, not numbers, or past 1e100. Correct or rescale them."
        )
    return array


def slices(length: int, size: int) -> list[slice]:
    """Cut an axis into pieces of that size, or of 1 if it is less."""
    size = max(1, size)
    return [slice(start, start + size) for start in range(0, length, size)]


def as_levels(values: Floats | Integers, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Round values to the nearest that a picture of this type can hold."""
    return np.asarray(np.rint(values).clip(0, np.iinfo(dtype).max), dtype)


def take(rows: NDArray[Any], indices: Integers) -> NDArray[Any]:
    """Return the rows at ascending indices; without a copy, if they stand together."""
    if len(indices) and indices[-1] - indices[0] == len(indices) - 1:
        return rows[indices[0] : indices[-1] + 1]
    return rows[indices]


def grouped(labels: Integers) -> list[Integers]:
    """Return the indices of each label, in the sorted order of the labels."""
    _, counts = np.unique(labels, return_counts=True)
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(counts)[:-1])


def fit_to_size(grey_levels: Pixels, size: tuple[int, int]) -> Pixels:
    """Scale an image to cover `size` and trim what overhangs, evenly. Nothing is stretched."""
    if grey_levels.shape[::-1] == size:
        return grey_levels
    from PIL import Image, ImageOps

    return np.asarray(ImageOps.fit(Image.fromarray(grey_levels), size, Image.Resampling.LANCZOS))


def identical_groups(*sets: Pixels) -> list[list[int]]:
    """Return the groups of equal rows, which are numbered on through all the sets."""
    rows = [row for rows in sets for row in rows]
    # A glance at a few pixels tells nearly all images apart.
    alike = _groups(range(len(rows)), lambda index: rows[index][::61].tobytes())
    return sorted(
        group for some in alike for group in _groups(some, lambda index: rows[index].tobytes())
    )


def _groups(indices: Iterable[int], key: Callable[[int], bytes]) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for index in indices:
        groups.setdefault(key(index), []).append(index)
    return [group for group in groups.values() if len(group) > 1]
