"""Images that stand on both sides of an experiment."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.datasets.duplicates import identical_groups
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.experiments.splits import Split


def count_across(faces: FaceSet, splits: Sequence[Split]) -> int:
    """Count, over all splits, the test images whose pixels are those of a training image."""
    return sum(
        int(split.tests[group].sum())
        for group in identical_groups(faces.rows)
        for split in splits
        if split.trains[group].any()
    )


def count_copies(gallery: FaceSet, probes: FaceSet) -> int:
    return sum(len(copies) for known, copies in _copies(gallery, probes) if known)


def mask_of_images_in(gallery: FaceSet, faces: FaceSet) -> Mask:
    """Mark the faces that are the gallery's own. Pixels decide, as files get moved and renamed.

    Each gallery image accounts for one face, so a further copy is tested, as in a direct split.
    """
    own = np.zeros(len(faces), bool)
    for known, copies in _copies(gallery, faces):
        names = set(gallery.names[known].tolist())
        own[sorted(copies, key=lambda place: faces.names[place] not in names)[: len(known)]] = True
    return own


def _copies(gallery: FaceSet, faces: FaceSet) -> Iterator[tuple[list[int], list[int]]]:
    """For each group of identical images, yield its places in the gallery and in the faces."""
    for group in identical_groups(gallery.rows, faces.rows):
        n_known = bisect_left(group, len(gallery))
        yield group[:n_known], [place - len(gallery) for place in group[n_known:]]
