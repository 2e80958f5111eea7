"""Finds the images that two sets, or two people, have in common."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from eigenfaces.arrays import Mask, Pixels, identical_groups
from eigenfaces.datasets.faces import FaceSet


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
