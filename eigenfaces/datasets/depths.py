"""Brings grey levels of more than 8 bits down to 8."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Pixels
from eigenfaces.errors import StrayError, first_few

_DEPTHS = (8, 10, 12, 14, 16)


def bits_used(values: NDArray[Any]) -> int:
    """Return the fewest bits that hold the values. Cameras store 10 to 14 bits in 16, unsaid."""
    brightest = int(values.max())
    if brightest and not (values % 257).any():  # These were stretched from 8 bits to all 16.
        return 16
    return next(bits for bits in _DEPTHS if brightest < 2**bits)


def to_8_bits(values: NDArray[Any], bits: int) -> Pixels:
    return np.asarray(np.rint(values / 257) if bits == 16 else values // 2 ** (bits - 8), np.uint8)


def check_depths(source: str, depths: dict[str, int]) -> tuple[str, ...]:
    """Return what to say of a set's depth, refusing one that a few bright pixels would ruin."""
    deepest = max(depths.values())
    dark = [name for name, bits in depths.items() if bits <= deepest - 4]
    if len(dark) > len(depths) / 2:
        bright = [name for name, bits in depths.items() if bits > deepest - 4]
        raise StrayError(
            f"In {source}, {first_few(bright)} reach {deepest} bits, which would leave all the "
            "others nearly black. Look for stuck pixels, or save all at one depth.",
            bright,
        )
    notes = [depth_note(source, deepest)] if deepest < 16 else []
    if dark:
        notes.append(
            f"In {source}, {first_few(dark)} use far fewer than {deepest} bits, and come out dark."
        )
    return tuple(notes)


def depth_note(source: str, bits: int) -> str:
    return f"The grey levels of {source} are read as {bits}-bit: no more bits than that are used."
