"""A face rebuilt from more and more components."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Pixels, slices
from eigenfaces.choices import Counts, Energy
from eigenfaces.datasets.faces import FaceSet, are_copies
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.photos import Photos
from eigenfaces.dims import ten_steps_to
from eigenfaces.errors import first_few
from eigenfaces.experiments.rebuilding import check_can_rebuild, errors_left, mean_squared_errors
from eigenfaces.model.model import Model
from eigenfaces.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction(Result):
    file: str
    original: Pixels  # as a picture
    dims: list[int]
    images: Pixels  # one for each of the dims, rounded and clipped for viewing
    squared_errors: Floats  # |original - rebuilt|², before that rounding
    trained_on: bool

    _printout = "output.reconstruction:one_printout"
    _plots: ClassVar = {"faces": "output.sheet_plots:one_rebuilt_plot"}

    def _summary(self) -> str:
        return f"{self.file}, with an MSE of {self.mse[-1]:.5g} at {self.dims[-1]} dims"

    @property
    def mse(self) -> Floats:
        """The mean squared error of a pixel."""
        return self.squared_errors / self.original.size

    @property
    def rms_errors(self) -> Floats:
        """The typical error of a pixel, in grey levels."""
        return np.sqrt(self.mse)


class ErrorCurve(NamedTuple):
    """The mean squared error of a pixel, at 1, 2 .. dimensions."""

    train: Floats
    test: Floats | None
    dropped: Floats | None  # what the eigenvalues predict for the training images


class Reconstructions(Result, list[Reconstruction]):
    """A list with a `Reconstruction` for each face."""

    _printout = "output.reconstruction:reconstruction_printout"
    _plots: ClassVar = {
        "faces": "output.sheet_plots:rebuilt_plot",
        "errors": "output.plots:error_plot",
    }

    def __init__(self, results: list[Reconstruction], model: Model, tests: FaceSet) -> None:
        super().__init__(results)
        self.model, self.tests = model, tests

    @cached_property
    def curve(self) -> ErrorCurve:
        """The errors of all the training images, and of the `tests`."""
        return error_curve(self.model, self.tests)

    def _summary(self) -> str:
        return first_few([each.file for each in self])

    def _glance(self) -> tuple[Any, list[Any]]:
        return None, [self.figure(None)] if self else []


def reconstruct(
    model: Model, faces: Photos, *, dims: Counts | None = None, energy: Energy | None = None
) -> Reconstructions:
    """Rebuild each face from its first `dims` kept components.

    By default, from about ten numbers of dims, up to all that the model keeps.
    """
    check_can_rebuild(model.fit, model.gallery)
    faces = model.read(faces)
    if dims is None and energy is None:
        dims = ten_steps_to(model.dims)
    sweep = model.choose_dims(dims, energy)
    check_set_size("The strip", len(faces) * len(sweep), model.gallery.rows.shape[1])

    is_trained = are_copies(model.fitted_rows, faces)
    results, picture, points = [], model.gallery.picture, model.project(faces)
    for some in slices(len(faces), 2**21 // (len(sweep) * faces.rows.shape[1])):
        batch = np.stack([model.fit.rebuild(points[some], count) for count in sweep], axis=1)
        for name, image, rebuilt, trained_on in zip(
            faces.names[some].tolist(),
            faces.images[some],
            batch,
            is_trained[some].tolist(),
            strict=True,
        ):
            images = picture(rebuilt).reshape(-1, *image.shape)
            errors = np.square(image.ravel() - rebuilt).sum(axis=1)
            results.append(Reconstruction(name, picture(image), sweep, images, errors, trained_on))
    return Reconstructions(results, model, faces.select(~is_trained))


def error_curve(model: Model, tests: FaceSet) -> ErrorCurve:
    """Measure the error of rebuilding all the training images, and all of some others."""
    fit, counts, dropped = model.fit, range(1, model.dims + 1), None
    trained = model.fitted_rows
    if fit.method.has_principal_axes:
        dropped = errors_left(model.spectrum.total, model.eigenvalues) / trained.shape[1]
    return ErrorCurve(
        mean_squared_errors(fit, trained, model.projections[model.fitted], counts),
        mean_squared_errors(fit, tests.rows, model.project(tests), counts) if tests else None,
        dropped,
    )
