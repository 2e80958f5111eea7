"""All the eigenpairs of a symmetric matrix, by LAPACK, and the rules for zeros and signs."""

import numpy as np

from eigenfaces.arrays import Floats, slices
from eigenfaces.progress import step
from eigenfaces.spectrum import Spectrum

LARGE_SIDE = 1500  # From here on, the cube of the side is too long to wait for a few eigenpairs.


def eigenpairs(matrix: Floats, n_terms: int) -> tuple[Spectrum, Floats]:
    """Return the eigenvalues that are not zero, and their unit vectors as columns.

    Each entry is a sum of `n_terms` products, which sets the rounding error. The matrix is
    overwritten.
    """
    with step("Solving for eigenvectors"):
        if len(matrix) < LARGE_SIDE:
            ascending, vectors = np.linalg.eigh(matrix)
        else:  # The same solver, without numpy's two copies of the matrix.
            from scipy.linalg import eigh

            ascending, vectors = eigh(matrix.T, overwrite_a=True, check_finite=False, driver="evd")
    rank = np.count_nonzero(ascending > rounding_error(ascending, max(n_terms, len(matrix))))
    return Spectrum(ascending[::-1][:rank]), vectors[:, ::-1][:, :rank]


def diagonalise(matrix: Floats) -> tuple[Floats, Floats]:
    """Return all of a scatter matrix's eigenvalues, zeros too, and a row for each one's axis."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    eigenvalues[eigenvalues <= rounding_error(eigenvalues, len(matrix))] = 0
    axes = vectors.T[::-1].copy()
    fix_signs(axes)
    return eigenvalues[::-1], axes


def fix_signs(basis: Floats) -> Floats:
    """Make each row's first entry of largest magnitude positive, as a solver may return ±axis.

    Return what each row was multiplied by.
    """
    signs = np.ones(len(basis))
    for some in slices(len(basis), 2**16 // max(basis.shape[1], 1)):
        axes, magnitudes = basis[some], np.abs(basis[some])
        # Entries that are equal on paper differ in the last digits from one machine to another.
        is_largest = magnitudes >= magnitudes.max(axis=1, keepdims=True) * (1 - 1e-9)
        signs[some] = np.sign(axes[np.arange(len(axes)), np.argmax(is_largest, axis=1)])
        axes *= signs[some, None]
    return signs


def inverse_root(matrix: Floats) -> Floats:
    """Return W with Wᵀ matrix W = I, for a positive definite matrix."""
    return _inverted(np.linalg.cholesky(matrix).T)


def _inverted(upper: Floats) -> Floats:
    """Invert a triangle in place, by halves. numpy's own inverse does eight times the work."""
    if (half := len(upper) // 2) < 16:
        upper[:] = np.linalg.inv(upper)
    else:
        first, second = _inverted(upper[:half, :half]), _inverted(upper[half:, half:])
        upper[:half, half:] = -first @ upper[:half, half:] @ second
    return upper


def rounding_error(eigenvalues: Floats, n_terms: int) -> float:
    """The size below which an eigenvalue is only rounding error."""
    return float(eigenvalues.max() * max(n_terms, 16) * np.finfo(np.float64).eps)
