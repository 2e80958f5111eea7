"""Classifiers that rebuild a probe from each person's images, and name the one who does it best."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.lasso import lasso
from eigenfaces._linalg.products import inner_products, squared_lengths, unit_rows
from eigenfaces.arrays import grouped
from eigenfaces.estimator import Classifier, check_number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from eigenfaces.arrays import Floats, Samples


class NearestCentroid(Classifier):
    """Names the class whose mean m is nearest to the probe y, by |y - m|². It has no parameters.

    Attributes
    ----------
    means_ : (n_classes, n_features)
    """

    title = "nearest centroid"

    def _fit(self, points: Samples) -> None:
        self.means_ = np.array(
            [points[its].mean(axis=0, dtype=float) for its in grouped(self.class_of_)]
        )

    def _distances(self, probes: Samples) -> Floats:
        products = inner_products(probes, self.means_)
        return squared_lengths(probes)[:, None] - 2 * products + squared_lengths(self.means_)


class LRC(Classifier):
    """Linear regression classification: the least residual from the span of a class's samples.

    With A those samples as columns, the residual of a probe y is |y - A (AᵀA)⁻¹ Aᵀ y|². It tells
    nothing unless there are more features than a class has samples. It has no parameters.

    References
    ----------
    Naseem, Togneri and Bennamoun (2010), Linear regression for face recognition, PAMI 32(11).
    """

    title = "linear regression classification"
    needs_many_features = True

    def fewest_columns(self, people: ArrayLike) -> int:
        return int(np.unique(people, return_counts=True)[1].max()) + 1

    def _fit(self, points: Samples) -> None:
        bases = []
        for its in grouped(self.class_of_):
            _, lengths, axes = np.linalg.svd(np.asarray(points[its], float), full_matrices=False)
            bases.append(axes * (lengths > 1e-7 * lengths[0])[:, None])  # A copy adds no axis.
        self.bases_ = np.vstack(bases)
        self._starts = np.cumsum([0, *map(len, bases[:-1])])

    def _distances(self, probes: Samples) -> Floats:
        explained = np.add.reduceat(
            np.square(inner_products(probes, self.bases_)), self._starts, axis=1
        )
        whole = squared_lengths(probes)[:, None]
        return np.where(explained < whole * (1 - 1e-12), whole - explained, 0)


class CRC(Classifier):
    """Collaborative representation: all the samples code a probe, by ridge regression.

    With A the samples as columns and y the probe, all of unit length, x = (AᵀA + alpha I)⁻¹ Aᵀ y.
    The class with the least |y - A x| / |x|, taken over its own part of A and x, is named.

    Parameters
    ----------
    alpha : float

    References
    ----------
    Zhang, Yang and Feng (2011), Sparse representation or collaborative representation, ICCV.
    """

    title = "collaborative representation"
    needs_many_features = True

    def __init__(self, alpha: float = 0.001) -> None:
        self.alpha = alpha

    def _fit(self, points: Samples) -> None:
        check_number("alpha", self.alpha, 1e-12)
        order = np.argsort(self.class_of_, kind="stable")
        self.atoms_ = unit_rows(points[order])
        self._starts = np.searchsorted(self.class_of_[order], range(len(self.classes_)))

    def _distances(self, probes: Samples) -> Floats:
        units, atoms = unit_rows(probes), self.atoms_
        products = units @ atoms.T
        # (AᵀA + alpha I)⁻¹ Aᵀ = Aᵀ (AAᵀ + alpha I)⁻¹, so the smaller matrix will do.
        if len(atoms) <= atoms.shape[1]:
            codes = _ridge_solve(atoms @ atoms.T, products, self.alpha)
        else:
            codes = _ridge_solve(atoms.T @ atoms, units, self.alpha) @ atoms.T
        sizes = np.add.reduceat(np.square(codes), self._starts, axis=1)
        return np.sqrt(self._residuals(codes, products) / (sizes + 1e-300))

    def _batch_size(self) -> int:
        return 2**23 // len(self.atoms_)

    def _residuals(self, codes: Floats, products: Floats) -> Floats:
        """Return |y - A x|² = 1 - 2 x·Aᵀy + xᵀAᵀA x, for each class's own part of A and x."""
        terms = -2 * products
        for start, atoms in zip(self._starts, np.split(self.atoms_, self._starts[1:]), strict=True):
            its = slice(start, start + len(atoms))
            terms[:, its] += codes[:, its] @ (atoms @ atoms.T)
        return np.asarray(1 + np.add.reduceat(terms * codes, self._starts, axis=1)).clip(min=0)


class SRC(CRC):
    """Sparse representation: a few of the samples code a probe.

    With A the samples as columns and y the probe, all of unit length, x minimises
    ½ |y - A x|² + alpha |x|₁. The class whose own part of x leaves the least residual is named.

    Parameters
    ----------
    alpha : float

    References
    ----------
    Wright, Yang, Ganesh, Sastry and Ma (2009), Robust face recognition via sparse representation,
    PAMI 31(2).
    """

    title = "sparse representation"

    def __init__(self, alpha: float = 0.01) -> None:
        self.alpha = alpha

    def _distances(self, probes: Samples) -> Floats:
        products = unit_rows(probes) @ self.atoms_.T
        return np.sqrt(self._residuals(lasso(self.atoms_, products, self.alpha), products))


def _ridge_solve(gram: Floats, rows: Floats, alpha: float) -> Floats:
    gram[np.diag_indices_from(gram)] += alpha
    return np.linalg.solve(gram, rows.T).T
