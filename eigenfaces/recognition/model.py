"""A trained recogniser: the KL basis, and the gallery of known faces projected on it."""

from dataclasses import dataclass

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Mask
from eigenfaces.choices import Dims, Energy
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import DataError
from eigenfaces.recognition.dimensions import choose_dims
from eigenfaces.recognition.likeness import residual_ratios
from eigenfaces.recognition.settings import Settings
from eigenfaces.recognition.thresholds import Thresholds, calibrate


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    transform: kl.Transform  # its basis has the skipped components first, then the kept ones
    gallery: FaceSet
    projections: Floats  # (len(gallery), dims)
    enrolled: Mask  # the gallery images that were added after training
    thresholds: Thresholds
    false_accept: float

    @property
    def dims(self) -> int:
        return int(self.projections.shape[1])

    @property
    def components(self) -> range:
        """The numbers of the kept components, where 1 has the largest eigenvalue."""
        return range(self.settings.skip + 1, self.settings.skip + self.dims + 1)

    @property
    def mean(self) -> Floats:
        return self.transform.mean

    @property
    def basis(self) -> Floats:
        """The kept eigenfaces, (dims, height * width)."""
        return self.transform.basis[self.settings.skip :]

    @property
    def eigenvalues(self) -> Floats:
        """The eigenvalues of the kept eigenfaces."""
        return self.transform.eigenvalues[self.settings.skip :][: self.dims]

    @property
    def energy(self) -> float:
        """The share of the whole energy that the kept eigenfaces hold."""
        cumulative = kl.cumulative_energy(self.transform.eigenvalues, self.settings.skip)
        return float(cumulative[self.dims - 1])

    def choose_dims(self, dims: Dims | None, energy: Energy | None) -> list[int]:
        """Return the numbers of dimensions asked for, refusing more than the model keeps."""
        return choose_dims(self.transform.eigenvalues, self.settings.skip, dims, energy, self.dims)

    def project(self, faces: FaceSet) -> Floats:
        """Return the faces' (len(faces), dims) coordinates on the kept eigenfaces."""
        self.check_size(faces)
        return self.transform.project(faces.rows)[:, self.settings.skip :]

    def project_with_residuals(self, faces: FaceSet) -> tuple[Floats, Floats]:
        """Return the faces' coordinates, and how much of each face they fail to explain."""
        self.check_size(faces)
        projections = self.transform.project(faces.rows)
        lengths = np.array([row @ row for row in (row - self.mean for row in faces.rows)])
        ratios = residual_ratios(faces.rows, lengths, projections)
        return projections[:, self.settings.skip :], ratios

    def check_size(self, faces: FaceSet) -> None:
        gallery = self.gallery
        if faces.size != gallery.size:
            raise DataError(
                f"The model was trained on {gallery.width}x{gallery.height} images from "
                f"{gallery.source}, but those of {faces.source} are {faces.width}x{faces.height}. "
                f"Name its data with --data, or add --size {gallery.width}x{gallery.height}."
            )


def build_model(
    gallery: FaceSet,
    settings: Settings,
    dims: Dims | None,
    energy: Energy | None,
    false_accept: float,
) -> Model:
    """Fit the basis to the gallery, keeping the most dimensions that are asked for."""
    solution = kl.solve(gallery.rows, settings.center)
    kept = choose_dims(solution.eigenvalues, settings.skip, dims, energy)[-1]
    transform = solution.transform(settings.skip + kept)
    projections = transform.project(gallery.rows)[:, settings.skip :]
    enrolled = np.zeros(len(gallery), bool)
    thresholds = calibrate(gallery, enrolled, settings, kept)
    return Model(settings, transform, gallery, projections, enrolled, thresholds, false_accept)
