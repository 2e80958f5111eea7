"""Kernel KL of the features."""

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Integers, Samples, take
from eigenfaces.kernels import Kernel, KernelRoute
from eigenfaces.recognition.fitting import Arrays, Fit, Method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need, Spectrum


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    kl.check_size(len(train), len(train))
    products = pool.products(train, train)
    kernel = Kernel.scaled_to(products, settings.kernel)
    route = KernelRoute.solve(take(pool.rows, train), products, kernel, settings.center, need)
    gram = route.gram

    def arrays(n: int) -> Arrays:
        sums = {} if gram.column_sums is None else {"column_sums": gram.column_sums}
        parts = {key: np.asarray(value) for key, value in kernel._asdict().items()}
        return parts | sums | {"samples": route.samples, "weights": gram.weights[:, :n]}

    def shortcut(others: Integers, n: int) -> tuple[Floats, Floats]:
        known = pool.products(others, train) if pool.shares_products else None
        return gram.own_projections(n), route.project(take(pool.rows, others), n, known)

    return Fit(gram.spectrum, arrays, shortcut)


def project(arrays: Arrays, rows: Samples) -> Floats:
    kernel = Kernel(bool(arrays["is_rbf"]), float(arrays["gamma"]), arrays["lengths"])
    # Projecting takes no eigenvalues.
    gram = kl.Gram(Spectrum(np.empty(0)), arrays["weights"], arrays.get("column_sums"))
    return KernelRoute(kernel, gram, arrays["samples"]).project(rows, gram.weights.shape[1])


METHOD = Method("kernel KL", fit, project)
