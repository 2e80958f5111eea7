"""The lasso for many right-hand sides at once."""

from functools import reduce

import numpy as np

from eigenfaces._linalg.parallel import do_each
from eigenfaces.arrays import Floats, slices

_RHO, _RELAXATION = 10, 1.8  # They decide how soon it ends, and not where.
_STEPS_BETWEEN_CHECKS, _MOST_CHECKS = 20, 1000
_VALUES_AT_ONCE = 2**16
_TOLERANCE = 3e-4  # of alpha, in the conditions for a minimum
_LEAST_TOLERANCE = 2e-6  # float32 can do no better, however small alpha is.


def lasso(atoms: Floats, products: Floats, alpha: float) -> Floats:
    """Return a row x that minimises ½ |y - x atoms|² + alpha |x|₁, for each row of y atomsᵀ.

    This is ADMM, whose step is one product for all the rows. Each row stops by itself, so none
    has any effect on another.
    """
    rho = _RHO * max(1, len(atoms) / 600) * alpha
    kind = (
        np.float32 if len(atoms) > 100 else np.float64
    )  # Only many atoms make it worth the digits.
    # With G = atoms atomsᵀ = U L Uᵀ, a step needs rho (G + rho I)⁻¹ = I - U L / (L + rho) Uᵀ.
    axes, lengths, _ = np.linalg.svd(atoms, full_matrices=False)
    shrunk = axes * lengths**2 / (lengths**2 + rho)
    starts = (_RELAXATION * (products - products @ shrunk @ axes.T) / rho).astype(kind)
    is_thin = 2 * len(lengths) < len(atoms)
    factors = [_RELAXATION * shrunk, axes.T] if is_thin else [_RELAXATION * shrunk @ axes.T]
    factors, scaled = [each.astype(kind) for each in factors], axes * lengths

    def solve(some: slice) -> Floats:
        start, wanted = starts[some], products[some]
        codes, waiting = np.zeros(wanted.shape), np.arange(len(wanted))
        state = np.zeros(wanted.shape, kind)  # the sparse solution plus the scaled dual one
        for _ in range(_MOST_CHECKS):
            for _ in range(_STEPS_BETWEEN_CHECKS):
                dual = state.clip(-alpha / rho, alpha / rho)
                sparse = state - dual
                state += start - reduce(np.matmul, factors, sparse - dual) - _RELAXATION * dual
            codes[waiting] = sparse
            # At the minimum, the gradient is -alpha sign(x) if x is not 0, and otherwise no more.
            gradients = wanted[waiting] - sparse @ scaled @ scaled.T
            errors = np.where(
                sparse != 0, np.abs(gradients - alpha * np.sign(sparse)), np.abs(gradients) - alpha
            )
            goes_on = errors.max(axis=1) > max(_TOLERANCE * alpha, _LEAST_TOLERANCE)
            waiting, state, start = waiting[goes_on], state[goes_on], start[goes_on]
            if not len(waiting):
                break
        return codes

    batches = slices(len(products), _VALUES_AT_ONCE // len(atoms) if is_thin else 256)
    return np.vstack(do_each(solve, batches, "Sparse codes"))
