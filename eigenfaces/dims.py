"""Decides which numbers of dimensions a fitted method is tried at."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.arrays import grouped
from eigenfaces.choices import check_one_of, is_auto, parse_dims, parse_energy
from eigenfaces.errors import DataError, UsageError
from eigenfaces.kl import Projection
from eigenfaces.spectrum import Spectrum
from eigenfaces.steps import Step, default_dims, is_ours, name_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from eigenfaces.arrays import Integers, Mask

_FOLDS = 5


def choose_dims(
    method: Step, asked: Mapping[str, Any], available: int, or_fewer: bool, limit: str = ""
) -> list[int]:
    """Return the sweep that a recogniser's keywords ask for, within the `available` components.

    By energy, there is a number for each share. `limit` says why there are no more.
    """
    dims, energy = asked.get("dims"), asked.get("energy")
    check_one_of(dims, energy)
    dims = [available] if is_auto(dims) else dims  # A model has made its choice.
    if getattr(method, "keeps_all", False):
        if (energy or (dims and parse_dims(dims) != [available])) and not or_fewer:
            name = name_of("method", method)
            raise UsageError(f"--method {name} keeps all. Leave out --dims and --energy.")
        return [available]
    limit = limit or _limit(method, available)

    if energy is not None:
        chosen, wanted = _for_energy(method, parse_energy(energy))
    elif dims is not None:
        chosen = parse_dims(dims)
        wanted = f"{chosen[-1]} dimensions"
    else:
        default = default_dims(method, asked) or range(available, available + 1)
        last = min(default[-1], available)
        first = last if len(default) == 1 else default[0] if available > default[0] else 1
        return [*range(first, last, default.step if first > 1 else 1), last]

    if chosen[-1] <= available:
        return chosen
    if or_fewer:
        return [*(count for count in chosen if count < available), available]
    raise DataError(f"Cannot keep {wanted}: {limit}.")


def ten_steps_to(dims: int) -> list[int]:
    """Return ten evenly spaced numbers of dimensions, or all if there are fewer."""
    return sorted({math.ceil(step * dims / 10) for step in range(1, 11)})


def enough_for(
    classifier: Step, sweep: list[int], people: ArrayLike, width: int, or_fewer: bool = False
) -> list[int]:
    """Refuse, or with `or_fewer` drop, the dims of `width` columns that are too few for LRC."""
    if name_of("classifier", classifier) != "lrc":
        return sweep
    fewest = int(np.unique(people, return_counts=True)[1].max()) // max(width, 1) + 1
    if (dims := sweep[-1 if or_fewer else 0]) < fewest:
        raise DataError(
            f"--classifier lrc needs more values than a person has training images, and {dims} "
            f"dims give too few. Train with --dims {fewest} or more, or with another method."
        )
    return [dims for dims in sweep if dims >= fewest]


def cross_validate(
    candidates: Sequence[int], people: Integers, answers_for: Callable[[Mask], NDArray[Any]]
) -> int:
    """Return the dims that name most of the training images, when each is held out in its turn.

    `answers_for` fits without some images, and gives a row of names for them at each candidate.
    Of equally good dims it takes the largest, as a fold has fewer images to fit than the whole.
    """
    # Each person's images are dealt into the folds in order. An only image is never held out.
    folds = np.full(len(people), -1)
    for its in grouped(people):
        folds[its] = np.arange(len(its)) % _FOLDS if len(its) > 1 else -1
    n_right = np.zeros(len(candidates))
    for held in (folds == fold for fold in range(folds.max() + 1)):
        with suppress(DataError):  # The rest are too few to fit, so this fold has no say.
            n_right += (answers_for(held) == people[held]).sum(axis=1)
    return candidates[int(np.flatnonzero(n_right == n_right.max())[-1])]


def spectrum_of(method: Step) -> Spectrum | None:
    """Return a fitted method's eigenvalues, if it has any."""
    shares = getattr(method, "explained_variance_ratio_", None)
    if shares is None:
        return getattr(method, "spectrum_", None)
    variances = np.asarray(getattr(method, "explained_variance_", shares))
    return Spectrum(variances, max(0.0, float(variances.sum() * (1 / np.sum(shares) - 1))))


def skip_of(method: Step) -> int:
    return method.skip if isinstance(method, Projection) else 0


def _for_energy(method: Step, shares: list[float]) -> tuple[list[int], str]:
    spectrum, skip = spectrum_of(method), skip_of(method)
    if spectrum is None:
        name = name_of("method", method)
        raise UsageError(f"{name} gives no eigenvalues, so it has no --energy. Use --dims.")
    chosen = spectrum.dims_for_energy(shares, skip)
    if skip + chosen[-1] > len(spectrum.eigenvalues) and not spectrum.rest:
        raise DataError(
            f"--energy {shares[-1]:g} cannot be reached: the components after --skip hold "
            f"{spectrum.energies(skip)[-1]:.2%} of the energy. "
            "Ask for less than that, or use --dims."
        )
    return chosen, f"--energy {shares[-1]:g}" if spectrum.rest else f"{chosen[-1]} dimensions"


def _limit(method: Step, available: int) -> str:
    """Say why there are no more components, refusing a fit that has none."""
    if not is_ours(method):
        return f"{name_of('method', method)} gives {available}. Ask for that many or fewer"
    rank, skip = len(method.spectrum_.eigenvalues), skip_of(method)
    if not rank:
        raise DataError("The training images are all the same. Train on at least two that differ.")
    is_plain = method.title == "eigenfaces"
    has = "the training images have rank" if is_plain else f"{method.title} here has rank"
    if skip >= rank:
        raise DataError(f"--skip {skip} leaves nothing: {has} {rank}. Use {rank - 1} or less.")
    return (
        f"{has} {rank}{f' and --skip drops {skip}' if skip else ''}. Ask for {available} or fewer"
    )
