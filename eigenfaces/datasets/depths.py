"""Brings grey levels of more than 8 bits down to 8."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Pixels

_DEPTHS = (8, 10, 12, 14, 16)


def bits_used(values: NDArray[Any]) -> int:
    """Return the fewest bits that hold the values. Cameras store 10 to 14 bits in 16, unsaid."""
    brightest = int(values.max())
    if brightest and not (values % 257).any():  # These were stretched from 8 bits to all 16.
        return 16
    return next(bits for bits in _DEPTHS if brightest < 2**bits)


def to_8_bits(values: NDArray[Any], bits: int) -> Pixels:
    return np.asarray(np.rint(values / 257) if bits == 16 else values // 2 ** (bits - 8), np.uint8)


def depth_note(source: str, bits: int) -> str:
    return f"The grey levels of {source} are read as {bits}-bit: no more bits than that are used."
