"""Decides which images train and which test."""

from collections import Counter

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.choices import first_count
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import DataError, UsageError, first_few


def training_mask(faces: FaceSet, split: str, *, test_everyone: bool = False) -> Mask:
    """Mark the images that `first:N` or `all` trains on.

    With `test_everyone`, each person must also have an image left over.
    """
    n_train = first_count(split)
    if n_train is None:
        if test_everyone:
            raise UsageError("--split all leaves no image to test. Use a split such as first:5.")
        return np.ones(len(faces), bool)

    counts: Counter[str] = Counter()
    trains = []
    for person in faces.labels.tolist():
        counts[person] += 1
        trains.append(counts[person] <= n_train)

    n_test = 1 if test_everyone else 0
    short = [
        f"{person} has {count}" for person, count in counts.items() if count < n_train + n_test
    ]
    if short:
        most = min(counts.values()) - n_test
        remedy = f"Use --split first:{most}" if most else "Add images"
        raise DataError(
            f"--split {split} needs {n_train + n_test} images of each person"
            f"{', one of them to test' if test_everyone else ''}, but in {faces.source} "
            f"{first_few(short)}. {remedy}, or choose others with --people."
        )
    return np.array(trains)


def mask_of_images_in(gallery: FaceSet, faces: FaceSet) -> Mask:
    """Mark the faces that are in the gallery. Pixels decide, as files get moved and renamed."""
    known = {row.tobytes() for row in gallery.rows}
    return np.array([row.tobytes() in known for row in faces.rows], bool)
