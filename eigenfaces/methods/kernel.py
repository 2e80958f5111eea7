"""Kernel KL: the Gram trick, with a kernel in place of the inner product."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.eigen import eigenpairs, fix_signs, leading_eigenpairs
from eigenfaces._linalg.products import (
    center_products,
    check_side,
    inner_products,
    squared_lengths,
    unit_rows,
)
from eigenfaces.arrays import slices
from eigenfaces.choices import KERNELS, check_choice
from eigenfaces.errors import UsageError
from eigenfaces.estimator import check_number
from eigenfaces.kl import Projection
from eigenfaces.methods.fisher import Discriminant, fisher_directions, pca_size
from eigenfaces.progress import quietly, track

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples

_ROWS_AT_ONCE = 1024


class KernelKL(Projection):
    """The KL transform in the space where a kernel k is the inner product.

    K holds k(x, x') for the N samples, centred in that space. If K v / N = λ v, then a component
    of any row y is Σ v k(y, x) / √(Nλ), summed over the samples x.

    Parameters
    ----------
    n_components, energy, skip, center, solver
        As for `KL`.
    kernel : "rbf", "poly" or "linear"
        exp(-gamma |y - x|²), (gamma y·x + 1) to the power `degree`, or y·x.
    gamma : float, optional
        By default, 1 over the samples' mean squared distance (rbf) or mean squared length (poly).
    degree : int

    Attributes
    ----------
    eigenvalues_ : (n_components_,)
    gamma_ : float

    References
    ----------
    Schölkopf, Smola and Müller (1998), Nonlinear component analysis as a kernel eigenvalue
    problem, Neural Computation 10(5).
    """

    title = "kernel KL"
    stored: tuple[str, ...] = ("samples", "lengths", "weights", "column_sums", "gamma")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        solver: str = "auto",
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.solver = solver
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **more: Any) -> Floats:
        return self._fit(X, y)

    def _fit(self, X: ArrayLike, y: ArrayLike | None) -> Floats:
        self.samples_ = self._rows(X, fitting=True)
        n_samples, n_features = self.samples_.shape
        check_choice("--kernel", self.kernel, KERNELS)
        check_number("gamma", self.gamma, 1e-300, optional=True)
        check_number("degree", self.degree, 1, whole=True)
        check_side(n_samples, n_samples)

        products = inner_products(self.samples_, self.samples_)
        self.lengths_ = products.diagonal().copy()
        mean_square = self.lengths_.mean()
        scale = 2 * (mean_square - products.mean()) if self.kernel == "rbf" else mean_square
        self.gamma_ = float(self.gamma or 1 / (scale or 1))
        matrix = self._kernel_values(products, self.lengths_)
        self.column_sums_ = matrix.sum(axis=0)
        if self.center:
            center_products(matrix, self.column_sums_, self.column_sums_)
        matrix /= n_samples

        leading = leading_eigenpairs(matrix, n_features, self._needed())
        spectrum, vectors = leading or eigenpairs(matrix, n_features)
        vectors = vectors[:, self.keep(spectrum)].copy()
        fix_signs(vectors.T)
        lengths = np.sqrt(n_samples * self.spectrum_.eigenvalues[: vectors.shape[1]])
        self.weights_ = vectors / lengths
        return np.asarray(vectors * lengths)[:, self.skip :]

    def transform(self, X: ArrayLike) -> Floats:
        rows = self._rows(X)
        batches = track(slices(len(rows), _ROWS_AT_ONCE), "Projecting")
        return np.vstack([quietly(self._project, rows[some]) for some in batches])

    def _project(self, rows: Samples) -> Floats:
        values = self._kernel_values(inner_products(rows, self.samples_), squared_lengths(rows))
        if self.center:
            center_products(values, values.sum(axis=1), self.column_sums_)
        return np.asarray(values @ self.weights_[:, self.skip :])

    def _kernel_values(self, products: Floats, lengths: Floats) -> Floats:
        """Turn each y·x into k(y, x), in place, given each y·y."""
        if self.kernel == "linear":
            return products
        if self.kernel == "poly":
            products *= self.gamma_
            products += 1
            with np.errstate(over="ignore"):
                np.power(products, self.degree, out=products)
            if not np.abs(products).max() < 1e150:
                raise UsageError("The kernel's values overflow. Use a smaller gamma or degree.")
            return products
        products *= -2
        products += lengths[:, None]
        products += self.lengths_
        products *= -self.gamma_
        return np.exp(products, out=products)


class KernelFisher(Discriminant, KernelKL):
    """Kernel Fisherfaces: `Fisherfaces`, with `KernelKL` in place of PCA.

    With the linear kernel, it is `Fisherfaces`.

    Parameters
    ----------
    n_components, skip, center, kernel, gamma, degree
        As for `KernelKL`.
    pca : int, optional
        As for `Fisherfaces`.

    References
    ----------
    Yang (2002), Kernel eigenfaces vs. kernel Fisherfaces, IEEE Face and Gesture Recognition.
    """

    title = "kernel Fisherfaces"
    is_invertible = False
    stored = (*KernelKL.stored, "pca")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        skip: int = 0,
        center: bool = True,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        pca: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.skip = skip
        self.center = center
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.pca = pca

    def _fit(self, X: ArrayLike, y: ArrayLike | None) -> Floats:
        rows = self._rows(X, fitting=True)
        people = self._classes(y, len(rows))[1]
        first = KernelKL(
            pca_size(self.pca, people),
            center=self.center,
            kernel=self.kernel,
            gamma=self.gamma,
            degree=self.degree,
        )
        points = first.fit_transform(rows)
        for name in KernelKL.stored:
            setattr(self, f"{name}_", getattr(first, f"{name}_"))
        spectrum, axes = fisher_directions(points, people, 0)
        mixing = unit_rows(axes[self.keep(spectrum)])
        fix_signs(mixing)
        self.weights_, self.pca_ = first.weights_ @ mixing.T, first.n_components_
        return np.asarray(points @ mixing[self.skip :].T)
