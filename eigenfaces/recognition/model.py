"""A trained recogniser, and the gallery of known faces projected by it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT
from eigenfaces.errors import DataError
from eigenfaces.recognition.matching import Matcher, spread_of, without_skipped
from eigenfaces.recognition.plugins import load_method
from eigenfaces.recognition.pool import Pool, describe
from eigenfaces.recognition.thresholds import Thresholds, calibrate

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Mask
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recognition.dimensions import Wanted
    from eigenfaces.recognition.fitting import Arrays
    from eigenfaces.recognition.settings import Settings
    from eigenfaces.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    split: str
    dims: int
    spectrum: Spectrum  # of the skipped and the dropped components too
    arrays: Arrays  # what the method projects with; skipped components first, then the kept ones
    gallery: FaceSet
    projections: Floats
    spread: Floats  # of the trained images' projections
    enrolled: Mask  # the gallery images that were added after training
    false_accept: float = DEFAULT_FALSE_ACCEPT
    known_thresholds: Thresholds | None = None

    @cached_property
    def thresholds(self) -> Thresholds:
        """Calibrated on first use: a model that is only drawn or scored needs none."""
        return self.known_thresholds or calibrate(
            self.gallery, self.enrolled, self.settings, self.dims
        )

    @property
    def components(self) -> range:
        """The numbers of the kept components, where 1 has the largest eigenvalue."""
        return range(self.settings.skip + 1, self.settings.skip + self.dims + 1)

    @property
    def mean(self) -> Floats:
        return self.arrays["mean"]

    @property
    def basis(self) -> Floats:
        """The kept axes; for eigenfaces, (dims, height * width)."""
        return self.arrays["basis"][self.settings.skip :]

    @property
    def eigenvalues(self) -> Floats:
        """The eigenvalues of the kept components."""
        return self.spectrum.eigenvalues[self.settings.skip :][: self.dims]

    @property
    def energies(self) -> Floats:
        """The share of the whole energy in the first 1, 2 .. kept components."""
        return self.spectrum.energies(self.settings.skip)[: self.dims]

    @property
    def energy(self) -> float:
        return float(self.energies[-1])

    def choose_dims(self, wanted: Wanted) -> list[int]:
        """Return the numbers of dimensions asked for, refusing more than the model keeps."""
        return sorted(set(wanted.settle(self.spectrum, self.settings, self.dims)))

    def project(self, faces: FaceSet) -> Floats:
        """Return the faces' coordinates on the kept components."""
        self.check_size(faces)
        if not faces:
            return self.projections[:0]
        rows = describe(faces.images, self.settings.features)
        points = load_method(self.settings.method).project(self.arrays, rows)
        return without_skipped(points, self.settings, self.dims)

    def matcher(self) -> Matcher:
        people = self.gallery.person_numbers
        return Matcher(self.settings, self.dims, self.projections, people, self.spread)

    def check_size(self, faces: FaceSet) -> None:
        gallery = self.gallery
        if faces.size != gallery.size:
            raise DataError(
                f"The model was trained on {gallery.width}x{gallery.height} images from "
                f"{gallery.source}, but those of {faces.source} are {faces.width}x{faces.height}. "
                f"Name its data with --data, or add --size {gallery.width}x{gallery.height}."
            )


def build_model(gallery: FaceSet, split: str, settings: Settings, wanted: Wanted) -> Model:
    """Fit the recogniser to the gallery, keeping the most dimensions that are asked for."""
    method, pool = load_method(settings.method), Pool(gallery, settings.features)
    fit = method.fit(pool, np.arange(len(gallery)), settings, wanted.need(settings))
    dims = wanted.settle(fit.spectrum, settings)[-1]
    arrays = fit.arrays(settings.skip + dims)
    if fit.shortcut and method.reduces:
        points, _ = fit.shortcut(np.arange(0), settings.skip + dims)
        # Its axes may point either way. The image farthest along each shows which.
        farthest, axes = np.abs(points).argmax(axis=0), np.arange(points.shape[1])
        points *= np.sign(
            points[farthest, axes] * method.project(arrays, pool.rows[farthest]).diagonal()
        )
    else:
        points = method.project(arrays, pool.rows)
    points = without_skipped(points, settings, dims)
    enrolled = np.zeros(len(gallery), bool)
    return Model(
        settings, split, dims, fit.spectrum, arrays, gallery, points, spread_of(points), enrolled
    )
