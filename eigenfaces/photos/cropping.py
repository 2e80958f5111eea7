"""Cuts the faces that a finder reports out of a photo, level and of one size."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from eigenfaces.arrays import Integers, Pixels, Samples, as_grey, fit_to_size
from eigenfaces.choices import Size
from eigenfaces.datasets.levels import as_picture, levels_of
from eigenfaces.errors import UsageError, explaining

CROP_SIZE = 64, 80
_WIDTH, _HEIGHT = 0.88, 1.1  # of a crop, in sides of the finder's square
_LIKE_SIZE = 0.75


class Face(NamedTuple):
    """A square from the brows to below the mouth, turned clockwise about its middle by `tilt`."""

    x: float
    y: float
    width: float
    height: float
    tilt: float = 0


class Crop(NamedTuple):
    pixels: Pixels
    box: tuple[int, ...]  # x, y, width and height in the upright photo; zeros if it has no face
    n_rivals: int  # other faces in the photo that are about as large as this one, or larger


def crops_in(
    photo: Samples, finder: Any, size: Size, every: bool = False, scale: float = 1
) -> list[Crop]:
    """Return the largest face, or `every` one from the left. With none, the photo stands in."""
    if not callable(getattr(finder, "predict", None)):
        raise UsageError("A face finder needs a method predict(photo). Add it, or use detect=True.")
    photo = as_picture(photo, levels_of(photo))
    grey = as_grey(photo) if photo.ndim == 3 else photo
    with explaining(lambda error: f"{type(finder).__name__}.predict failed: {error}"):
        find = finder.predict if every else getattr(finder, "predict_large", finder.predict)
        faces = sorted((Face(*map(float, each)) for each in find(grey)), key=lambda f: -f.width)
    if not faces:
        return [Crop(fit_to_size(photo, size), (0, 0, 0, 0), 0)]
    image = Image.fromarray(photo)
    return [
        Crop(
            fit_to_size(levelled(image, face, (_WIDTH, _HEIGHT), max(size)), size),
            tuple(round(value * scale) for value in face[:4]),
            sum(other.width >= _LIKE_SIZE * face.width for other in faces) - 1,
        )
        for face in (sorted(faces) if every else faces[:1])
    ]


def as_arrays(crops: Sequence[Crop]) -> tuple[Pixels, Integers]:
    """Return the `images` and the `finds` of a FaceSet."""
    finds = np.array([[*crop.box, crop.n_rivals] for crop in crops])
    return np.array([crop.pixels for crop in crops]), finds


def levelled(image: Image.Image, face: Face, extent: tuple[float, float], side: int) -> Pixels:
    """Return `extent` squares around a face, turned upright, with a square `side` pixels across."""
    x, y = face.x + face.width / 2, face.y + face.height / 2
    reach = round(face.width * math.hypot(*extent) / 2) + 2
    left, top = round(x) - reach, round(y) - reach
    # Shrink first, as turning takes single pixels and would keep their noise.
    n_pixels = max(1, round(2 * reach * side / face.width))
    near = image.crop((left, top, left + 2 * reach, top + 2 * reach))
    near = near.resize((n_pixels, n_pixels), Image.Resampling.BICUBIC, reducing_gap=2)
    near = near.rotate(face.tilt, Image.Resampling.BICUBIC)
    width, height = (round(share * side) for share in extent)
    left, top = (n_pixels - width) // 2, (n_pixels - height) // 2
    return np.asarray(near.crop((left, top, left + width, top + height)))
