"""Settles how many dimensions to keep, once the eigenvalues are known."""

import math
from typing import NamedTuple

from eigenfaces.choices import Dims, Energy, check_one_of, parse_dims, parse_energy
from eigenfaces.errors import DataError, UsageError
from eigenfaces.recognition.fitting import count_axes
from eigenfaces.recognition.plugins import load_method
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need, Spectrum


class Wanted(NamedTuple):
    """The dimensions asked for: by number, by energy or, with neither, the method's default."""

    dims: list[int] | None = None
    energy: list[float] | None = None
    or_fewer: bool = False  # whether to make do with what there is
    all_eigenvalues: bool = False  # whether even those of the dropped components are needed

    @classmethod
    def parse(cls, dims: Dims | None, energy: Energy | None) -> "Wanted":
        check_one_of(dims, energy)
        return cls(
            None if dims is None else parse_dims(dims),
            None if energy is None else parse_energy(energy),
        )

    def need(self, settings: Settings) -> Need | None:
        """Return the leading components that a fit must solve for, or None for all."""
        if self.all_eigenvalues:
            return None
        if self.energy:
            return Need(energy=self.energy[-1], skip=settings.skip)
        dims = self.dims or load_method(settings.method).default_dims
        return Need(dims[-1], skip=settings.skip)

    def settle(
        self, spectrum: Spectrum, settings: Settings, model_dims: int | None = None
    ) -> list[int]:
        """Return ascending numbers of dimensions; by energy, one for each share.

        `model_dims` is the most that a trained model can give; otherwise the rank sets the limit.
        """
        method, rank, skip = load_method(settings.method), count_axes(spectrum), settings.skip
        if not method.reduces:
            if (self.energy or self.dims not in (None, [rank])) and not self.or_fewer:
                raise UsageError(
                    f"--method {settings.method} keeps all. Leave out --dims and --energy."
                )
            return [rank]
        has = (
            "the training images have rank"
            if settings.method == "eigenfaces"
            else f"{method.title} here has rank"
        )
        if skip >= rank:
            raise DataError(f"--skip {skip} leaves nothing: {has} {rank}. Use {rank - 1} or less.")
        available = model_dims or rank - skip

        if self.energy:
            chosen = _dims_for_energy(spectrum, self.energy, skip)
        else:
            chosen = self.dims or _shrunk(method.default_dims, available)
        if chosen[-1] <= available:
            return chosen
        if self.or_fewer:
            return [*(dims for dims in chosen if dims < available), available]
        asked = f"{chosen[-1]} dimensions"
        if self.energy and spectrum.rest:
            asked = f"--energy {self.energy[-1]:g}"
        if model_dims:
            limit = f"the model has {available} dims. Ask for less, or train again with more --dims"
        else:
            skipped = f" and --skip drops {skip}" if skip else ""
            limit = f"{has} {rank}{skipped}. Ask for {available} or fewer"
        raise DataError(f"Cannot keep {asked}: {limit}.")


def ten_steps_to(dims: int) -> list[int]:
    """Return ten evenly spaced numbers of dimensions, or all if there are fewer."""
    return sorted({math.ceil(step * dims / 10) for step in range(1, 11)})


def _shrunk(default: range, available: int) -> list[int]:
    last = min(default[-1], available)
    if len(default) == 1:
        return [last]
    return list(range(default[0] if available > default[0] else 1, last + 1))


def _dims_for_energy(spectrum: Spectrum, shares: list[float], skip: int) -> list[int]:
    counts = spectrum.dims_for_energy(shares, skip)
    if skip + counts[-1] > len(spectrum.eigenvalues) and not spectrum.rest:
        left = spectrum.energies(skip)[-1]
        raise DataError(
            f"--energy {shares[-1]:g} cannot be reached: the components after --skip hold "
            f"{left:.2%} of the energy. Ask for less than that, or use --dims."
        )
    return counts
