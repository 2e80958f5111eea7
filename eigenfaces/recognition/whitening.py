"""Evens out the variation among one person's images."""

import numpy as np

from eigenfaces.arrays import Floats, Integers


def person_means(points: Floats, people: Integers) -> tuple[Floats, Integers]:
    """Return the mean of each person's points, and for each point the row of its mean."""
    _, rows, counts = np.unique(people, return_inverse=True, return_counts=True)
    sums = np.add.reduceat(points[np.argsort(rows, kind="stable")], np.cumsum(counts) - counts)
    return sums / counts[:, None], rows


def whitening(deviations: Floats, shrinkage: float) -> Floats:
    """Return W with Wᵀ (S + aI) W = I, where S is the scatter of the deviations.

    With few images of each person S is singular. Adding a, the `shrinkage` times its mean
    eigenvalue, keeps the directions in which no one happened to vary from counting without bound.
    """
    scatter = deviations.T @ deviations / len(deviations)
    ridge = shrinkage * np.trace(scatter) / len(scatter)
    # With one image of each person there is nothing to even out.
    scatter[np.diag_indices_from(scatter)] += ridge if np.trace(scatter) > 1e-20 else 1
    return np.linalg.inv(np.linalg.cholesky(scatter)).T
