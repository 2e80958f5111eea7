"""Values to denoise, with the way to write new ones back in the form that they came in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from eigenfaces.applications.denoising.patches import Kind
from eigenfaces.arrays import Floats, Mask
from eigenfaces.datasets.limits import MAX_DENOISED_VALUES, check_limit

# From new values and a mark, to the values as the file holds them and the file's bytes.
Store = Callable[[Floats, str], tuple[Floats, bytes]]


class Recording(NamedTuple):
    values: Floats
    kind: Kind
    store: Store
    missing: Mask | None = None
    facts: tuple[tuple[str, str], ...] = ()  # how it was read, by heading


def check_size(path: Path, n_values: int) -> None:
    check_limit(path, n_values, MAX_DENOISED_VALUES, "values to denoise", "Cut it into parts")
