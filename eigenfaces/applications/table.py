"""The KL transform of a table of numbers, with all the working kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenfaces import kl
from eigenfaces.applications.keeping import choose_dims
from eigenfaces.arrays import Floats, finite_floats
from eigenfaces.errors import DataError, UsageError
from eigenfaces.kernels import Kernel, squared_lengths
from eigenfaces.recognition.presets import KERNELS

MAX_FEATURES = 2_000
MAX_KERNEL_SAMPLES = 5_000
_KERNEL_DIMS = 10
# A kernel as wide as the whole cloud is nearly linear. This one is narrow enough to see a ring.
_RBF_NARROWING = 6


@dataclass(frozen=True, eq=False)
class TableKL:
    mean: Floats | None  # None where only the matrix was given
    matrix: Floats
    eigenvalues: Floats  # all of them, zeros too
    axes: Floats  # a row for each eigenvalue
    centred: bool = True
    divisor: int | None = None  # N, or N - 1

    @property
    def origin(self) -> Floats:
        return self.mean if self.mean is not None and self.centred else np.zeros(len(self.axes))

    def project(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        return kl.project(finite_floats(samples), self.origin, self.axes[:dims])

    def rebuild(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        return self.origin + self.project(samples, dims) @ self.axes[:dims]


@dataclass(frozen=True, eq=False)
class KernelKL:
    """The axes lie in the kernel's space, so only projections on them can be written down."""

    eigenvalues: Floats  # those that are not zero
    kernel: Kernel
    gram: kl.Gram
    samples: Floats  # less the origin
    origin: Floats

    def project(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        rows = finite_floats(samples) - self.origin
        values = self.kernel.values(rows @ self.samples.T, squared_lengths(rows))
        return self.gram.project(values, dims or _KERNEL_DIMS)


def kl_table(samples: ArrayLike, *, center: bool = True, ddof: int = 0) -> TableKL:
    """Transform (n_samples, n_features) rows. The matrix is divided by n_samples - `ddof`."""
    rows = _checked(samples, ddof)
    divisor = len(rows) - ddof
    matrix = kl.sum_of_outer_products(rows, center) / divisor
    return TableKL(rows.mean(axis=0), matrix, *_diagonalised(matrix), center, divisor)


def kl_of_matrix(covariance: ArrayLike) -> TableKL:
    """Diagonalise a covariance or autocorrelation matrix that is given."""
    matrix = _checked(covariance, 0)
    tolerance = 1e-9 * np.abs(matrix).max()
    if matrix.shape != matrix.T.shape or np.abs(matrix - matrix.T).max() > tolerance:
        raise DataError("It is no square, symmetric matrix. Mend it, or leave out --covariance.")
    if (lowest := np.linalg.eigvalsh(matrix)[0]) < -tolerance:
        raise DataError(f"It has the eigenvalue {lowest:.4g}, so it is no covariance. Mend it.")
    return TableKL(None, matrix, *_diagonalised(matrix))


def kernel_kl(
    samples: ArrayLike,
    kernel: str = "rbf",
    *,
    gamma: float | None = None,
    center: bool = True,
    ddof: int = 0,
) -> KernelKL:
    """Kernel KL with `"rbf"` or `"poly"`. By default `gamma` follows the samples' spread."""
    rows = _checked(samples, ddof)
    if kernel not in KERNELS or not (gamma is None or 0 < gamma < np.inf):
        raise UsageError("--kernel must be rbf or poly, and --gamma above 0.")
    if len(rows) > MAX_KERNEL_SAMPLES:
        raise DataError(f"--kernel takes at most {MAX_KERNEL_SAMPLES:,} samples. Use fewer.")
    # Distances ignore the origin, and lose fewer digits near it.
    origin = rows.mean(axis=0) * (kernel == "rbf")
    rows = rows - origin
    products = rows @ rows.T
    scaled = Kernel.scaled_to(products, kernel)
    scaled = scaled._replace(gamma=gamma or scaled.gamma * (_RBF_NARROWING if scaled.is_rbf else 1))
    gram = kl.Gram.solve(scaled.values(products, scaled.lengths), rows.shape[1], center)
    _check_spread(gram.eigenvalues)
    gram = gram._replace(weights=kl.fix_signs(gram.weights.T.copy()).T)
    return KernelKL(gram.eigenvalues * len(rows) / (len(rows) - ddof), scaled, gram, rows, origin)


def dims_to_keep(result: TableKL | KernelKL, dims: int | None, energy: float | None) -> int:
    """By default all of a plain transform, and the first ten of a kernel's."""
    available = len(result.eigenvalues)
    default = available if isinstance(result, TableKL) else min(available, _KERNEL_DIMS)
    return choose_dims(result.eigenvalues, available, dims, energy) or default


def _checked(samples: ArrayLike, ddof: int) -> Floats:
    rows = finite_floats(samples)
    if rows.ndim != 2 or ddof not in (0, 1):
        raise UsageError("The samples must be the rows of a matrix, and --ddof 0 or 1.")
    if len(rows) <= ddof:
        raise DataError("--ddof 1 needs at least two samples. Give more.")
    if rows.shape[1] > MAX_FEATURES:
        raise DataError(
            f"{rows.shape[1]:,} features are past the limit of {MAX_FEATURES:,}. "
            "If the samples are the columns, add --transpose."
        )
    return rows


def _diagonalised(matrix: Floats) -> tuple[Floats, Floats]:
    eigenvalues, axes = kl.diagonalise(matrix)
    _check_spread(eigenvalues)
    return eigenvalues, axes


def _check_spread(eigenvalues: Floats) -> None:
    if not eigenvalues.any():
        raise DataError(
            "There is no variation to transform. Give at least two samples that differ."
        )
