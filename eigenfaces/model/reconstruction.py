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
from eigenfaces.errors import UsageError, first_few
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
    dropped: Floats  # what the eigenvalues predict for the training images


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


def can_rebuild(model: Model) -> bool:
    return (
        model.gallery.are_images and model.has_plain_pixels and model.fit.method.has_principal_axes
    )


def check_can_rebuild(model: Model) -> None:
    model.gallery.check_are_images("A reconstruction")
    if not can_rebuild(model):
        raise UsageError(
            "Only eigenfaces of pixels add up to an image again. Leave out --features, "
            "--normalize, --method and --preset, or use a model trained without them."
        )


def reconstruct(
    model: Model, faces: Photos, *, dims: Counts | None = None, energy: Energy | None = None
) -> Reconstructions:
    """Rebuild each face as the mean plus its first `dims` kept components.

    By default, from about ten numbers of dims, up to all that the model keeps.
    """
    check_can_rebuild(model)
    faces = model.read(faces)
    if dims is None and energy is None:
        dims = ten_steps_to(model.dims)
    sweep = model.choose_dims(dims, energy)
    check_set_size("The strip", len(faces) * len(sweep), len(model.mean))

    is_trained = are_copies(model.gallery.select(model.fitted), faces)
    results, picture = [], model.gallery.picture
    for name, image, weights, trained_on in zip(
        faces.names.tolist(), faces.images, model.project(faces), is_trained.tolist(), strict=True
    ):
        rebuilt, images, errors = model.mean.copy(), [], []
        for start, stop in zip([0, *sweep], sweep, strict=False):
            rebuilt += weights[start:stop] @ model.basis[start:stop]
            images.append(picture(rebuilt).reshape(image.shape))
            errors.append(np.square(image.ravel() - rebuilt).sum())
        results.append(
            Reconstruction(
                name, picture(image), sweep, np.array(images), np.array(errors), trained_on
            )
        )
    return Reconstructions(results, model, faces.select(~is_trained))


def error_curve(model: Model, tests: FaceSet) -> ErrorCurve:
    """Measure the error of rebuilding all the training images, and all of some others."""
    n_pixels, gallery = len(model.mean), model.gallery

    def errors(faces: FaceSet, projections: Floats) -> Floats:
        # The axes are orthonormal, so each takes its projection's square from the error.
        batches = (faces.rows[some] - model.mean for some in slices(len(faces), 2**20 // n_pixels))
        whole = sum(float(np.vdot(centred, centred)) for centred in batches) / len(faces)
        return per_pixel(whole, np.square(projections).mean(axis=0))

    def per_pixel(whole: float, parts: Floats) -> Floats:
        left = whole - np.cumsum(parts)
        return np.where(left > 1e-12 * whole, left / n_pixels, 0)

    return ErrorCurve(
        errors(gallery.select(model.fitted), model.projections[model.fitted]),
        errors(tests, model.project(tests)) if tests else None,
        per_pixel(model.spectrum.total, model.eigenvalues),
    )
