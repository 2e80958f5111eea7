"""Eigenpairs of a scatter or Gram matrix, of which only the lower triangle is read.

LAPACK finds them all, in time that grows with the cube of the side. Where a few of a large matrix
are needed, ARPACK's Lanczos iteration finds those, to the same rounding error.
"""

import numpy as np

from eigenfaces.arrays import Floats, slices
from eigenfaces.progress import step
from eigenfaces.spectrum import Cutoff, Spectrum

LARGE_SIDE = 1500  # Below it, all eigenpairs take less time than importing scipy and finding some.
_FEWEST_LEADING = 100
_SIDE_TO_LEADING = 8  # With more than one in eight to find, LAPACK is faster.
_MOST_RESTARTS = 100

Eigenpairs = tuple[Spectrum, Floats]


def eigenpairs(matrix: Floats, n_terms: int, cutoff: Cutoff | None = None) -> Eigenpairs:
    """Return the eigenvalues that are not zero, and their unit vectors as columns.

    Each entry is a sum of `n_terms` products, which sets the rounding error. Given a `cutoff`, the
    eigenvalues past it may be left unsolved. The matrix is overwritten.
    """
    n_terms = max(n_terms, len(matrix))
    with step("Solving for eigenvectors"):
        is_bounded = cutoff and (cutoff.dims or cutoff.energy)
        return (cutoff and is_bounded and _enough(matrix, n_terms, cutoff)) or _all(matrix, n_terms)


def diagonalise(matrix: Floats) -> tuple[Floats, Floats]:
    """Return all of a scatter matrix's eigenvalues, zeros too, and a row for each one's axis."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    eigenvalues[eigenvalues <= _noise(eigenvalues, len(matrix))] = 0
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
    upper = np.linalg.cholesky(matrix).T
    if len(upper) < LARGE_SIDE:
        return np.linalg.inv(upper)
    from scipy.linalg.lapack import dtrtri  # It knows a triangle, and does an eighth of the work.

    return np.asarray(dtrtri(upper, overwrite_c=True)[0])


def _all(matrix: Floats, n_terms: int) -> Eigenpairs:
    if len(matrix) < LARGE_SIDE:
        return _without_zeros(*np.linalg.eigh(matrix), n_terms)
    from scipy.linalg import eigh

    # The same solver, without numpy's two copies of the matrix.
    pairs = eigh(matrix.T, lower=False, overwrite_a=True, check_finite=False, driver="evd")
    return _without_zeros(*pairs, n_terms)


def _enough(matrix: Floats, n_terms: int, cutoff: Cutoff) -> Eigenpairs | None:
    """Find as many leading eigenpairs as are needed, unless it is better to find them all."""
    count, trace = max(cutoff.skip + (cutoff.dims or 0), _FEWEST_LEADING), float(np.trace(matrix))
    while trace > 0 and len(matrix) >= max(LARGE_SIDE, _SIDE_TO_LEADING * count):
        pairs = _leading(matrix, count)
        if pairs is None:
            return None
        (eigenvalues, _), vectors = _without_zeros(*pairs, n_terms)
        # Lanczos can miss some copies of a repeated eigenvalue. Real faces have none.
        if np.isclose(eigenvalues[1:], eigenvalues[:-1], rtol=1e-9, atol=0).any():
            return None
        rest = trace - float(eigenvalues.sum())
        is_whole = len(eigenvalues) < count or rest <= _noise(eigenvalues, n_terms)
        spectrum = Spectrum(eigenvalues, 0.0 if is_whole else rest)
        if not (shortfall := cutoff.shortfall(spectrum)):
            return spectrum, vectors
        count += 2 * shortfall + _FEWEST_LEADING // 2
    return None


def _leading(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    from scipy.linalg.blas import dsymv
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    # ARPACK wants each eigenvalue right to its own last digit, which a zero never is.
    shift = float(matrix.diagonal().mean())
    columns_first = np.asfortranarray(matrix.T)
    shifted = LinearOperator(
        matrix.shape, lambda v: dsymv(1, columns_first, v) + shift * v, dtype=np.float64
    )
    # Any start leads to the same eigenpairs. A fixed one leads to the same last digits too.
    start = np.sin(np.arange(len(matrix)) ** 1.5 + 1)
    try:
        eigenvalues, vectors = eigsh(shifted, count, which="LA", v0=start, maxiter=_MOST_RESTARTS)
    except ArpackError:
        return None
    return eigenvalues - shift, vectors


def _without_zeros(ascending: Floats, vectors: Floats, n_terms: int) -> Eigenpairs:
    rank = np.count_nonzero(ascending > _noise(ascending, n_terms))
    return Spectrum(ascending[::-1][:rank]), vectors[:, ::-1][:, :rank]


def _noise(eigenvalues: Floats, n_terms: int) -> float:
    """The size below which an eigenvalue is only rounding error."""
    return float(eigenvalues.max() * max(n_terms, 16) * np.finfo(np.float64).eps)
