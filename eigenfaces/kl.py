"""The Karhunen-Loève transform of the rows of a matrix. docs/method.md derives it.

With X the (n_samples, n_features) matrix of samples less their mean, the basis is made of the
eigenvectors of the scatter matrix XᵀX / n_samples, largest eigenvalue first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Samples
from eigenfaces.errors import DataError
from eigenfaces.products import column_blocks, inner_products
from eigenfaces.progress import step, track

MAX_MATRIX_SIDE = 20_000


class Transform(NamedTuple):
    """A KL transform, cut to its first n_components axes."""

    mean: Floats  # (n_features,); zeros if the samples were not centred
    eigenvalues: Floats  # (rank,): all that are not zero, those of the dropped axes too
    basis: Floats  # (n_components, n_features), orthonormal rows

    def project(self, samples: Samples) -> Floats:
        return project(samples, self.mean, self.basis)

    def reconstruct(self, projections: Floats) -> Floats:
        """Return mean + projections @ basis, from as many leading axes as there are columns."""
        return self.mean + projections @ self.basis[: projections.shape[1]]


class ScatterRoute(NamedTuple):
    """The eigenproblem solved directly, on the (n_features, n_features) scatter matrix."""

    mean: Floats
    eigenvalues: Floats
    axes: Floats  # (rank, n_features)
    samples: Samples

    @classmethod
    def solve(cls, samples: Samples, center: bool = True) -> "ScatterRoute":
        scatter = sum_of_outer_products(samples, center) / len(samples)
        eigenvalues, vectors = _eigenpairs(scatter, max(samples.shape))
        return cls(_mean(samples, center), eigenvalues, fix_signs(vectors.T.copy()), samples)

    def transform(self, n_components: int) -> Transform:
        return Transform(self.mean, self.eigenvalues, self.axes[:n_components])

    def mixed(self, mixing: Floats) -> Transform:
        """Return the axes that give `projections @ mixing`, up to signs."""
        return Transform(self.mean, self.eigenvalues, fix_signs(mixing.T @ self.axes))

    def projections(self, others: Samples, n_components: int) -> tuple[Floats, Floats]:
        """Project the fitted samples, and others."""
        transform = self.transform(n_components)
        return transform.project(self.samples), transform.project(others)


class Gram(NamedTuple):
    """The same eigenproblem solved on the (n_samples, n_samples) Gram matrix XXᵀ.

    If v is a unit eigenvector of XXᵀ / n_samples with eigenvalue λ, then Xᵀv / √(n_samples λ) is
    a unit eigenvector of the scatter matrix with the same eigenvalue. So each axis is a weighted
    sum of the samples, and a projection on it is the same weighted sum of inner products.

    It needs nothing but inner products, taken before centring. Its methods overwrite them.
    """

    eigenvalues: Floats
    weights: Floats  # (n_samples, rank); basis = weights.T @ X
    column_sums: Floats | None  # of the samples' inner products; None if they are not centred

    @classmethod
    def solve(cls, products: Floats, n_features: int, center: bool = True) -> "Gram":
        n_samples = len(products)
        column_sums = products.sum(axis=0) if center else None
        _center_products(products, column_sums)
        eigenvalues, vectors = _eigenpairs(products / n_samples, max(n_samples, n_features))
        return cls(eigenvalues, vectors / np.sqrt(n_samples * eigenvalues), column_sums)

    def project(self, products: Floats, n_components: int) -> Floats:
        """Project other rows, given their (n_rows, n_samples) products with the samples."""
        _center_products(products, self.column_sums)
        return products @ self.weights[:, :n_components]

    def own_projections(self, n_components: int) -> Floats:
        """Project the samples themselves: XXᵀ weights = n_samples λ weights."""
        return self.weights[:, :n_components] * (
            len(self.weights) * self.eigenvalues[:n_components]
        )


class GramRoute(NamedTuple):
    """The Gram solution of samples that are at hand, so that it can give the basis too."""

    gram: Gram
    samples: Samples
    center: bool

    @classmethod
    def solve(cls, samples: Samples, center: bool = True) -> "GramRoute":
        rows = _near_origin(samples, samples, center)
        return cls(Gram.solve(inner_products(rows, rows), rows.shape[1], center), samples, center)

    @property
    def eigenvalues(self) -> Floats:
        return self.gram.eigenvalues

    def transform(self, n_components: int) -> Transform:
        return self._weighted_sums(self.gram.weights[:, :n_components])

    def mixed(self, mixing: Floats) -> Transform:
        """Return the axes that give `projections @ mixing`, up to signs."""
        return self._weighted_sums(self.gram.weights @ mixing)

    def _weighted_sums(self, weights: Floats) -> Transform:
        mean = _mean(self.samples, self.center)
        basis = np.empty((weights.shape[1], len(mean)))
        for block in track(column_blocks(len(mean)), "Building the basis"):
            basis[:, block] = weights.T @ (self.samples[:, block] - mean[block])
        return Transform(mean, self.eigenvalues, fix_signs(basis))

    def projections(self, others: Samples, n_components: int) -> tuple[Floats, Floats]:
        """Project the fitted samples, and others, without ever building the basis.

        An axis may point the other way than in `transform`, which changes no distance.
        """
        if not len(others):
            return self.gram.own_projections(n_components), np.empty((0, n_components))
        products = inner_products(
            _near_origin(others, self.samples, self.center),
            _near_origin(self.samples, self.samples, self.center),
        )
        return self.gram.own_projections(n_components), self.gram.project(products, n_components)


Route = GramRoute | ScatterRoute


def solve(samples: Samples, center: bool = True) -> Route:
    """Solve the eigenproblem of (n_samples, n_features) samples on the smaller matrix."""
    n_samples, n_features = samples.shape
    check_size(n_samples, min(n_samples, n_features))
    route = GramRoute if n_samples < n_features else ScatterRoute
    return route.solve(samples, center)


def check_size(n_samples: int, matrix_side: int) -> None:
    if matrix_side > MAX_MATRIX_SIDE:
        raise DataError(
            f"{n_samples:,} samples need a matrix with a side of {matrix_side:,}, past the limit "
            f"of {MAX_MATRIX_SIDE:,}. Use fewer samples, or smaller ones."
        )


def project(samples: Samples, mean: Floats, basis: Floats) -> Floats:
    """Return (samples - mean) @ basis.T, of shape (n_samples, n_components)."""
    projections = np.zeros((len(samples), len(basis)))
    for block in track(column_blocks(len(mean)), "Projecting"):
        projections += (samples[:, block] - mean[block]) @ basis[:, block].T
    return projections


def sum_of_outer_products(samples: Samples, center: bool = True) -> Floats:
    """Return XᵀX."""
    n_samples = len(samples)
    columns = _near_origin(samples, samples, center).T
    products = inner_products(columns, columns)
    if not center:
        return products
    sums = columns.sum(axis=1, dtype=np.float64)
    return np.asarray((n_samples * products - np.outer(sums, sums)) / n_samples)


def diagonalise(matrix: Floats) -> tuple[Floats, Floats]:
    """Return all of a scatter matrix's eigenvalues, zeros too, and a row for each one's axis."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    eigenvalues[eigenvalues <= _rounding_error(eigenvalues, len(matrix))] = 0
    return eigenvalues[::-1], fix_signs(vectors.T[::-1].copy())


def truncation_errors(eigenvalues: Floats) -> Floats:
    """Return the mean squared error of keeping 0, 1, 2 .. axes: the other eigenvalues' sum."""
    return np.append(np.cumsum(eigenvalues[::-1])[::-1], 0)


def cumulative_energy(eigenvalues: Floats, skip: int = 0) -> Floats:
    """Return the share of the whole energy in the first 1, 2, .. axes after `skip` of them."""
    return np.cumsum(eigenvalues[skip:]) / float(np.cumsum(eigenvalues)[-1])


def dims_for_energy(eigenvalues: Floats, shares: Sequence[float], skip: int = 0) -> list[int]:
    """Return the fewest axes that hold each share; one more than there are, if none do."""
    # A share that is met exactly on paper may be missed in the last digit.
    cumulative = cumulative_energy(eigenvalues, skip) + 1e-14
    return [int(np.searchsorted(cumulative, share)) + 1 for share in shares]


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


def _center_products(products: Floats, column_sums: Floats | None) -> None:
    """Turn each product y·x, x a sample, into (y - mean)·(x - mean), in place."""
    if column_sums is None:
        return
    # Working with sums and dividing last keeps whole numbers exact until the end.
    n_samples = len(column_sums)
    products *= n_samples
    products -= column_sums
    row_sums = products.sum(axis=1, keepdims=True)
    products *= n_samples
    products -= row_sums
    products /= n_samples**2


def _eigenpairs(matrix: Floats, longer_side: int) -> tuple[Floats, Floats]:
    """Return the eigenvalues above rounding error, largest first, and their vectors as columns."""
    with step("Solving for eigenvectors"):
        eigenvalues, vectors = np.linalg.eigh(matrix)
    rank = np.count_nonzero(eigenvalues > _rounding_error(eigenvalues, longer_side))
    return eigenvalues[::-1][:rank], vectors[:, ::-1][:, :rank]


def _rounding_error(ascending: Floats, longer_side: int) -> float:
    return float(ascending[-1] * max(longer_side, 16) * np.finfo(np.float64).eps)


def fix_signs(basis: Floats) -> Floats:
    """Make each axis's first entry of largest magnitude positive, as a solver may return ±axis."""
    for axis in basis:
        magnitudes = np.abs(axis)
        # Entries that are equal on paper differ in the last digits from one machine to another.
        first_largest = np.argmax(magnitudes >= magnitudes.max() * (1 - 1e-9))
        axis *= np.sign(axis[first_largest])
    return basis
