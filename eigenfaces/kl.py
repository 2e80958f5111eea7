"""The Karhunen-Loève transform of the rows of a matrix. docs/method.md derives it.

With X the (n_samples, n_features) matrix of samples less their mean, the basis is made of the
eigenvectors of the scatter matrix XᵀX / n_samples, largest eigenvalue first.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.eigen import eigenpairs, fix_signs
from eigenfaces.errors import DataError
from eigenfaces.products import (
    column_blocks,
    inner_products,
    lower_products,
    lower_tiles,
    row_sums,
)
from eigenfaces.progress import track
from eigenfaces.spectrum import Need, Spectrum

MAX_MATRIX_SIDE = 20_000
_VALUES_AT_ONCE = 2**19  # widened to floats


def solve(samples: Samples, center: bool = True, need: Need | None = None) -> "Route":
    """Solve the eigenproblem of (n_samples, n_features) samples on the smaller matrix.

    Given a `need`, the axes past it may be left unsolved.
    """
    n_samples, n_features = samples.shape
    check_size(n_samples, min(n_samples, n_features))
    route = GramRoute if n_samples < n_features else ScatterRoute
    return route.solve(samples, center, need)


class Transform(NamedTuple):
    """A KL transform, cut to its first n_components axes."""

    mean: Floats  # (n_features,); zeros if the samples were not centred
    basis: Floats  # (n_components, n_features), orthonormal rows

    def project(self, samples: Samples) -> Floats:
        """Return (samples - mean) @ basis.T, of shape (n_samples, n_components)."""
        projections = np.zeros((len(samples), len(self.basis)))
        blocks = column_blocks(len(self.mean))
        batches = slices(len(samples), _VALUES_AT_ONCE // len(self.mean[blocks[0]]))
        for rows, block in track(list(product(batches, blocks)), "Projecting"):
            projections[rows] += (samples[rows, block] - self.mean[block]) @ self.basis[:, block].T
        return projections

    def reconstruct(self, projections: Floats) -> Floats:
        """Return mean + projections @ basis, from as many leading axes as there are columns."""
        return self.mean + projections @ self.basis[: projections.shape[1]]


class ScatterRoute(NamedTuple):
    """The eigenproblem solved directly, on the (n_features, n_features) scatter matrix."""

    spectrum: Spectrum
    axes: Floats  # (n_axes, n_features)
    mean: Floats
    samples: Samples

    @classmethod
    def solve(cls, samples: Samples, center: bool, need: Need | None = None) -> "ScatterRoute":
        spectrum, vectors = eigenpairs(scatter_matrix(samples, center), len(samples), need)
        return cls(spectrum, vectors.T, _mean(samples, center), samples)

    def transform(self, n_components: int) -> Transform:
        return Transform(self.mean, fix_signs(self.axes[:n_components].copy()))

    def mixed(self, mixing: Floats) -> Transform:
        """Return the axes that give `projections @ mixing`, up to signs."""
        return Transform(self.mean, fix_signs(mixing.T @ self.axes))

    def projections(self, others: Samples, n_components: int) -> tuple[Floats, Floats]:
        """Project the fitted samples, and others. An axis may point either way."""
        transform = Transform(self.mean, self.axes[:n_components].copy())
        return transform.project(self.samples), transform.project(others)


class Gram(NamedTuple):
    """The same eigenproblem solved on the (n_samples, n_samples) Gram matrix XXᵀ.

    If v is a unit eigenvector of XXᵀ / n_samples with eigenvalue λ, then Xᵀv / √(n_samples λ) is
    a unit eigenvector of the scatter matrix with the same eigenvalue. So each axis is a weighted
    sum of the samples, and a projection on it is the same weighted sum of inner products.

    It needs nothing but inner products, taken before centring. Its methods overwrite them.
    """

    spectrum: Spectrum
    weights: Floats  # (n_samples, n_axes); basis = weights.T @ X
    column_sums: Floats | None  # of the samples' inner products; None if they are not centred

    @classmethod
    def solve(
        cls, products: Floats, n_features: int, center: bool, need: Need | None = None
    ) -> "Gram":
        n_samples = len(products)
        sums = row_sums(products) if center else None
        for rows, columns in lower_tiles(n_samples):
            if sums is not None:
                _center(products[rows, columns], sums[rows], sums, columns)
            products[rows, columns] /= n_samples
        spectrum, vectors = eigenpairs(products, n_features, need)
        return cls(spectrum, vectors / np.sqrt(n_samples * spectrum.eigenvalues), sums)

    def project(self, products: Floats, n_components: int) -> Floats:
        """Project other rows, given their (n_rows, n_samples) products with the samples."""
        if self.column_sums is not None:
            _center(products, products.sum(axis=1), self.column_sums)
        return products @ self.weights[:, :n_components]

    def own_projections(self, n_components: int) -> Floats:
        """Project the samples themselves: XXᵀ weights = n_samples λ weights."""
        eigenvalues = self.spectrum.eigenvalues[:n_components]
        return self.weights[:, :n_components] * (len(self.weights) * eigenvalues)


class GramRoute(NamedTuple):
    """The Gram solution of samples that are at hand, so that it can give the basis too."""

    gram: Gram
    samples: Samples
    center: bool

    @classmethod
    def solve(cls, samples: Samples, center: bool, need: Need | None = None) -> "GramRoute":
        products = lower_products(_near_origin(samples, samples, center))
        return cls(Gram.solve(products, samples.shape[1], center, need), samples, center)

    @property
    def spectrum(self) -> Spectrum:
        return self.gram.spectrum

    def transform(self, n_components: int) -> Transform:
        mean, basis = self._weighted_sums(self.gram.weights[:, :n_components])
        return Transform(mean, fix_signs(basis))

    def mixed(self, mixing: Floats) -> Transform:
        """Return the axes that give `projections @ mixing`, up to signs."""
        mean, basis = self._weighted_sums(self.gram.weights @ mixing)
        return Transform(mean, fix_signs(basis))

    def projections(self, others: Samples, n_components: int) -> tuple[Floats, Floats]:
        """Project the fitted samples, and others. An axis may point either way."""
        own, n_samples = self.gram.own_projections(n_components), len(self.samples)
        # A product of bytes takes about a quarter of the time of a product with an axis.
        if len(others) * n_samples > 4 * (len(others) + n_samples) * n_components:
            return own, self._weighted_sums(self.gram.weights[:, :n_components]).project(others)
        if not len(others):
            return own, own[:0]
        left, right = (
            _near_origin(rows, self.samples, self.center) for rows in (others, self.samples)
        )
        return own, self.gram.project(inner_products(left, right), n_components)

    def _weighted_sums(self, weights: Floats) -> Transform:
        mean = _mean(self.samples, self.center)
        basis = np.empty((weights.shape[1], len(mean)))
        blocks = slices(len(mean), max(128, _VALUES_AT_ONCE // len(self.samples)))
        for block in track(blocks, "Building the basis"):
            basis[:, block] = weights.T @ (self.samples[:, block] - mean[block])
        return Transform(mean, basis)


Route = GramRoute | ScatterRoute


def scatter_matrix(samples: Samples, center: bool = True) -> Floats:
    """Return XᵀX / n_samples."""
    n_samples = len(samples)
    columns = _near_origin(samples, samples, center).T
    scatter = inner_products(columns, columns)
    sums = columns.sum(axis=1, dtype=np.float64) if center else np.zeros(len(columns))
    # Working with sums and dividing last keeps whole numbers exact until the end.
    for rows in column_blocks(len(scatter)):
        scatter[rows] = (n_samples * scatter[rows] - np.outer(sums[rows], sums)) / n_samples**2
    return scatter


def check_size(n_samples: int, matrix_side: int) -> None:
    if matrix_side > MAX_MATRIX_SIDE:
        raise DataError(
            f"{n_samples:,} samples need a matrix with a side of {matrix_side:,}, past the limit "
            f"of {MAX_MATRIX_SIDE:,}. Use fewer samples, or smaller ones."
        )


def _mean(samples: Samples, center: bool) -> Floats:
    return samples.mean(axis=0, dtype=np.float64) if center else np.zeros(samples.shape[1])


def _near_origin(rows: Samples, samples: Samples, center: bool) -> Samples:
    """Move the origin to the first sample, which centring will undo.

    Centring products of floats far from the origin would cancel most of their digits. Products
    of bytes are whole numbers and lose nothing.
    """
    if not center or rows.dtype == samples.dtype == np.uint8:
        return rows
    shifted: Floats = np.subtract(rows, samples[0], dtype=np.float64)
    return shifted


def _center(products: Floats, y_sums: Floats, x_sums: Floats, xs: slice = slice(None)) -> None:
    """Turn each y·x into (y - mean)·(x - mean), given each one's sum of products with the samples.

    (y - mean)·(x - mean) = y·x - y·mean - x·mean + mean·mean, and y·mean is y's sum / n_samples.
    """
    n_samples = len(x_sums)
    products *= n_samples
    products -= x_sums[xs]
    products *= n_samples
    products -= (n_samples * y_sums - x_sums.sum())[:, None]
    products /= n_samples**2
