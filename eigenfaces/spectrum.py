"""The eigenvalues of a KL transform, and the one rule for how many components to keep."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats
from eigenfaces.choices import check_one_of, parse_energy
from eigenfaces.errors import DataError
from eigenfaces.estimator import check_number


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


class Cutoff(NamedTuple):
    """The components to keep after the first `skip`: a number, a share of the energy, or all."""

    dims: int | None = None
    energy: float | None = None
    skip: int = 0

    def checked(self) -> "Cutoff":
        check_one_of(self.dims, self.energy)
        check_number("The number of dimensions", self.dims, 1, whole=True, optional=True)
        check_number("--skip", self.skip, 0, whole=True)
        return self if self.energy is None else self._replace(energy=parse_energy(self.energy)[0])

    def count(self, spectrum: Spectrum) -> int:
        """Return how many are kept: as many as are asked for, or all there are if fewer."""
        available = max(len(spectrum.eigenvalues) - self.skip, 0)
        if self.energy and available:
            return min(spectrum.dims_for_energy([self.energy], self.skip)[0], available)
        return min(self.dims or available, available)

    def count_of(self, spectrum: Spectrum, most: int) -> int:
        """The same for a user's `dims`, which is refused if it is more than there can be."""
        if self.dims is not None and not 1 <= self.dims <= most:
            raise DataError(
                f"Cannot keep {self.dims} dimensions: there are {most}. Ask for 1 to {most}."
            )
        return self.checked().count(spectrum)

    def shortfall(self, spectrum: Spectrum) -> int:
        """Return at least how many more eigenvalues it takes to reach the energy."""
        if not (spectrum.rest and self.energy):
            return 0
        lacking = self.energy * spectrum.total - spectrum.eigenvalues[self.skip :].sum()
        return max(0, int(np.ceil(lacking / spectrum.eigenvalues[-1])))
