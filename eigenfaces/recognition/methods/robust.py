"""A relative of Fisherfaces that stands up to shadows and turned heads, and suits new people.

It learns from mirror images too, fades whatever part of a face is far from every face, and keeps
all the axes of the whitened space, not only those that part the people trained on.
"""

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Integers, Samples
from eigenfaces.recognition.fitting import Arrays, Fit, Method, count_axes, project_on_basis
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need
from eigenfaces.whitening import class_means, whitening

_SHRINKAGE = 0.07
_FADE_AT = 3.5  # times a cell's mean squared deviation, where it counts half


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    rows: Floats = np.vstack([pool.rows[train], pool.mirrored_rows[train]], dtype=np.float64)
    typical = rows.mean(axis=0)
    spreads = _cell_squares(rows - typical, len(typical) // pool.features.cell).mean(axis=0)
    faded = _faded(rows, typical, spreads)

    route = kl.solve(faded, settings.center)
    points, _ = route.projections(faded[:0], count_axes(route.spectrum))
    means, of_point = class_means(points, np.tile(pool.people[train], 2))
    whiten = whitening(points - means[of_point], _SHRINKAGE)
    whitened = kl.solve(points @ whiten, center=False, need=need)

    def arrays(n: int) -> Arrays:
        transform = route.mixed(whiten @ whitened.transform(n).basis.T)
        return {
            "typical": typical,
            "spreads": spreads,
            "mean": transform.mean,
            "basis": transform.basis,
        }

    return Fit(whitened.spectrum, arrays)


def project(arrays: Arrays, rows: Samples) -> Floats:
    faded = _faded(rows, arrays["typical"], arrays["spreads"])
    return project_on_basis(arrays, faded)


def _faded(rows: Samples, typical: Floats, spreads: Floats) -> Floats:
    deviations = rows - typical
    oddness = _cell_squares(deviations, len(spreads)) / (_FADE_AT * spreads + 1e-30)
    return deviations / (1 + oddness**2).repeat(len(typical) // len(spreads), axis=1)


def _cell_squares(deviations: Floats, n_cells: int) -> Floats:
    cells = deviations.reshape(len(deviations), n_cells, deviations.shape[1] // n_cells)
    return np.asarray(np.einsum("ijk,ijk->ij", cells, cells))


METHOD = Method("robust Fisherfaces", fit, project, default_dims=range(400, 401), is_tuned=True)
