"""Inner products of rows: the one step of an experiment that touches every pixel."""

import numpy as np

from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.progress import track

# Bytes less 128 multiply to at most 2**14, so a sum of 2**10 such products is at most 2**24.
# Up to there float32 holds every whole number, and it multiplies twice as fast as float64.
_OFFSET = 128
_BLOCK = 1024


def column_blocks(n_columns: int) -> list[slice]:
    """Cut columns into blocks, so that only one block at a time is widened to floats."""
    return slices(n_columns, _BLOCK)


def inner_products(left: Samples, right: Samples) -> Floats:
    """Return `left @ right.T` in float64; for 8-bit rows, with no rounding at all."""
    if left.dtype != np.uint8 or right.dtype != np.uint8:
        return np.asarray(left, np.float64) @ np.asarray(right, np.float64).T

    n_columns = left.shape[1]
    products = np.zeros((len(left), len(right)))
    left_sums, right_sums = np.zeros(len(left)), np.zeros(len(right))
    for block in track(column_blocks(n_columns), "Inner products"):
        a = np.subtract(left[:, block], _OFFSET, dtype=np.float32)
        # Given the same array twice, numpy computes only half of the symmetric product.
        b = a if right is left else np.subtract(right[:, block], _OFFSET, dtype=np.float32)
        ones = np.ones(a.shape[1], np.float32)
        products += a @ b.T
        left_sums += a @ ones
        right_sums += b @ ones

    # Put the offset c back: (a + c)·(b + c) = a·b + c Σa + c Σb + c² n_columns.
    products += _OFFSET * left_sums[:, None]
    products += _OFFSET * right_sums + _OFFSET**2 * n_columns
    return products
