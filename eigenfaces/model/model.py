"""A fitted recogniser, and the gallery of known faces projected by it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT
from eigenfaces.dims import Dims
from eigenfaces.errors import UsageError
from eigenfaces.experiments.tuning import tuned_fit
from eigenfaces.model.face_check import FaceCheck
from eigenfaces.model.thresholds import Thresholds, calibrate

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Mask, Samples
    from eigenfaces.chain import Chain, Fit
    from eigenfaces.choices import Counts, Energy
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` gives: all that it takes to name, score and rebuild other photos."""

    fit: Fit  # with the gallery's people by number as its classes
    split: str
    gallery: FaceSet
    enrolled: Mask  # the gallery images that were added after training
    fitted: Mask  # those that the basis comes from
    calibration: tuple[Thresholds, FaceCheck | None] | None = None  # None, if it is only drawn
    false_accept: float = DEFAULT_FALSE_ACCEPT
    threshold: float | None = None  # a distance that is set by hand, in place of false_accept

    @classmethod
    def of(cls, chain: Chain, gallery: FaceSet, split: str) -> Model:
        everyone = np.ones(len(gallery), bool)
        fit = tuned_fit(chain, gallery.images, gallery.person_numbers)
        return cls(fit, split, gallery, ~everyone, everyone)

    def calibrated(self) -> Model:
        thresholds = calibrate(self.fit, self.gallery, self.fitted)
        face_check = FaceCheck.fit(self.gallery, self.enrolled) if self.gallery.are_images else None
        return replace(self, calibration=(thresholds, face_check))

    @property
    def thresholds(self) -> Thresholds:
        assert self.calibration
        return self.calibration[0]

    @property
    def face_check(self) -> FaceCheck | None:
        assert self.calibration
        return self.calibration[1]

    @property
    def dims(self) -> int:
        return self.fit.dims

    @property
    def projections(self) -> Floats:
        return as_floats(self.fit.points)

    @property
    def components(self) -> range:
        """The numbers of the kept components, where 1 has the largest eigenvalue."""
        return range(self.fit.method.skip + 1, self.fit.method.skip + self.dims + 1)

    @property
    def mean(self) -> Floats:
        return np.asarray(self.fit.method.mean_)

    @property
    def basis(self) -> Floats:
        """The kept axes; for eigenfaces, (dims, height * width)."""
        return np.asarray(self.fit.method.components_[: self.dims])

    @property
    def spectrum(self) -> Spectrum:
        """The eigenvalues of the skipped and the dropped components too."""
        if self.fit.method.spectrum_ is None:
            raise UsageError(
                "This method gives no eigenvalues. Use one that does, such as eigenfaces."
            )
        return self.fit.method.spectrum_

    @property
    def eigenvalues(self) -> Floats:
        """The eigenvalues of the kept components."""
        return self.spectrum.eigenvalues[self.fit.method.skip :][: self.dims]

    @property
    def energies(self) -> Floats:
        """The share of the whole energy in the first 1, 2 .. kept components."""
        return self.spectrum.energies(self.fit.method.skip)[: self.dims]

    @property
    def energy(self) -> float:
        return float(self.energies[-1])

    def choose_dims(self, dims: Counts | None, energy: Energy | None) -> list[int]:
        """Return the numbers of dimensions asked for, refusing more than the model keeps."""
        wanted, fit = Dims.of(dims, energy), self.fit
        return (
            [self.dims]
            if wanted.auto
            else sorted({*wanted.within(fit.method, fit.classifier, kept=self.dims)})
        )

    def are_faces(self, photos: FaceSet) -> Mask:
        """What a face finder has found needs no second test, and a feature vector can have none."""
        if photos.reading.detected or not self.face_check:
            return ~photos.faceless
        return self.face_check.are_faces(self.gallery.picture(photos.images))

    def project(self, faces: FaceSet) -> Floats:
        """Return the faces' coordinates on the kept components."""
        self.check_size(faces)
        return as_floats(self.fit.project(faces.images)) if faces else self.projections[:0]

    def check_size(self, faces: FaceSet) -> None:
        size = "{}x{}".format(*self.gallery.size)
        faces.check_is_like(
            self.gallery,
            "Name the model's data with --data. Or add --detect for whole photos, or "
            f"--size {size} for cropped faces.",
        )


def as_floats(points: Samples) -> Floats:
    return np.asarray(points, np.result_type(points, np.float32))
