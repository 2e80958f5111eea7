"""Locality preserving projections, or Laplacianfaces."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.eigen import fix_signs
from eigenfaces._linalg.products import check_side, squared_lengths, unit_rows
from eigenfaces.errors import DataError
from eigenfaces.estimator import check_number
from eigenfaces.kl import KL, Projection
from eigenfaces.methods.fisher import whitening
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats


class LPP(Projection):
    """PCA, and then the axes along which samples that are joined in a graph stay close.

    Joined samples at a distance d have the weight W = exp(-d² / t), where t is the mean d² of all
    pairs. With D the diagonal matrix of W's row sums, the axes solve Xᵀ(D - W) X a = λ XᵀD X a,
    smallest λ first, and are scaled to unit length.

    Parameters
    ----------
    n_components, energy, skip, center
        As for `KL`.
    pca : int
        How many components PCA keeps. With labels, for N samples of c classes, at most N - c.
    supervised : bool
        Whether to join the samples of each class, which gives c - 1 axes. If not, labels are not
        used, and each sample is joined to its `n_neighbors` nearest.
    n_neighbors : int

    Attributes
    ----------
    mean_, components_
        As for `KL`, but the components are not orthogonal.
    eigenvalues_ : 1 - λ/2, so that the best axis has the largest

    References
    ----------
    He, Yan, Hu, Niyogi and Zhang (2005), Face recognition using Laplacianfaces, PAMI 27(3).
    """

    title = "LPP"
    stored = ("mean", "basis", "pca")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        pca: int = 100,
        supervised: bool = True,
        n_neighbors: int = 4,
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.pca = pca
        self.supervised = supervised
        self.n_neighbors = n_neighbors

    @property
    def needs_labels(self) -> bool:  # type: ignore[override]
        return self.supervised

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = self._rows(X, fitting=True)
        check_number("pca", self.pca, 1, whole=True)
        check_number("n_neighbors", self.n_neighbors, 1, whole=True)
        check_side(len(rows), len(rows))
        n_axes = most = self.pca
        if self.supervised:
            classes, people = self._classes(y, len(rows))
            n_axes, most = len(classes) - 1, len(rows) - len(classes)
            if not (n_axes and most):
                raise DataError(
                    "LPP with labels needs more than one class, and two images of a person. "
                    "Train on more, or add --set supervised=false."
                )
        pca = KL(min(self.pca, most), center=self.center)
        points = pca.fit_transform(rows)
        self.mean_, self.pca_ = pca.mean_, pca.n_components_

        lengths = squared_lengths(points)
        squares = lengths[:, None] + lengths - 2 * points @ points.T
        width = float(squares.mean()) or 1
        np.fill_diagonal(squares, np.inf)
        if self.supervised:
            joined = people[:, None] == people
        else:
            joined = squares <= np.sort(squares, axis=1)[:, : self.n_neighbors][:, -1:]
        weights = np.exp(-squares / width) * (joined | joined.T)

        eigenvalues, axes = (
            _smoothest(points, weights) if points.size else (np.empty(0), points[:0])
        )
        kept = self._keep(Spectrum(eigenvalues[:n_axes]))
        self.basis_ = unit_rows(axes[kept] @ pca.components_)
        fix_signs(self.basis_)
        return self


def _smoothest(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Once XᵀD X is I, the axes are the eigenvectors of XᵀW X, whose eigenvalues are 1 - λ."""
    whiten = whitening(points * np.sqrt(weights.sum(axis=1, keepdims=True) * len(points)), 0)
    whitened = points @ whiten
    eigenvalues, vectors = np.linalg.eigh(whitened.T @ weights @ whitened)
    return (1 + eigenvalues[::-1]) / 2, (whiten @ vectors).T[::-1]
