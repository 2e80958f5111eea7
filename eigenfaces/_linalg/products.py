"""Products of rows, exact for 8-bit pixels, and never widened to floats all at once."""

from itertools import product

import numpy as np

from eigenfaces._linalg.parallel import do_each
from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.errors import DataError
from eigenfaces.progress import track

# Bytes less 128 multiply to at most 2**14, so a sum of 2**10 such products is at most 2**24.
# Up to there float32 holds every whole number, and it multiplies twice as fast as float64.
_OFFSET = 128
_BLOCK = 1024
_TILE = 512
_VALUES_AT_ONCE = 2**19
MAX_MATRIX_SIDE = 20_000


def gram_matrix(samples: Samples, center: bool) -> Floats:
    """Return XXᵀ / n_samples, where X is the samples less their mean."""
    check_side(len(samples), len(samples))
    rows = _near_origin(samples, center)
    products = inner_products(rows, rows)
    if center:
        sums = products.sum(axis=1)
        center_products(products, sums, sums)
    products /= len(samples)
    return products


def scatter_matrix(samples: Samples, center: bool = True) -> Floats:
    """Return XᵀX / n_samples."""
    n_samples = len(samples)
    check_side(*samples.shape)
    columns = _near_origin(samples, center).T
    scatter = inner_products(columns, columns)
    sums = columns.sum(axis=1, dtype=np.float64) if center else np.zeros(len(columns))
    # Working with sums and dividing last keeps whole numbers exact until the end.
    for rows in column_blocks(len(scatter)):
        scatter[rows] = (n_samples * scatter[rows] - np.outer(sums[rows], sums)) / n_samples**2
    return scatter


def center_products(products: Floats, y_sums: Floats, x_sums: Floats) -> None:
    """Turn each y·x into (y - mean)·(x - mean), given each one's sum of products with the samples.

    (y - mean)·(x - mean) = y·x - y·mean - x·mean + mean·mean, and y·mean is y's sum / n_samples.
    """
    n_samples = len(x_sums)
    products *= n_samples
    products -= x_sums
    products *= n_samples
    products -= (n_samples * y_sums - x_sums.sum())[:, None]
    products /= n_samples**2


def project(rows: Samples, mean: Floats, basis: Floats) -> Floats:
    """Return (rows - mean) @ basis.T."""
    projections, blocks = np.zeros((len(rows), len(basis))), column_blocks(len(mean))

    def fill(some: slice) -> None:
        room = np.empty_like(rows[some, :_BLOCK], np.float64)
        for block in blocks:
            centred = np.subtract(rows[some, block], mean[block], out=room[:, : len(mean[block])])
            projections[some] += centred @ basis[:, block].T

    do_each(fill, slices(len(rows), _VALUES_AT_ONCE // len(mean[:_BLOCK])), "Projecting")
    return projections


def weighted_sums(weights: Floats, rows: Samples, mean: Floats) -> Floats:
    """Return weights.T @ (rows - mean)."""
    sums = np.empty((weights.shape[1], len(mean)))
    for block in track(
        slices(len(mean), max(128, _VALUES_AT_ONCE // len(rows))), "Building the basis"
    ):
        sums[:, block] = weights.T @ (rows[:, block] - mean[block])
    return sums


def check_side(n_samples: int, matrix_side: int) -> None:
    if matrix_side > MAX_MATRIX_SIDE:
        raise DataError(
            f"{n_samples:,} samples need a matrix with a side of {matrix_side:,}, past the limit "
            f"of {MAX_MATRIX_SIDE:,}. Use fewer samples, or smaller ones."
        )


def column_blocks(n_columns: int) -> list[slice]:
    """Cut columns into blocks, so that only one block at a time is widened to floats."""
    return slices(n_columns, _BLOCK)


def inner_products(left: Samples, right: Samples) -> Floats:
    """Return `left @ right.T` in float64; for 8-bit rows, with no rounding at all."""
    if left.dtype == right.dtype == np.float64:
        return np.asarray(left @ right.T)
    products = np.empty((len(left), len(right)))

    def fill(tile: tuple[slice, slice]) -> None:
        rows, columns = tile
        some, is_diagonal = left[rows], right is left and rows == columns
        products[tile] = _multiply(some, some if is_diagonal else right[columns])
        if right is left and not is_diagonal:
            products[columns, rows] = products[tile].T

    tiles = product(slices(len(left), _TILE), slices(len(right), _TILE))
    needed = [tile for tile in tiles if right is not left or tile[1].start <= tile[0].start]
    do_each(fill, needed, "Inner products")
    return products


def squared_lengths(rows: Samples) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))


def unit_rows(rows: Samples) -> Floats:
    """Scale each row to unit length. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(rows))
    return np.asarray(rows / np.where(lengths > 0, lengths, 1)[:, None])


def _near_origin(samples: Samples, center: bool) -> Samples:
    """Move the origin to the first sample, which centring will undo.

    Centring products of floats far from the origin would cancel most of their digits. Products
    of bytes are whole numbers and lose nothing.
    """
    if not center or samples.dtype == np.uint8:
        return samples
    shifted: Floats = np.subtract(samples, samples[0], dtype=np.float64)
    return shifted


def _multiply(left: Samples, right: Samples) -> Floats:
    are_bytes = left.dtype == right.dtype == np.uint8
    offset, dtype = (_OFFSET, np.float32) if are_bytes else (0, np.float64)
    products = np.zeros((len(left), len(right)))
    left_sums, right_sums = np.zeros(len(left)), np.zeros(len(right))
    # Memory that is used again is much faster than fresh memory.
    left_room, right_room = (np.empty_like(rows[:, :_BLOCK], dtype) for rows in (left, right))
    block_products = np.empty(products.shape, dtype)
    for block in track(column_blocks(left.shape[1]), "Inner products"):
        ones = np.ones(left[:, block].shape[1], dtype)
        a = b = np.subtract(left[:, block], offset, out=left_room[:, : len(ones)], dtype=dtype)
        # Given the same array twice, numpy computes only half of the symmetric product.
        if right is not left:
            b = np.subtract(right[:, block], offset, out=right_room[:, : len(ones)], dtype=dtype)
        products += np.matmul(a, b.T, out=block_products)
        left_sums += a @ ones
        right_sums += b @ ones

    # Put the offset c back: (a + c)·(b + c) = a·b + c Σa + c Σb + c² n_columns.
    products += offset * left_sums[:, None]
    products += offset * right_sums + offset**2 * left.shape[1]
    return products
