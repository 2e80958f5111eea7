"""The eigenvalues of a KL transform, and the energy that they add up to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats


class Spectrum(NamedTuple):
    eigenvalues: Floats  # largest first
    rest: float = 0.0  # the sum of the smaller ones, where only the leading ones were solved for

    @property
    def rank(self) -> int | None:
        return None if self.rest else int(np.count_nonzero(self.eigenvalues))

    @property
    def total(self) -> float:
        # Added up in the order of `energies`, so that the last of those is exactly 1.
        return float(np.cumsum(self.eigenvalues)[-1]) + self.rest

    def energies(self, skip: int = 0) -> Floats:
        """Return the share of the whole energy in the first 1, 2 .. axes after `skip` of them."""
        return np.cumsum(self.eigenvalues[skip:]) / self.total

    def dims_for_energy(self, shares: Sequence[float], skip: int = 0) -> list[int]:
        """Return the fewest axes that hold each share; one more than there are, if none do."""
        # A share that is met exactly on paper may be missed in the last digit.
        energies = self.energies(skip) + 1e-14
        return [int(np.searchsorted(energies, share)) + 1 for share in shares]

    def truncation_errors(self) -> Floats:
        """Return the mean squared error of keeping 0, 1, 2 .. axes: the other eigenvalues' sum."""
        return np.cumsum(np.append(self.eigenvalues, self.rest)[::-1])[::-1]
