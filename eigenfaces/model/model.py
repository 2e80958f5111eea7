"""A fitted recogniser, and the gallery of known faces projected by it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT
from eigenfaces.errors import DataError, UsageError

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Mask, Samples
    from eigenfaces.choices import Dims, Energy
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.model.thresholds import Thresholds
    from eigenfaces.recogniser import Recogniser
    from eigenfaces.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` gives: all that it takes to name, score and rebuild other photos."""

    recogniser: Recogniser  # fitted, with the gallery's people by number as its classes
    split: str
    gallery: FaceSet
    enrolled: Mask  # the gallery images that were added after training
    calibration: Thresholds | None = None  # A model that is only drawn needs none.
    false_accept: float = DEFAULT_FALSE_ACCEPT
    threshold: float | None = None  # set by hand, in place of false_accept

    @classmethod
    def fit(
        cls, recogniser: Recogniser, gallery: FaceSet, split: str, *, or_fewer: bool = False
    ) -> Model:
        fitted = recogniser.but().fit(gallery.images, gallery.person_numbers, or_fewer=or_fewer)
        return cls(fitted, split, gallery, np.zeros(len(gallery), bool))

    @property
    def thresholds(self) -> Thresholds:
        assert self.calibration
        return self.calibration

    @property
    def dims(self) -> int:
        return self.recogniser.dims_

    @property
    def projections(self) -> Floats:
        return _as_floats(self.recogniser.points_)

    @property
    def components(self) -> range:
        """The numbers of the kept components, where 1 has the largest eigenvalue."""
        return range(self.recogniser.skip_ + 1, self.recogniser.skip_ + self.dims + 1)

    @property
    def mean(self) -> Floats:
        return np.asarray(self.recogniser.method_.mean_)

    @property
    def basis(self) -> Floats:
        """The kept axes; for eigenfaces, (dims, height * width)."""
        return np.asarray(self.recogniser.method_.components_[: self.dims])

    @property
    def spectrum(self) -> Spectrum:
        """The eigenvalues of the skipped and the dropped components too."""
        if self.recogniser.spectrum_ is None:
            raise UsageError(
                "This method gives no eigenvalues. Use one that does, such as eigenfaces."
            )
        return self.recogniser.spectrum_

    @property
    def eigenvalues(self) -> Floats:
        """The eigenvalues of the kept components."""
        return self.spectrum.eigenvalues[self.recogniser.skip_ :][: self.dims]

    @property
    def energies(self) -> Floats:
        """The share of the whole energy in the first 1, 2 .. kept components."""
        return self.spectrum.energies(self.recogniser.skip_)[: self.dims]

    @property
    def energy(self) -> float:
        return float(self.energies[-1])

    def choose_dims(
        self, dims: Dims | None, energy: Energy | None, *, or_fewer: bool = False
    ) -> list[int]:
        """Return the numbers of dimensions asked for, refusing more than the model keeps."""
        return sorted(set(self.recogniser.dims_within(dims, energy, or_fewer)))

    def are_faces(self, photos: FaceSet) -> Mask:
        """What a face finder has found needs no second test."""
        if photos.reading.detected:
            return ~photos.faceless
        return self.thresholds.face_check.are_faces(photos.images)

    def project(self, faces: FaceSet) -> Floats:
        """Return the faces' coordinates on the kept components."""
        self.check_size(faces)
        return _as_floats(self.recogniser.project(faces.images)) if faces else self.projections[:0]

    def with_gallery(self, gallery: FaceSet, enrolled: Mask, projections: Floats) -> Model:
        recogniser = self.recogniser.with_gallery(projections, gallery.person_numbers)
        return replace(self, recogniser=recogniser, gallery=gallery, enrolled=enrolled)

    def check_size(self, faces: FaceSet) -> None:
        gallery = self.gallery
        if faces.size != gallery.size:
            raise DataError(
                f"The model was trained on {gallery.width}x{gallery.height} images from "
                f"{gallery.source}, but those of {faces.source} are {faces.width}x{faces.height}. "
                f"Name its data with --data. Or add --detect for whole photos, or "
                f"--size {gallery.width}x{gallery.height} for cropped faces."
            )


def _as_floats(points: Samples) -> Floats:
    return np.asarray(points, np.result_type(points, np.float32))
