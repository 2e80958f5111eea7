"""Locality preserving projections, or Laplacianfaces."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.eigen import fix_signs
from eigenfaces._linalg.products import check_side, squared_lengths, unit_rows
from eigenfaces.errors import DataError
from eigenfaces.estimator import check_number
from eigenfaces.kl import KL
from eigenfaces.methods.fisher import Discriminant, whitening
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats

_PCA_SIZE = 100


class LPP(Discriminant):
    """PCA, and then the axes along which samples that are joined in a graph stay close.

    Joined samples at a distance d have the weight W = exp(-d² / t), where t is the mean d² of all
    pairs. With D the diagonal matrix of W's row sums, the axes solve Xᵀ(D - W) X a = λ XᵀD X a,
    smallest λ first, and are scaled to unit length.

    Parameters
    ----------
    n_components, skip, center
        As for `KL`.
    pca : int, optional
        How many components PCA keeps: by default 100, or c - 1 for c classes if that is more.
        With labels, for N samples, at most N - c.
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
        skip: int = 0,
        center: bool = True,
        pca: int | None = None,
        supervised: bool = True,
        n_neighbors: int = 4,
    ) -> None:
        self.n_components = n_components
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
        check_number("pca", self.pca, 1, whole=True, optional=True)
        check_number("n_neighbors", self.n_neighbors, 1, whole=True)
        check_side(len(rows), len(rows))
        n_axes = most = self.pca or _PCA_SIZE
        if self.supervised:
            classes, people = self._classes(y, len(rows))
            n_axes, most = len(classes) - 1, len(rows) - len(classes)
            if not (n_axes and most):
                raise DataError(
                    "LPP with labels needs more than one class, and two images of a person. "
                    "Train on more, or add --set supervised=false."
                )
        pca = KL(min(self.pca or max(_PCA_SIZE, n_axes), most), center=self.center)
        points = pca.fit_transform(rows)
        self.mean_, self.pca_ = pca.mean_, pca.n_components_

        lengths = squared_lengths(points)
        squares = lengths[:, None] + lengths - 2 * points @ points.T
        width = float(squares.mean()) or 1
        np.fill_diagonal(squares, np.inf)
        if self.supervised:
            joined = people[:, None] == people
        else:
            farthest = np.sort(squares, axis=1)[:, : self.n_neighbors][:, -1:]
            joined = squares <= farthest + 1e-9 * width  # Copies of an image tie, but for rounding.
        weights = np.exp(-squares / width) * (joined | joined.T)

        eigenvalues, axes = (
            _smoothest(points, weights) if points.size else (np.empty(0), points[:0])
        )
        kept = self.keep(Spectrum(eigenvalues[:n_axes]))
        self.basis_ = unit_rows(axes[kept] @ pca.components_)
        fix_signs(self.basis_)
        return self


def _smoothest(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Once XᵀD X is I, the axes are the eigenvectors of XᵀW X, whose eigenvalues are 1 - λ."""
    whiten = whitening(points * np.sqrt(weights.sum(axis=1, keepdims=True) * len(points)), 0)
    whitened = points @ whiten
    eigenvalues, vectors = np.linalg.eigh(whitened.T @ weights @ whitened)
    eigenvalues, axes = eigenvalues[::-1], (whiten @ vectors).T[::-1]
    # A graph in several pieces repeats an eigenvalue, and any mixture of its axes would solve it.
    # So that rounding does not choose, take the orthogonal ones, with the most variance first.
    for tied in np.split(axes, np.flatnonzero(np.diff(eigenvalues) < -1e-8) + 1):
        tied[:] = np.linalg.eigh(tied @ tied.T)[1].T @ tied
    return (1 + eigenvalues) / 2, axes
