"""The values of a set: how they are held with nothing lost, and how they are shown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Pixels, Samples, as_levels, slices
from eigenfaces.errors import DataError

Levels = tuple[float, float]  # the values that are shown as black and as white

GREY_LEVELS: Levels = (0, 255)
_LARGEST = 1e15  # Its square still fits in float32, which some features work in.


def as_held(images: NDArray[Any], source: str, in_place: bool = False) -> Samples:
    """Return bytes where those lose nothing, and otherwise floats. Images of 0..1 go on 0..255."""
    if images.dtype == np.uint8:
        return np.ascontiguousarray(images)
    low, high = float(images.min()), float(images.max())
    if not -_LARGEST < low <= high < _LARGEST:
        _refuse_the_first_bad_value(images, source)
    held = np.ascontiguousarray(images, np.float32 if np.can_cast(images.dtype, "f4") else float)
    parts, slack = slices(len(held), 2**18 // held[0].size), 0.0
    # Resizing overshoots a little. Centred values lie further below zero.
    if (
        held.ndim > 2
        and low >= -high / 8
        and high <= 1.125
        and not _have_unit_length(held[parts[0]])
    ):
        held = np.multiply(held, 255, out=held if in_place or held is not images else None)
        slack = 1e-4  # Bytes that were divided by 255 come back with rounding error.
    are_whole = (np.abs(held[some] - np.rint(held[some])).max() <= slack for some in parts)
    if low >= 0 and high <= (1 + slack if slack else 255) and all(are_whole):
        return np.concatenate([as_levels(held[some], np.uint8) for some in parts])
    return held


def levels_of(images: Samples) -> Levels:
    """Values that look like grey levels are shown as such. Any others are stretched."""
    if images.dtype == np.uint8 or not images.size:
        return GREY_LEVELS
    low, high = float(images.min()), float(images.max())
    return GREY_LEVELS if low == high or (low >= 0 and 64 <= high <= 256) else (low, high)


def as_picture(values: Samples, levels: Levels) -> Pixels:
    if values.dtype == np.uint8 and levels == GREY_LEVELS:
        return np.asarray(values, np.uint8)
    black, white = levels
    return as_levels((values - float(black)) * (255 / (white - black)), np.uint8)


def are_on_one_scale(new: Samples, trained: Samples) -> bool:
    """Whether their values are of a like size, and both centred or both not."""
    if new.ndim == 2:
        some = (rows[:: 1 + len(rows) // 1000] for rows in (new, trained))
        sizes, below_zero = [np.square(rows, dtype=float).mean() ** 0.5 for rows in some], [0.0]
    else:
        levels = [levels_of(images[:: 1 + len(images) // 1000]) for images in (new, trained)]
        sizes = [white - black for black, white in levels]
        below_zero = [-black / (white - black) for black, white in levels]
    darkest = 3 if len(new) >= 5 else 8  # A few photos may well be dark.
    is_alike = sizes[1] / darkest <= sizes[0] <= 3 * sizes[1]
    return bool(is_alike) and not (min(below_zero) <= 0 and max(below_zero) > 0.25)


def _have_unit_length(images: Samples) -> bool:
    lengths = np.square(images, dtype=float).reshape(len(images), -1).sum(axis=1)
    return bool(np.allclose(lengths, 1, atol=0.02))


def _refuse_the_first_bad_value(images: NDArray[Any], source: str) -> None:
    for number, image in enumerate(images, 1):
        for place in np.argwhere(~(np.abs(image.astype(float)) < _LARGEST))[:1]:
            axes = ("row", "column", "channel") if image.ndim > 1 else ("column",)
            where = ", ".join(f"{axis} {at + 1}" for axis, at in zip(axes, place, strict=False))
            raise DataError(
                f"In {source}, {'image' if image.ndim > 1 else 'vector'} {number} has "
                f"{image[tuple(place)]:g} at {where}, counting from 1. Every value must be a "
                f"number under {_LARGEST:g}. Correct it, or leave that one out."
            )
