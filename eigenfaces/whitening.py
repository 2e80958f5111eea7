"""Evens out the variation within classes, such as among one person's images."""

import numpy as np

from eigenfaces import eigen
from eigenfaces.arrays import Floats, Integers, grouped


def class_means(points: Floats, classes: Integers) -> tuple[Floats, Integers]:
    """Return the mean of each class's points, and for each point the row of its mean."""
    _, rows = np.unique(classes, return_inverse=True)
    return np.array([points[places].mean(axis=0) for places in grouped(rows)]), rows


def whitening(deviations: Floats, shrinkage: float) -> Floats:
    """Return W with Wᵀ (S + aI) W = I, where S is the scatter of the deviations.

    With few points in each class S is singular. Adding a, the `shrinkage` times its mean
    eigenvalue, keeps the directions in which no class happened to vary from counting without bound.
    """
    scatter = deviations.T @ deviations / len(deviations)
    ridge = shrinkage * np.trace(scatter) / len(scatter)
    # With one point in each class there is nothing to even out.
    scatter[np.diag_indices_from(scatter)] += ridge if np.trace(scatter) > 1e-20 else 1
    upper = np.linalg.cholesky(scatter).T
    if len(upper) < eigen.LARGE_SIDE:
        return np.linalg.inv(upper)
    from scipy.linalg.lapack import dtrtri  # It knows a triangle, and does an eighth of the work.

    return np.asarray(dtrtri(upper, overwrite_c=True)[0])
