"""A trained recogniser: the KL basis, and the gallery of known faces projected on it."""

from dataclasses import dataclass, replace

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.choices import Dims, Energy
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import DataError
from eigenfaces.recognition.dimensions import choose_dims
from eigenfaces.recognition.settings import Settings


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    transform: kl.Transform  # its basis has the skipped components first, then the kept ones
    gallery: FaceSet
    projections: Floats  # (len(gallery), dims)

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

    def reduced(self, dims: Dims | None = None, energy: Energy | None = None) -> "Model":
        """Return the model cut to the largest of `dims` or `energy`; given neither, whole."""
        if dims is None and energy is None:
            return self
        skip = self.settings.skip
        kept = choose_dims(self.transform.eigenvalues, skip, dims, energy, self.dims)[-1]
        transform = replace(self.transform, basis=self.transform.basis[: skip + kept])
        return replace(self, transform=transform, projections=self.projections[:, :kept])

    def project(self, faces: FaceSet) -> Floats:
        """Return the faces' (len(faces), dims) coordinates on the kept eigenfaces."""
        self.check_size(faces)
        return self.transform.project(faces.rows)[:, self.settings.skip :]

    def check_size(self, faces: FaceSet) -> None:
        gallery = self.gallery
        if (faces.width, faces.height) != (gallery.width, gallery.height):
            raise DataError(
                f"The model was trained on {gallery.width}x{gallery.height} images from "
                f"{gallery.source}, but those of {faces.source} are {faces.width}x{faces.height}. "
                "Name images of the model's size with --data."
            )


def build_model(
    gallery: FaceSet, settings: Settings, dims: Dims | None, energy: Energy | None
) -> Model:
    """Fit the basis to the gallery, keeping the most dimensions that are asked for."""
    solution = kl.solve(gallery.rows, settings.center)
    kept = choose_dims(solution.eigenvalues, settings.skip, dims, energy)[-1]
    transform = solution.transform(settings.skip + kept)
    return Model(settings, transform, gallery, transform.project(gallery.rows)[:, settings.skip :])
