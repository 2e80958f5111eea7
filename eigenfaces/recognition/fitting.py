"""What a module in features/ or methods/ provides, and what it is given."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from eigenfaces import kl
from eigenfaces.choices import DEFAULT_DIMS
from eigenfaces.errors import DataError

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Pixels, Samples
    from eigenfaces.recognition.pool import Pool
    from eigenfaces.recognition.settings import Settings
    from eigenfaces.spectrum import Need, Spectrum

    # From the places of other images and a number of components, to both sets' points.
    Points = Callable[[Integers, int], tuple[NDArray[Any], NDArray[Any]]]

Arrays = dict[str, NDArray[Any]]


class Features(NamedTuple):
    title: str
    describe: Callable[[Pixels], Samples]  # (n, height, width) to n rows, none negative
    are_images: bool = False  # whether a row is an image of the same size
    cell: int = 1  # how many values in a row describe one place in the face
    is_a_view: bool = False  # whether describing copies nothing, and so needs no batches
    is_tuned: bool = False  # with test images in view, which every result must then say


class Fit(NamedTuple):
    spectrum: Spectrum  # an eigenvalue for each component that `arrays` can give
    arrays: Callable[[int], Arrays]  # all that `Method.project` needs for that many components
    shortcut: Points | None = None  # the same points, up to signs, without making the arrays


def count_axes(spectrum: Spectrum) -> int:
    if not len(spectrum.eigenvalues):
        raise DataError("The training images are all the same. Train on at least two that differ.")
    return len(spectrum.eigenvalues)


def basis_arrays(transform: kl.Transform) -> Arrays:
    return {"mean": transform.mean, "basis": transform.basis}


def project_on_basis(arrays: Arrays, rows: Samples) -> Floats:
    return kl.Transform(arrays["mean"], arrays["basis"]).project(rows)


class Method(NamedTuple):
    title: str
    fit: Callable[[Pool, Integers, Settings, Need | None], Fit]  # to the images at those places
    project: Callable[[Arrays, Samples], Floats] = project_on_basis
    default_dims: range = DEFAULT_DIMS  # a single number stands for "up to that many"
    reduces: bool = True
    keeps_lines: bool = False  # whether a component has a value for each line of the image
    is_tuned: bool = False  # with test images in view, which every result must then say
