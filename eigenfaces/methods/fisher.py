"""Fisher's directions: people far apart, and each person's images close together."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.eigen import fix_signs, inverse_root
from eigenfaces._linalg.products import unit_rows
from eigenfaces.arrays import grouped
from eigenfaces.choices import MAX_DIMS
from eigenfaces.errors import DataError
from eigenfaces.estimator import check_number
from eigenfaces.kl import KL, Projection
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Integers

# Just enough to invert a singular within-class scatter; too little to show in any digit printed.
LEAST_RIDGE = 1e-12


class Discriminant(Projection):
    """A method with c - 1 axes for c people. Its eigenvalues are ratios, and not variances."""

    default_dims: range | None = range(10, MAX_DIMS + 1)
    needs_labels, has_variances, is_invertible = True, False, True

    def inverse_transform(self, projections: ArrayLike) -> Floats:
        """Return the mean, plus the point in the span of the axes that is nearest to each row."""
        weights = np.asarray(projections, np.float64)
        axes = np.asarray(self.components_[: weights.shape[1]], np.float64)
        return np.asarray(self.mean_ + weights @ np.linalg.pinv(axes @ axes.T) @ axes)


class Fisherfaces(Discriminant):
    """The published Fisherfaces: PCA, and then Fisher's linear discriminants.

    With N samples of c people, PCA keeps N - c components, so that the scatter within people S_w
    can be inverted. The axes solve S_b w = λ S_w w, where S_b is the scatter between people. There
    are at most c - 1, and each is scaled to unit length.

    Parameters
    ----------
    n_components, skip, center
        As for `KL`.
    pca : int, optional
        How many components PCA keeps. By default, and at most, N - c.
        Far fewer often recognise better.

    Attributes
    ----------
    mean_, components_, eigenvalues_
        As for `KL`, but the components are not orthogonal.
    pca_ : int

    References
    ----------
    Belhumeur, Hespanha and Kriegman (1997), Eigenfaces vs. Fisherfaces, PAMI 19(7).
    """

    title = "Fisherfaces"
    stored = ("mean", "basis", "pca")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        skip: int = 0,
        center: bool = True,
        pca: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.skip = skip
        self.center = center
        self.pca = pca

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = self._rows(X, fitting=True)
        people = self._classes(y, len(rows))[1]
        pca = KL(pca_size(self.pca, people), center=self.center)
        spectrum, axes = fisher_directions(pca.fit_transform(rows), people, 0)
        self.mean_, self.pca_ = pca.mean_, pca.n_components_
        self.basis_ = unit_rows(axes[self.keep(spectrum)] @ pca.components_)
        fix_signs(self.basis_)
        return self


class RLDA(Discriminant):
    """Regularised linear discriminant analysis, in the whole KL space.

    The axes solve S_b w = λ (S_w + aI) w, and are scaled so that wᵀ(S_w + aI) w = 1. The ridge a
    keeps a direction in which nobody's training images happened to vary from counting too much.

    Parameters
    ----------
    n_components, skip, center
        As for `KL`.
    ridge : float
        a, as a share of the mean eigenvalue of S_w.

    Attributes
    ----------
    mean_, components_, eigenvalues_
        As for `KL`, but the components are not orthonormal.

    References
    ----------
    Friedman (1989), Regularized discriminant analysis, JASA 84(405), for the ridge.
    """

    title = "regularised LDA"

    def __init__(
        self,
        n_components: int | None = None,
        *,
        skip: int = 0,
        center: bool = True,
        ridge: float = 0.3,
    ) -> None:
        self.n_components = n_components
        self.skip = skip
        self.center = center
        self.ridge = ridge

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = self._rows(X, fitting=True)
        check_number("ridge", self.ridge, 0)
        pca = KL(center=self.center)
        spectrum, axes = fisher_directions(
            pca.fit_transform(rows), self._classes(y, len(rows))[1], self.ridge
        )
        self.mean_, self.basis_ = pca.mean_, axes[self.keep(spectrum)] @ pca.components_
        fix_signs(self.basis_)
        return self


def fisher_directions(points: Floats, classes: Integers, ridge: float) -> tuple[Spectrum, Floats]:
    """Solve S_b w = λ (S_w + aI) w. Return the λ, and a row for each w."""
    if not classes.any():
        raise DataError(
            "Fisher's directions cannot come from one class. Train on at least two people."
        )
    if not points.size:
        return Spectrum(np.empty(0)), np.empty((0, 0))
    means = class_means(points, classes)
    whiten = whitening(points - means[classes], ridge)
    # Once the scatter within classes is I, Fisher's directions are the KL axes of their means.
    shares = np.bincount(classes) / len(points)
    between = (means - points.mean(axis=0)) * np.sqrt(shares)[:, None] @ whiten
    _, lengths, axes = np.linalg.svd(between, full_matrices=False)
    rank = min(int((lengths > 1e-10 * lengths[0]).sum()), len(means) - 1)
    return Spectrum(lengths[:rank] ** 2), axes[:rank] @ whiten.T


def class_means(points: Floats, classes: Integers) -> Floats:
    return np.array([points[members].mean(axis=0) for members in grouped(classes)])


def whitening(deviations: Floats, ridge: float) -> Floats:
    """Return W with Wᵀ(S + aI) W = I, for the deviations' scatter S and a = ridge x its mean λ."""
    scatter = deviations.T @ deviations / len(deviations)
    mean_eigenvalue = np.trace(scatter) / len(scatter)
    # With one point in each class there is nothing to even out.
    added = max(ridge, LEAST_RIDGE) * mean_eigenvalue if mean_eigenvalue > 1e-20 else 1
    scatter[np.diag_indices_from(scatter)] += added
    return inverse_root(scatter)


def pca_size(asked: int | None, people: Integers) -> int | None:
    """Return how many components to keep, so that the scatter within people can be inverted."""
    check_number("pca", asked, 1, whole=True, optional=True)
    most = len(people) - int(people.max()) - 1
    if people.any() and not most:
        raise DataError(
            "Fisherfaces need the scatter within people, and each has only one image. "
            "Train on two or more of each, or use --method rlda."
        )
    return min(asked or most, most) or None
