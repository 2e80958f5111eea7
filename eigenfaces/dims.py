"""How many components are kept: by an experiment, and within one estimator."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigenfaces.choices import check_one_of, is_auto, parse_dims, parse_energy
from eigenfaces.errors import DataError, NoEnergyError, UsageError
from eigenfaces.estimator import check_number

if TYPE_CHECKING:
    from eigenfaces.choices import Counts, Energy
    from eigenfaces.estimator import Classifier, Transformer
    from eigenfaces.spectrum import Spectrum

_DENSE = 100  # Up to here, a default sweep takes every step.


class Dims(NamedTuple):
    """The numbers of components to try: counts, shares of the energy, or the method's default."""

    counts: tuple[int, ...] = ()
    shares: tuple[float, ...] = ()
    auto: bool = False  # whether to choose among the default ones by cross-validation
    at_most: bool = False  # whether to make do with as many as there are
    only_last: bool = False  # of the default ones

    @classmethod
    def of(cls, dims: Counts | None, energy: Energy | None) -> Dims:
        check_one_of(dims, energy)
        counts = () if dims is None or is_auto(dims) else parse_dims(dims)
        shares = () if energy is None else parse_energy(energy)
        return cls(tuple(counts), tuple(shares), is_auto(dims))

    @property
    def lenient(self) -> Dims:
        return self._replace(at_most=True)

    def size(self, method: Transformer) -> Transformer:
        """Return a copy of the method that will find enough components, and no more."""
        if self.auto and not method.nested:
            raise UsageError(
                f"--dims auto needs nested components, and {method.title} has none. "
                "Give numbers, or set nested = True in a class whose best components come first."
            )
        if self.shares:
            _check_has_variances(method)
            return method.sized(None, self.shares[-1])
        return method.sized(next(reversed(self.counts or method.default_dims or ()), None), None)

    def within(
        self, method: Transformer, classifier: Classifier, fewest: int = 1, kept: int | None = None
    ) -> list[int]:
        """Return the rising counts that a fitted method allows; by energy, one for each share.

        The classifier needs the `fewest`. A model may have `kept` fewer than the method found.
        """
        available = kept or method.n_components_
        limit = method.why_no_more()
        if kept and not method.keeps_all:
            limit = f"the model has {kept} dims. Ask for less, or train again with more --dims"
        counts, wanted = self._by_energy(method) if self.shares else ([*self.counts], "")
        is_default, at_most = not counts, self.at_most or method.has_fixed_size
        if method.keeps_all:
            if counts not in ([], [available]) and not at_most:
                raise UsageError(f"The method keeps all {available} values. Leave out --dims.")
            counts = [available]
        elif is_default:
            counts = self._default(method, classifier, available)
        elif counts[-1] > available:
            if not at_most:
                raise DataError(f"Cannot keep {wanted or f'{counts[-1]} dimensions'}: {limit}.")
            counts = [*(count for count in counts if count < available), available]

        if (count := counts[-1 if at_most or is_default else 0]) < fewest:
            raise DataError(
                f"With {count} dims, {classifier.title} has no more values than a person has "
                f"training images. Train with --dims {fewest} or more, or with another method."
            )
        return [count for count in counts if count >= fewest]

    def _default(self, method: Transformer, classifier: Classifier, available: int) -> list[int]:
        usual = method.default_dims
        last = min(usual[-1], available) if usual else available
        if self.auto and not usual:
            return ten_steps_to(last)
        if (self.only_last and not self.auto) or not usual or len(usual) == 1:
            return [last]
        if last <= usual[0]:
            return [*range(1, last + 1)]
        step = 10 if len(usual) > 20 and not classifier.sweeps_at_once else 1
        beyond = [count for count in ten_steps_to(last) if _DENSE < count < last]
        return [*range(usual[0], min(last, _DENSE + 1), step), *beyond, last]

    def _by_energy(self, method: Transformer) -> tuple[list[int], str]:
        _check_has_variances(method)
        spectrum, share = method.spectrum_, self.shares[-1]
        assert spectrum
        counts = spectrum.dims_for_energy(self.shares, method.skip)
        if method.skip + counts[-1] > len(spectrum.eigenvalues) and not spectrum.rest:
            raise DataError(
                f"--energy {share:g} cannot be reached: the components after --skip hold "
                f"{spectrum.energies(method.skip)[-1]:.2%} of the energy. "
                "Ask for less than that, or use --dims."
            )
        return counts, f"--energy {share:g}" if spectrum.rest else ""


def ten_steps_to(dims: int) -> list[int]:
    """Return ten evenly spaced numbers of dimensions, or all if there are fewer."""
    return sorted({math.ceil(step * dims / 10) for step in range(1, 11)})


def _check_has_variances(method: Transformer) -> None:
    if not method.has_variances:
        raise NoEnergyError(
            f"--energy is a share of the variance, and {method.title} gives no eigenvalues that "
            "are variances. Leave it out."
        )


class Cutoff(NamedTuple):
    """The components to keep after the first `skip`: a number, a share of the energy, or all."""

    dims: int | None = None
    energy: float | None = None
    skip: int = 0

    def checked(self) -> Cutoff:
        check_one_of(self.dims, self.energy)
        check_number("The number of dimensions", self.dims, 1, whole=True, optional=True)
        check_number("--skip", self.skip, 0, whole=True)
        if self.energy is None:
            return self
        share, *others = parse_energy(self.energy)
        if others:
            raise UsageError("energy takes one share here. Write it like 0.95.")
        return self._replace(energy=share)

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
