"""A set of face images with their labels, and the images that sets or people have in common."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Integers, Mask, Pixels, Strings, identical_groups
from eigenfaces.choices import Size
from eigenfaces.datasets.names import portable
from eigenfaces.errors import DataError, UsageError

BUILT_IN = "the built-in ORL"


class Reading(NamedTuple):
    """How a set was read."""

    labels_found_by: str = "the caller"
    skipped: Mapping[str, str] = {}
    files: tuple[str, ...] = ()  # the paths of the images, for outputs to keep clear of
    resized: bool = False
    detected: bool = False  # whether the faces were found in whole photos
    trimmed: tuple[str, ...] = ()  # the photos that lost much of their picture to fit a model
    notes: tuple[str, ...] = ()  # whatever else the user should know of it


@dataclass(frozen=True, eq=False)
class FaceSet:
    """Grey images of one size. Each person's images stand in the order that splits count in."""

    images: Pixels  # (n_images, height, width)
    labels: Strings  # (n_images,): the person in each image
    names: Strings  # (n_images,): where each image came from, such as s1/1.pgm
    source: str = "your images"
    reading: Reading = Reading()  # noqa: RUF009 (a tuple, safe to share)
    # Where the images were found in whole photos, (n_images, 5): x, y, width and height, all zero
    # if no face was found, and the number of other faces of similar size.
    finds: Integers | None = None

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
    def size(self) -> Size:
        return self.width, self.height

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.labels.tolist()))

    @cached_property
    def person_numbers(self) -> Integers:
        """For each image, its person's index in `people`."""
        numbers = {person: number for number, person in enumerate(self.people)}
        return np.array([numbers[label] for label in self.labels.tolist()], np.intp)

    @cached_property
    def duplicates(self) -> list[list[int]]:
        """The groups of images with identical pixels."""
        return identical_groups(self.rows)

    @property
    def rows(self) -> Pixels:
        """The images as (n_images, height * width), each read line by line."""
        return self.images.reshape(len(self), self.height * self.width)

    @property
    def faceless(self) -> Mask:
        """The photos in which no face was found."""
        return np.zeros(len(self), bool) if self.finds is None else self.finds[:, 2] == 0

    @property
    def crowded(self) -> Mask:
        """The photos that have a second face of similar size."""
        return np.zeros(len(self), bool) if self.finds is None else self.finds[:, 4] > 0

    def check_one_face_each(self, among: Mask | slice = slice(None)) -> None:
        """Refuse to learn from a photo that has no main face."""
        names = self.names[among]
        faults = {
            "No face was found in": names[self.faceless[among]].tolist(),
            "There are two faces of similar size in": names[self.crowded[among]].tolist(),
        }
        if any(faults.values()):
            said = " ".join(f"{fault} {', '.join(its)}." for fault, its in faults.items() if its)
            raise DataError(
                f"{said} Each of these photos needs one main face, seen from the front. "
                f"Crop or replace these in {self.source}, or leave them out."
            )

    def select(self, chosen: Mask | slice) -> "FaceSet":
        return replace(
            self,
            images=self.images[chosen],
            labels=self.labels[chosen],
            names=self.names[chosen],
            finds=None if self.finds is None else self.finds[chosen],
        )

    def portable(self) -> "FaceSet":
        """The same set without absolute paths, for a file that is handed on."""
        names = np.array([portable(name, 2) for name in self.names.astype(str).tolist()])
        return replace(self, names=names, source=portable(str(self.source)))

    def followed_by(self, *others: "FaceSet") -> "FaceSet":
        sets = self, *others
        has_finds = any(each.finds is not None for each in sets)
        return replace(
            self,
            images=np.concatenate([each.images for each in sets]),
            labels=np.concatenate([each.labels for each in sets]),
            names=np.concatenate([each.names for each in sets]),
            finds=np.concatenate([each._finds() for each in sets]) if has_finds else None,
        )

    def _finds(self) -> Integers:
        whole = np.tile([0, 0, self.width, self.height, 0], (len(self), 1))
        return whole if self.finds is None else self.finds


def copies_between(known: Pixels, new: Pixels) -> Iterator[tuple[list[int], list[int]]]:
    """For each group of equal rows, yield its indices among the known and among the new."""
    for group in identical_groups(known, new):
        n_known = bisect_left(group, len(known))
        yield group[:n_known], [index - len(known) for index in group[n_known:]]


def mask_of_images_in(gallery: FaceSet, faces: FaceSet) -> Mask:
    """Mark the faces that are the gallery's own. Pixels decide, as files get moved and renamed.

    Each gallery image accounts for one face, so a further copy is tested, as in a direct split.
    """
    own = np.zeros(len(faces), bool)
    for known, copies in copies_between(gallery.rows, faces.rows):
        names = set(gallery.names[known].tolist())
        own[sorted(copies, key=lambda index: faces.names[index] not in names)[: len(known)]] = True
    return own


def people_sharing_images(faces: FaceSet) -> list[list[str]]:
    """Return the groups of people who have an identical image, and so cannot be told apart."""
    groups = (dict.fromkeys(faces.labels[group].tolist()) for group in faces.duplicates)
    return [list(people) for people in dict.fromkeys(map(tuple, groups)) if len(people) > 1]
