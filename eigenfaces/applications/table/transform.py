"""The KL transform of a table of numbers, with all the working kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigenfaces._linalg import eigen
from eigenfaces._linalg.eigen import diagonalise
from eigenfaces._linalg.products import project, scatter_matrix
from eigenfaces.applications.matrices import Spectral
from eigenfaces.arrays import Floats, finite_floats
from eigenfaces.choices import KERNELS
from eigenfaces.dims import Cutoff
from eigenfaces.errors import DataError, UsageError
from eigenfaces.methods.kernel import KernelKL
from eigenfaces.spectrum import Spectrum

MAX_FEATURES = 2_000
MAX_KERNEL_SAMPLES = 5_000
KERNEL_DIMS = 10
# A kernel as wide as the whole cloud is nearly linear. This one is narrow enough to see a ring.
_RBF_NARROWING = 6


@dataclass(frozen=True, eq=False, repr=False)
class TableKL(Spectral):
    mean: Floats | None  # None where only the matrix was given
    matrix: Floats
    eigenvalues: Floats  # all of them, zeros too
    axes: Floats  # a row for each eigenvalue
    centred: bool = True
    divisor: int | None = None  # N, or N - 1

    @property
    def spectrum(self) -> Spectrum:
        return Spectrum(self.eigenvalues)

    @property
    def origin(self) -> Floats:
        return self.mean if self.mean is not None and self.centred else np.zeros(len(self.axes))

    def project(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        return project(finite_floats(samples), self.origin, self.axes[:dims])

    def rebuild(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        return self.origin + self.project(samples, dims) @ self.axes[:dims]


@dataclass(frozen=True, eq=False, repr=False)
class KernelTable(Spectral):
    spectrum: Spectrum
    estimator: KernelKL  # fitted to the samples less the origin
    origin: Floats
    dims: int = KERNEL_DIMS  # what `project` gives by default

    @property
    def eigenvalues(self) -> Floats:
        return self.spectrum.eigenvalues

    def project(self, samples: ArrayLike, dims: int | None = None) -> Floats:
        n_kept = self.estimator.n_components_
        if (dims or 0) > n_kept and (self.spectrum.rest or n_kept < len(self.eigenvalues)):
            raise UsageError(f"Only {n_kept} components were kept. Give kernel_kl the dims.")
        return self.estimator.transform(finite_floats(samples) - self.origin)[
            :, : dims or self.dims
        ]


def kl_table(samples: ArrayLike, *, center: bool = True, ddof: int = 0) -> TableKL:
    """Transform (n_samples, n_features) rows. The matrix is divided by n_samples - `ddof`."""
    rows = _checked(samples, ddof)
    divisor = len(rows) - ddof
    matrix = scatter_matrix(rows, center) * (len(rows) / divisor)
    return TableKL(rows.mean(axis=0), matrix, *_diagonalised(matrix), center, divisor)


def kl_of_matrix(covariance: ArrayLike) -> TableKL:
    """Diagonalise a covariance or autocorrelation matrix that is given."""
    matrix = _checked(covariance, 0)
    tolerance = 1e-9 * np.abs(matrix).max()
    if matrix.shape != matrix.T.shape or np.abs(matrix - matrix.T).max() > tolerance:
        raise DataError(
            "It is not a square, symmetric matrix. Correct it, or leave out --covariance."
        )
    if (lowest := np.linalg.eigvalsh(matrix)[0]) < -tolerance:
        raise DataError(
            f"It has the eigenvalue {lowest:.4g}, so it is not a covariance matrix. Correct it."
        )
    return TableKL(None, matrix, *_diagonalised(matrix))


def kernel_kl(
    samples: ArrayLike,
    kernel: str = "rbf",
    *,
    gamma: float | None = None,
    center: bool = True,
    ddof: int = 0,
    dims: int | None = None,
    energy: float | None = None,
) -> KernelTable:
    """Kernel KL with `"rbf"`, `"poly"` or `"linear"`. The default `gamma` suits the samples.

    Given the `dims` or the `energy` that will be used, smaller eigenvalues may be left unsolved.
    """
    rows = _checked(samples, ddof)
    if kernel not in KERNELS or not (gamma is None or 0 < gamma < np.inf):
        raise UsageError("--kernel must be rbf, poly or linear, and --gamma above 0.")
    check_shape(len(rows), rows.shape[1], has_kernel=True)
    # Distances ignore the origin, and lose fewer digits near it.
    origin = rows.mean(axis=0) if kernel == "rbf" else np.zeros(rows.shape[1])
    rows = rows - origin
    if kernel == "rbf" and gamma is None:
        gamma = _RBF_NARROWING / (2 * float(rows.var(axis=0).sum()) or 1)
    # A small matrix is solved whole anyway, so all its components are kept.
    cutoff = Cutoff(None if energy else dims, energy)
    count, share, _ = Cutoff() if len(rows) < eigen.LARGE_SIDE else cutoff
    estimator = KernelKL(count, energy=share, center=center, kernel=kernel, gamma=gamma).fit(rows)
    eigenvalues, rest = estimator.spectrum_
    _check_spread(eigenvalues)
    to_divisor = len(rows) / (len(rows) - ddof)
    spectrum = Spectrum(eigenvalues * to_divisor, rest * to_divisor)
    kept = cutoff.checked().count(spectrum) if dims or energy else KERNEL_DIMS
    return KernelTable(spectrum, estimator, origin, kept)


def _checked(samples: ArrayLike, ddof: int) -> Floats:
    rows = finite_floats(samples)
    if rows.ndim != 2 or ddof not in (0, 1):
        raise UsageError("The samples must be the rows of a matrix, and --ddof 0 or 1.")
    if len(rows) <= ddof:
        raise DataError("--ddof 1 needs at least two samples. Give more.")
    check_shape(*rows.shape)
    return rows


def check_shape(n_samples: int, n_features: int, has_kernel: bool = False) -> None:
    if n_features > MAX_FEATURES:
        raise DataError(
            f"The features are past the limit of {MAX_FEATURES:,}. "
            "If the samples are the columns, add --transpose."
        )
    if has_kernel and n_samples > MAX_KERNEL_SAMPLES:
        raise DataError(f"--kernel takes at most {MAX_KERNEL_SAMPLES:,} samples. Use fewer.")


def _diagonalised(matrix: Floats) -> tuple[Floats, Floats]:
    eigenvalues, axes = diagonalise(matrix)
    _check_spread(eigenvalues)
    return eigenvalues, axes


def _check_spread(eigenvalues: Floats) -> None:
    if not eigenvalues.any():
        raise DataError(
            "There is no variation to transform. Give at least two samples that differ."
        )
