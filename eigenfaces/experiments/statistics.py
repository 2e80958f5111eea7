"""How sure a rate is, and whether two rates really differ."""

import math
from collections.abc import Sequence

import numpy as np

LEAST_P = 1e-300  # Below it a float would round to 0, which no p-value is.
_Z_95 = 1.959963984540054


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    """Return the 95 % Wilson score interval of a rate."""
    middle = correct + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(correct * (total - correct) / total + _Z_95**2 / 4)
    low, high = ((middle + sign * reach) / (total + _Z_95**2) for sign in (-1, 1))
    return low if correct else 0.0, high if correct < total else 1.0


def mcnemar_p(only_first: int, only_second: int) -> float:
    """Return the exact two-sided p that images which only one side gets right fall so unevenly."""
    from scipy.special import bdtr

    n_differ = only_first + only_second
    return (
        min(1.0, 2 * float(bdtr(min(only_first, only_second), n_differ, 0.5))) if n_differ else 1.0
    )


def resampled_t_p(differences: Sequence[float], test_to_train: float, grain: float) -> float:
    """Return the two-sided p of Nadeau and Bengio's corrected t-test on the splits' differences.

    Splits share images, so the variance of their mean does not fall as 1/n. A plain t-test would
    find any difference real, given enough repeats. `grain` is what one test image is worth.
    """
    from scipy.special import stdtr

    n_splits, difference = len(differences), abs(float(np.mean(differences)))
    # Whole counts can agree by chance, which is no proof that they do not vary.
    spread = max(float(np.std(differences, ddof=1)), grain / 2)
    error = spread * math.sqrt(1 / n_splits + test_to_train)
    return 2 * float(stdtr(n_splits - 1, -difference / error))
