"""Images that stand on both sides of an experiment."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.datasets.duplicates import copies_between, identical_groups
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


def mask_of_images_in(gallery: FaceSet, faces: FaceSet) -> Mask:
    """Mark the faces that are the gallery's own. Pixels decide, as files get moved and renamed.

    Each gallery image accounts for one face, so a further copy is tested, as in a direct split.
    """
    own = np.zeros(len(faces), bool)
    for known, copies in copies_between(gallery.rows, faces.rows):
        names = set(gallery.names[known].tolist())
        own[sorted(copies, key=lambda place: faces.names[place] not in names)[: len(known)]] = True
    return own
