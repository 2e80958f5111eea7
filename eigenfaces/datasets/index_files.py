"""Published splits: .mat files with trainIdx and testIdx, which count images from 1."""

from pathlib import Path

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.datasets.array_files import Variables, read_variables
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
            f"{path} is no .mat of trainIdx and testIdx, and holds none. Name one that is."
        )
    files.sort(key=lambda file: natural_key(file.name))
    return [_read_split(file, faces) for file in track(files, "Reading splits")]


def _read_split(file: Path, faces: FaceSet) -> tuple[Mask, Mask]:
    variables = read_variables(file)
    trains = _mask(variables, "trainIdx", file, faces)
    tests = _mask(variables, "testIdx", file, faces) if "testidx" in variables else ~trains
    if (trains & tests).any() or not tests.any():
        raise DataError(
            f"{file} must keep its test images apart from its training images. Mend it."
        )
    if unknown := sorted(set(faces.labels[tests].tolist()) - set(faces.labels[trains].tolist())):
        raise DataError(
            f"By {file}, {first_few(unknown)} would be tested and never trained on. "
            f"Check that it was made for {faces.source}."
        )
    return trains, tests


def _mask(variables: Variables, name: str, file: Path, faces: FaceSet) -> Mask:
    numbers = np.ravel(variables.get(name.lower(), []))
    mask = np.isin(np.arange(1, len(faces) + 1), numbers) if numbers.dtype.kind in "uif" else None
    if mask is None or not mask.any() or mask.sum() != len(numbers):
        raise DataError(
            f"{name} in {file} must be different numbers from 1 to {len(faces)}. "
            f"Check that it is there, and was made for {faces.source}."
        )
    return mask
