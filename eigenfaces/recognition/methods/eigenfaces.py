"""The KL transform: the axes along which the training images vary most."""

import numpy as np

from eigenfaces.arrays import Integers
from eigenfaces.recognition.fitting import Fit, Method, basis_arrays
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need

_FEWEST_TO_LEAVE_OUT = 200  # With fewer images, solving afresh is quicker than importing scipy.


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    leaves_one_out = pool.shares_products and len(train) == len(pool.rows) - 1
    if leaves_one_out and need and len(train) >= _FEWEST_TO_LEAVE_OUT:
        [left_out] = np.setdiff1d(np.arange(len(pool.rows)), train, assume_unique=True)
        if solved := pool.leave_one_out(settings.center).without(left_out, need):
            spectrum, points = solved
            return Fit(
                spectrum,
                lambda n: _fit_afresh(pool, train, settings, need).arrays(n),
                lambda others, n: (points[train, :n], points[others, :n]),
            )
    return _fit_afresh(pool, train, settings, need)


def _fit_afresh(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    route, points = pool.solve_kl(train, settings.center, need)
    return Fit(route.spectrum, lambda n: basis_arrays(route.transform(n)), points)


METHOD = Method("eigenfaces", fit)
