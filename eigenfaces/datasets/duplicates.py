"""Finds images with identical pixels."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from eigenfaces.arrays import Mask, Pixels
from eigenfaces.datasets.faces import FaceSet


def identical_groups(*sets: Pixels) -> list[list[int]]:
    """Return the groups of equal rows, which are numbered on through all the sets."""
    rows = [row for rows in sets for row in rows]
    # A glance at a few pixels tells nearly all images apart.
    alike = _groups(range(len(rows)), lambda index: rows[index][::61].tobytes())
    return sorted(
        group for some in alike for group in _groups(some, lambda index: rows[index].tobytes())
    )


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
    groups = (dict.fromkeys(faces.labels[group].tolist()) for group in identical_groups(faces.rows))
    return [list(people) for people in dict.fromkeys(map(tuple, groups)) if len(people) > 1]


def _groups(indices: Iterable[int], key: Callable[[int], bytes]) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for index in indices:
        groups.setdefault(key(index), []).append(index)
    return [group for group in groups.values() if len(group) > 1]
