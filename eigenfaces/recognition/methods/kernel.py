"""Kernel KL: the Gram route, with a kernel in place of the inner product."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces import kl
from eigenfaces.kernels import Kernel, squared_lengths
from eigenfaces.products import inner_products
from eigenfaces.recognition.fitting import Fit, Method

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Samples
    from eigenfaces.recognition.fitting import Arrays
    from eigenfaces.recognition.pool import Pool
    from eigenfaces.recognition.settings import Settings


def fit(pool: Pool, train: Integers, settings: Settings) -> Fit:
    kl.check_size(len(train), len(train))
    products = pool.products(train, train)
    kernel = Kernel.scaled_to(products, settings.kernel)
    gram = kl.Gram.solve(
        kernel.values(products, kernel.lengths), pool.rows.shape[1], settings.center
    )

    def arrays(n: int) -> Arrays:
        sums = {} if gram.column_sums is None else {"column_sums": gram.column_sums}
        parts = {key: np.asarray(value) for key, value in kernel._asdict().items()}
        return parts | sums | {"samples": pool.rows[train], "weights": gram.weights[:, :n]}

    def shortcut(others: Integers, n: int) -> tuple[Floats, Floats]:
        values = kernel.values(pool.products(others, train), squared_lengths(pool.rows[others]))
        return gram.own_projections(n), gram.project(values, n)

    return Fit(gram.eigenvalues, arrays, shortcut)


def project(arrays: Arrays, rows: Samples) -> Floats:
    kernel = Kernel(bool(arrays["is_rbf"]), float(arrays["gamma"]), arrays["lengths"])
    values = kernel.values(inner_products(rows, arrays["samples"]), squared_lengths(rows))
    gram = kl.Gram(np.empty(0), arrays["weights"], arrays.get("column_sums"))
    return gram.project(values, gram.weights.shape[1])


METHOD = Method("kernel KL", fit, project)
