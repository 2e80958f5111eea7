"""Reads photos of nobody in particular, fitted to a model's size."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from eigenfaces.choices import Size
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.images import read_image
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.loading import open_tree
from eigenfaces.datasets.picking import pick_images
from eigenfaces.errors import UsageError
from eigenfaces.progress import track

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def load_photos(paths: Paths, size: Size) -> FaceSet:
    """Read files in the order given, and the images in a folder or ZIP in natural order."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise UsageError("No photo was given. Name a file or a folder.")
    names: list[str] = []
    images = []
    skipped: dict[str, str] = {}
    n_pixels = size[0] * size[1]
    for path in track(given, "Reading photos"):
        opening = open_tree(Path(path).expanduser())
        if opening is None:
            names.append(os.path.expanduser(path))
            check_set_size("The set of photos", len(names), n_pixels)
            images.append(read_image(names[-1], names[-1], size))
            continue
        with opening as tree:
            found, its_skipped = pick_images(tree)
            skipped |= {tree.path(name): reason for name, reason in its_skipped.items()}
            names += map(tree.path, found)
            check_set_size(path, len(names), n_pixels)
            for name in track(found, "Reading a folder"):
                images.append(read_image(tree.file(name), tree.path(name), size))
    reading = Reading("nothing", skipped, tuple(names), resized=True)
    return FaceSet(
        np.array(images), np.full(len(names), ""), np.array(names), "the photos", reading
    )
