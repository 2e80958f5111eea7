"""Decides which images train and which test."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.choices import DEFAULT_SPLIT, first_count, parse_split
from eigenfaces.datasets.duplicates import identical_groups
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import natural_key, spelled_as
from eigenfaces.errors import DataError, UsageError, first_few


def divide(
    faces: FaceSet, split: str, test_faces: FaceSet | None = None, *, test_everyone: bool = False
) -> tuple[FaceSet, FaceSet]:
    """Return the images to train on and those to test on."""
    if test_faces is None:
        trains = training_mask(faces, split, test_everyone=test_everyone)
        return faces.select(trains), faces.select(~trains)

    if test_faces.size != faces.size:
        raise DataError(
            f"The images of {faces.source} are {faces.width}x{faces.height}, but those of "
            f"{test_faces.source} are {test_faces.width}x{test_faces.height}. Fit both with --size."
        )
    labels = spelled_as(faces.people, test_faces.labels.tolist())
    if strangers := sorted(set(labels).difference(faces.people), key=natural_key):
        raise DataError(
            f"{test_faces.source} has people ({first_few(strangers)}) who are not among those of "
            f"{faces.source} ({first_few(faces.people)}). "
            "Give each person one name in both, or choose the shared ones with --people."
        )
    return faces, replace(test_faces, labels=np.array(labels))


def settle_split(split: str | None, test_faces: FaceSet | None) -> str:
    """Return the split to use: by default the first five, or all if there is a test set."""
    if test_faces is None:
        return parse_split(DEFAULT_SPLIT if split is None else split)
    if split is not None and parse_split(split) != "all":
        raise UsageError("With --test-data, all of --data trains. Leave out --split.")
    return "all"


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
    """Mark the faces that are the gallery's own. Pixels decide, as files get moved and renamed.

    Each gallery image accounts for one face, so a further copy is tested, as in a direct split.
    """
    own = np.zeros(len(faces), bool)
    for known, copies in _copies(gallery, faces):
        names = set(gallery.names[known].tolist())
        own[sorted(copies, key=lambda place: faces.names[place] not in names)[: len(known)]] = True
    return own


def count_copies(gallery: FaceSet, probes: FaceSet) -> int:
    """Count the test images whose pixels are those of a training image."""
    return sum(len(copies) for known, copies in _copies(gallery, probes) if known)


def _copies(gallery: FaceSet, faces: FaceSet) -> Iterator[tuple[list[int], list[int]]]:
    """For each group of identical images, yield its places in the gallery and in the faces."""
    for group in identical_groups(gallery.rows, faces.rows):
        n_known = bisect_left(group, len(gallery))
        yield group[:n_known], [place - len(gallery) for place in group[n_known:]]
