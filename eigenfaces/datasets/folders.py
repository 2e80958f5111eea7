"""Reads a data set that has a folder of images for each person."""

import os
from collections import Counter
from pathlib import Path

import numpy as np

from eigenfaces.arrays import Pixels
from eigenfaces.datasets.faces import MAX_PIXELS, FaceSet
from eigenfaces.datasets.images import SUFFIXES, read_image
from eigenfaces.datasets.names import People, choose_people, natural_key
from eigenfaces.errors import DataError, first_few
from eigenfaces.progress import track

_LAYOUT = "Point --data at a folder that holds a folder of images for each person, like s1/1.pgm."


def read_folders(root: Path, people: People | None = None) -> FaceSet:
    """Read the chosen people's images, both in natural order."""
    try:
        names, skipped = _find_images(root, people)
        images = _read_images(root, names)
    except (FileNotFoundError, NotADirectoryError) as error:
        problem = "is not a folder" if root.is_file() else "does not exist"
        raise DataError(f"{error.filename} {problem}. {_LAYOUT}") from error
    except OSError as error:
        raise DataError(
            f"Cannot read {error.filename or root}: {error.strerror}. "
            "Check that you may open it, or copy the data elsewhere."
        ) from error
    labels = [name.partition("/")[0] for name in names]
    return FaceSet(images, np.array(labels), np.array(names), str(root), tuple(skipped))


def _find_images(root: Path, people: People | None) -> tuple[list[str], list[str]]:
    """Return the paths, relative to the root, of the images to read and of what is skipped."""
    everyone, skipped = _list(root)
    if not everyone:
        raise DataError(f"{root} has no folders in it. {_LAYOUT}")
    if {"train", "test"} <= {person.lower() for person in everyone}:
        raise DataError(f"{root} holds train and test folders, which are not people. {_LAYOUT}")

    names = []
    for person in choose_people(everyone, people, str(root)):
        folders, files = _list(root / person)
        if folders:
            raise DataError(
                f"{root / person} holds the folder {folders[0]}, where images should be. {_LAYOUT}"
            )
        images = _one_file_for_each_picture(files)
        if not images:
            raise DataError(
                f"{root / person} has no images (such as .pgm, .png, .bmp or .jpg). "
                "Add some, remove the folder, or choose the others with --people."
            )
        names += [f"{person}/{image}" for image in images]
        skipped += [f"{person}/{file}" for file in sorted(set(files) - set(images))]
    return names, skipped


def _list(folder: Path) -> tuple[list[str], list[str]]:
    """Return the folders that a person made, in natural order, and every other entry."""
    folders: list[str] = []
    others: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir() and not _is_system_file(entry.name)
            (folders if is_folder else others).append(entry.name)
    return sorted(folders, key=natural_key), sorted(others)


def _is_system_file(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "@eaDir")


def _one_file_for_each_picture(files: list[str]) -> list[str]:
    """Return the images in natural order. 1.pgm and 1.jpg are one picture, not two."""
    versions: dict[str, list[tuple[int, str]]] = {}
    for file in files:
        stem, suffix = os.path.splitext(file)
        if suffix.lower() in SUFFIXES and not _is_system_file(file):
            versions.setdefault(stem, []).append((SUFFIXES.index(suffix.lower()), file))
    return [min(versions[stem])[1] for stem in sorted(versions, key=natural_key)]


def _read_images(root: Path, names: list[str]) -> Pixels:
    shapes = []
    for place, name in enumerate(track(names, "Reading images")):
        image = read_image(os.path.join(root, name))
        shapes.append(image.shape)
        if place == 0:
            if image.size * len(names) > MAX_PIXELS:
                raise DataError(
                    f"{root} is past the limit of {MAX_PIXELS:,} pixels in all. "
                    "Scale the images down, or choose fewer with --people."
                )
            images = np.empty((len(names), *image.shape), np.uint8)
        if image.shape == shapes[0]:
            images[place] = image
    _check_one_size(root, names, [f"{width}x{height}" for height, width in shapes])
    return images


def _check_one_size(root: Path, names: list[str], sizes: list[str]) -> None:
    [(usual, _)] = Counter(sizes).most_common(1)
    odd = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True) if size != usual]
    if odd:
        raise DataError(
            f"The images in {root} differ in size: most are {usual}, but not {first_few(odd)}. "
            "Resize or remove those."
        )
