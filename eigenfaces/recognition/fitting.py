"""What a module in features/ or methods/ provides, and what it is given."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from eigenfaces import kl
from eigenfaces.choices import DEFAULT_DIMS
from eigenfaces.errors import DataError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenfaces.arrays import Floats, Integers, Pixels, Samples
    from eigenfaces.recognition.pool import Pool
    from eigenfaces.recognition.settings import Settings

    Arrays = dict[str, NDArray[Any]]
    # From the places of other images and a number of components, to both sets' points.
    Points = Callable[[Integers, int], tuple[Floats, Floats]]


class Features(NamedTuple):
    title: str
    describe: Callable[[Pixels], Samples]  # (n, height, width) to n rows, none negative
    are_images: bool = False  # whether a row is an image of the same size
    cell: int = 1  # how many values in a row describe one place in the face


class Fit(NamedTuple):
    eigenvalues: Floats  # one for each component there is, largest first
    arrays: Callable[[int], Arrays]  # all that `Method.project` needs for that many components
    shortcut: Points | None = None  # the same points, up to signs, without making the arrays


def check_rank(eigenvalues: Floats) -> int:
    if not len(eigenvalues):
        raise DataError("The training images are all the same. Train on at least two that differ.")
    return len(eigenvalues)


def basis_arrays(transform: kl.Transform) -> Arrays:
    return {"mean": transform.mean, "basis": transform.basis}


def project_on_basis(arrays: Arrays, rows: Samples) -> Floats:
    return kl.project(rows, arrays["mean"], arrays["basis"])


class Method(NamedTuple):
    title: str
    fit: Callable[[Pool, Integers, Settings], Fit]  # on the images at those places in the pool
    project: Callable[[Arrays, Samples], Floats] = project_on_basis
    default_dims: range = DEFAULT_DIMS  # a single number stands for "up to that many"
    reduces: bool = True
    keeps_lines: bool = False  # whether a component has a value for each line of the image
