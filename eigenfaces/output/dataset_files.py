"""A data set as files that other programs, and this one, read."""

import re
from collections import Counter
from functools import partial
from typing import BinaryIO

import numpy as np

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import folded
from eigenfaces.errors import DataError
from eigenfaces.files import Writer
from eigenfaces.output.sheets import write_image
from eigenfaces.output.text import printable

# What Windows forbids in a folder's name, and a leading dot, which hides it.
_UNSAFE = r'(?i)[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).'
_MAX_MAT_BYTES = 2**31


def image_files(faces: FaceSet, suffix: str) -> dict[str, Writer]:
    """Return writers for s1/1.pgm and so on, each person's images numbered in their order."""
    counts: Counter[str] = Counter()
    files: dict[str, Writer] = {}
    folders = _folder_names(faces.people)
    for person, image in zip(faces.labels.tolist(), faces.images, strict=True):
        counts[person] += 1
        files[f"{folders[person]}/{counts[person]}.{suffix}"] = partial(
            write_image, image, image_format="PPM" if suffix == "pgm" else "PNG"
        )
    return files


def _folder_names(people: list[str]) -> dict[str, str]:
    names = {
        person: re.sub(_UNSAFE, lambda match: f"%{ord(match[0]):02X}", person) for person in people
    }
    # On Windows and macOS, ann and Ann would be one folder.
    seen: Counter[str] = Counter()
    for person, name in names.items():
        seen[folded(name)] += 1
        if (count := seen[folded(name)]) > 1:
            names[person] = f"{name}%{count}"
    return names


def write_npz(faces: FaceSet, file: BinaryIO) -> None:
    np.savez(file, images=faces.images, labels=faces.labels)


def write_mat(faces: FaceSet, file: BinaryIO) -> None:
    """Write `fea` and `gnd` so that reshape(fea(i, :), height, width) is image i."""
    from scipy.io import savemat

    if 8 * faces.images.size >= _MAX_MAT_BYTES:
        raise DataError(f"{faces.source} is too large for a .mat file. Export it as .npz.")
    # Doubles, because MATLAB's arithmetic on uint8 clips without a word.
    variables = {
        "fea": faces.images.transpose(0, 2, 1).reshape(len(faces), -1).astype(float),
        "gnd": faces.person_numbers + 1.0,
        "labels": np.array([printable(label) for label in faces.labels.tolist()], object),
        "width": np.array(faces.width, float),
        "height": np.array(faces.height, float),
    }
    savemat(file, variables, oned_as="column")  # type: ignore[arg-type]
