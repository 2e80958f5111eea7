"""The lasso for many right-hand sides at once."""

import numpy as np

from eigenfaces.arrays import Floats

_RHO, _RELAXATION = 10, 1.8  # They decide how soon it ends, and not where.
_STEPS_BETWEEN_CHECKS, _MOST_CHECKS = 20, 1000
_TOLERANCE = 3e-4  # of alpha, in the conditions for a minimum


def lasso(atoms: Floats, products: Floats, alpha: float) -> Floats:
    """Return a row x that minimises ½ |y - x atoms|² + alpha |x|₁, for each row of y atomsᵀ.

    This is ADMM, whose step is one product for all the rows. Each row stops by itself, so none
    has any effect on another.
    """
    gram = atoms @ atoms.T
    rho = _RHO * alpha
    inverse = np.linalg.inv(gram + rho * np.eye(len(gram)))
    step, start = (
        (_RELAXATION * rho * inverse).astype(np.float32),
        (_RELAXATION * products @ inverse).astype(np.float32),
    )
    codes, waiting = np.zeros(products.shape), np.arange(len(products))
    state = np.zeros(products.shape, np.float32)  # the sparse solution plus the scaled dual one
    for _ in range(_MOST_CHECKS):
        for _ in range(_STEPS_BETWEEN_CHECKS):
            dual = state.clip(-alpha / rho, alpha / rho)
            sparse = state - dual
            state += (sparse - dual) @ step + start - np.float32(_RELAXATION) * sparse
        codes[waiting] = sparse
        # At the minimum, the gradient is -alpha sign(x) where x is not zero, and no more elsewhere.
        gradients = products[waiting] - sparse @ gram
        errors = np.where(
            sparse != 0, np.abs(gradients - alpha * np.sign(sparse)), np.abs(gradients) - alpha
        )
        goes_on = errors.max(axis=1) > max(_TOLERANCE * alpha, 2e-6)
        waiting, state, start = waiting[goes_on], state[goes_on], start[goes_on]
        if not len(waiting):
            break
    return codes
