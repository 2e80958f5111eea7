"""Kernel KL: the Gram route, with a kernel in place of the inner product."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces import kl
from eigenfaces.products import inner_products
from eigenfaces.recognition.fitting import Fit, Method

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Samples
    from eigenfaces.recognition.fitting import Arrays
    from eigenfaces.recognition.pool import Pool
    from eigenfaces.recognition.settings import Settings

DEGREE = 3


def fit(pool: Pool, train: Integers, settings: Settings) -> Fit:
    kl.check_size(len(train), len(train))
    products = pool.products(train, train)
    lengths = products.diagonal().copy()
    # Scaled by the training images: their mean squared distance, or their mean squared length.
    is_rbf = settings.kernel == "rbf"
    scale = 2 * (lengths.mean() - products.mean()) if is_rbf else lengths.mean()
    kernel = {"is_rbf": np.array(is_rbf), "gamma": np.array(1 / (scale or 1)), "lengths": lengths}
    gram = kl.Gram.solve(_values(kernel, products, lengths), pool.rows.shape[1], settings.center)

    def arrays(n: int) -> Arrays:
        sums = {} if gram.column_sums is None else {"column_sums": gram.column_sums}
        return kernel | sums | {"samples": pool.rows[train], "weights": gram.weights[:, :n]}

    def shortcut(others: Integers, n: int) -> tuple[Floats, Floats]:
        values = _values(kernel, pool.products(others, train), _lengths(pool.rows[others]))
        return gram.own_projections(n), gram.project(values, n)

    return Fit(gram.eigenvalues, arrays, shortcut)


def project(arrays: Arrays, rows: Samples) -> Floats:
    weights = arrays["weights"]
    gram = kl.Gram(np.empty(0), weights, arrays.get("column_sums"))
    values = _values(arrays, inner_products(rows, arrays["samples"]), _lengths(rows))
    return gram.project(values, weights.shape[1])


def _values(kernel: Arrays, products: Floats, lengths: Floats) -> Floats:
    """Return exp(-gamma |y - x|²) or (gamma y·x + 1)³, from each y·x and y·y."""
    if kernel["is_rbf"]:
        squared_distances = lengths[:, None] - 2 * products + kernel["lengths"]
        return np.asarray(np.exp(-kernel["gamma"] * squared_distances))
    return np.asarray((kernel["gamma"] * products + 1) ** DEGREE)


def _lengths(rows: Samples) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))


METHOD = Method("kernel KL", fit, project)
