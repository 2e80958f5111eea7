"""A set of face images with their labels."""

from dataclasses import dataclass, replace

import numpy as np

from eigenfaces.arrays import Mask, Pixels, Strings
from eigenfaces.errors import UsageError

MAX_PIXELS = 4_000_000_000


@dataclass(frozen=True, eq=False)
class FaceSet:
    """Grey images of one size. Each person's images stand in the order that splits count in."""

    images: Pixels  # (n_images, height, width)
    labels: Strings  # (n_images,): the person in each image
    names: Strings  # (n_images,): where each image came from, such as s1/1.pgm
    source: str = "your images"
    skipped: tuple[str, ...] = ()  # files that were found and not read

    def __post_init__(self) -> None:
        if self.images.dtype != np.uint8 or self.images.ndim != 3:
            raise UsageError(
                "images must be uint8, of shape (n_images, height, width), "
                f"not {self.images.dtype} of shape {self.images.shape}."
            )
        if not self.labels.shape == self.names.shape == (len(self),):
            raise UsageError(f"{len(self)} images need {len(self)} labels and as many names.")

    def __len__(self) -> int:
        return len(self.images)

    @property
    def height(self) -> int:
        return int(self.images.shape[1])

    @property
    def width(self) -> int:
        return int(self.images.shape[2])

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.labels.tolist()))

    @property
    def rows(self) -> Pixels:
        """The images as (n_images, height * width), each read line by line."""
        return self.images.reshape(len(self), self.height * self.width)

    def select(self, chosen: Mask) -> "FaceSet":
        return replace(
            self, images=self.images[chosen], labels=self.labels[chosen], names=self.names[chosen]
        )
