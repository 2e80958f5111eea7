"""The Karhunen-Loève transform of the rows of a matrix. docs/method.md derives it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.eigen import eigenpairs, fix_signs, leading_axes
from eigenfaces._linalg.products import gram_matrix, project, scatter_matrix, weighted_sums
from eigenfaces.dims import Cutoff
from eigenfaces.errors import DataError, UsageError
from eigenfaces.estimator import Layout, Transformer
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples


class Projection(Transformer):
    """A method whose components come in order of their eigenvalues, so that any tail can be cut."""

    default_dims: range | None = range(10, 101)
    rotation_invariant = has_variances = True
    stored: tuple[str, ...] = ("mean", "basis")

    n_components: int | None
    energy: float | None = None
    solver: str = "auto"

    spectrum_: Spectrum
    basis_: Floats  # a row for each axis: the skipped ones, then the kept ones

    @property
    def components_(self) -> Floats:  # type: ignore[override]
        return self.basis_[self.skip :]

    @property
    def eigenvalues_(self) -> Floats:
        return self.spectrum_.eigenvalues[self.skip :][: self.n_components_]

    def transform(self, X: ArrayLike) -> Floats:
        """Return (X - mean_) @ components_.T."""
        return project(self._rows(X), self.mean_, self.components_)

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        return self, Layout(self.title, signed=True)

    def sized(self, count: int | None, energy: float | None) -> Self:
        return self.clone(n_components=count, **{"energy": energy} if self.has_variances else {})

    def why_no_more(self) -> str:
        rank, skip = len(self.spectrum_.eigenvalues), self.skip
        has = f"for {self.title}, the training images have rank {rank}"
        if not rank:
            raise DataError(
                "The training images are all the same. Train on at least two that differ."
            )
        if skip >= rank:
            raise DataError(f"--skip {skip} leaves nothing: {has}. Use {rank - 1} or less.")
        dropped = f" and --skip drops {skip}" if skip else ""
        return f"{has}{dropped}. Ask for {self.n_components_} or fewer"

    def cutoff(self) -> Cutoff:
        return Cutoff(self.n_components, self.energy, self.skip).checked()

    def keep(self, spectrum: Spectrum) -> slice:
        """Take note of the eigenvalues, and return the axes to store."""
        self.spectrum_, self.n_components_ = spectrum, self.cutoff().count(spectrum)
        return slice(self.skip + self.n_components_)

    def _needed(self) -> Cutoff:
        """Return which eigenpairs must be solved for."""
        if self.solver not in ("auto", "full"):
            raise UsageError(f"solver must be auto or full, not {self.solver!r}.")
        return self.cutoff() if self.solver == "auto" else Cutoff()

    def _solve(self, matrix: Floats, n_terms: int) -> Floats:
        """Return the eigenvectors to store, as columns."""
        spectrum, vectors = eigenpairs(matrix, n_terms)
        return vectors[:, self.keep(spectrum)]


class KL(Projection):
    """The Karhunen-Loève transform, or PCA: the axes along which the samples vary most.

    With X the N samples less their mean, the axes are the unit eigenvectors u of the scatter
    matrix, XᵀX u / N = λ u, largest λ first. For faces, they are the eigenfaces.

    Parameters
    ----------
    n_components : int, optional
        How many to keep. By default, or if there are fewer, all whose λ is not zero.
    energy : float, optional
        In place of `n_components`, keep the fewest whose λ add up to this share of the total.
    skip : int
        How many leading components to leave out.
    center : bool
        Whether to remove the mean.
    whiten : bool
        Whether to divide each component by √λ, so that it has unit variance.
    solver : "auto" or "full"
        On a large set, "auto" solves only for the leading eigenvalues, each to ten digits
        or to the rounding error of the largest.

    Attributes
    ----------
    mean_ : (n_features,)
    components_ : (n_components_, n_features), orthonormal rows
    eigenvalues_ : (n_components_,)

    References
    ----------
    Turk and Pentland (1991), Eigenfaces for recognition, J. Cognitive Neuroscience 3(1).

    Examples
    --------
    >>> KL(1).fit([[1, 2], [3, 4], [5, 6]]).eigenvalues_.round(2)
    array([5.33])
    """

    title = "eigenfaces"
    is_invertible = True

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        whiten: bool = False,
        solver: str = "auto",
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.whiten = whiten
        self.solver = solver

    @property
    def has_principal_axes(self) -> bool:  # type: ignore[override]
        return not self.whiten

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self._fit(self._rows(X, fitting=True))
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **more: Any) -> Floats:
        projections = self._fit(self._rows(X, fitting=True))
        if projections is None:
            return self.transform(X)
        return self._whitened(projections[:, self.skip :])

    def transform(self, X: ArrayLike) -> Floats:
        return self._whitened(super().transform(X))

    def inverse_transform(self, projections: ArrayLike) -> Floats:
        """Return mean_ + projections @ components_, from as many axes as there are columns."""
        weights = self._whitened(np.asarray(projections, np.float64), -1)
        return self.mean_ + weights @ self.components_[: weights.shape[1]]

    def _whitened(self, points: Floats, times: int = 1) -> Floats:
        return (
            points / self.eigenvalues_[: points.shape[1]] ** (times / 2) if self.whiten else points
        )

    def _fit(self, X: Samples) -> Floats | None:
        """Solve the smaller of two matrices. Return the samples' projections, if they come free."""
        n_samples, n_features = X.shape
        self.mean_ = X.mean(axis=0, dtype=np.float64) if self.center else np.zeros(n_features)
        if found := leading_axes(X, self.mean_, self._needed()):  # a short cut for large sets
            spectrum, axes, projections = found
            self.basis_ = axes[kept := self.keep(spectrum)]
            return projections[:, kept] * fix_signs(self.basis_)

        if n_samples >= n_features:
            self.basis_ = self._solve(scatter_matrix(X, self.center), n_samples).T.copy()
            fix_signs(self.basis_)
            return None

        # The Gram trick: if XXᵀ v / N = λ v, then u = Xᵀ v / √(Nλ) is an axis with the same λ.
        # The samples' projections on it are X u = √(Nλ) v.
        vectors = self._solve(gram_matrix(X, self.center), n_features)
        lengths = np.sqrt(n_samples * self.spectrum_.eigenvalues[: vectors.shape[1]])
        self.basis_ = weighted_sums(vectors / lengths, X, self.mean_)
        return np.asarray(vectors * lengths * fix_signs(self.basis_))
