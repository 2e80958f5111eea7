"""Published splits: .mat files with trainIdx and testIdx, which count images from 1."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from eigenfaces.arrays import Mask
from eigenfaces.datasets.array_files import find_variable, read_variables
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import natural_key
from eigenfaces.datasets.tree import is_system_name
from eigenfaces.errors import DataError, first_few
from eigenfaces.progress import track


def read_index_files(text: str, faces: FaceSet) -> list[tuple[Mask, Mask]]:
    """Return the training and the test images of one file, or of each in a folder."""
    path = Path(text).expanduser()
    files = [
        file
        for file in (path.glob("*") if path.is_dir() else [path])
        if file.suffix.lower() == ".mat" and not is_system_name(file.name)
    ]
    if not files:
        raise DataError(
            f"{path} is not a .mat file with trainIdx and testIdx, or a folder of them. Name one."
        )
    files.sort(key=lambda file: natural_key(file.name))
    return [_read_split(file, faces) for file in track(files, "Reading splits")]


def _read_split(file: Path, faces: FaceSet) -> tuple[Mask, Mask]:
    variables = read_variables(file)
    train, test = (
        variables.get(find_variable(variables, [name], file) or "")
        for name in ("trainidx", "testidx")
    )
    train = np.zeros(0) if train is None else train
    return checked_split(train, test, faces, f"trainIdx and testIdx in {file}", 1)


def checked_split(
    train: ArrayLike, test: ArrayLike | None, faces: FaceSet, source: str, first: int
) -> tuple[Mask, Mask]:
    """Turn masks, or numbers that count from `first`, into masks. With no `test`, the rest test."""

    def mask_of(side: ArrayLike) -> Mask:
        numbers = np.ravel(side)
        if numbers.dtype == bool and len(numbers) == len(faces):
            numbers = np.flatnonzero(numbers) + first
        mask = (
            np.isin(np.arange(len(faces)) + first, numbers) if numbers.dtype.kind in "uif" else None
        )
        if mask is None or not mask.any() or mask.sum() != len(numbers):
            raise DataError(
                f"Each side of {source} must be different numbers from {first} to "
                f"{len(faces) - 1 + first}. Check that they are there, "
                f"and were made for {faces.source}."
            )
        return mask

    trains = mask_of(train)
    tests = ~trains if test is None else mask_of(test)
    if (trains & tests).any() or not tests.any():
        raise DataError(
            f"In {source}, the test images must be apart from the training images. Correct it."
        )
    if unknown := sorted(set(faces.labels[tests].tolist()) - set(faces.labels[trains].tolist())):
        raise DataError(
            f"By {source}, {first_few(unknown)} would be tested and never trained on. "
            f"Check that it was made for {faces.source}."
        )
    return trains, tests
