"""Writes a picture with its colours and its depth kept."""

from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.errors import UsageError

FORMATS = {
    ".png": "PNG",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".pgm": "PPM",
    ".ppm": "PPM",
    ".jpg": "JPEG",
}


def write_picture(values: NDArray[Any], picture_format: str, file: BinaryIO) -> None:
    image = Image.fromarray(np.ascontiguousarray(values))
    if (image.mode not in ("L", "RGB") and picture_format == "JPEG") or (
        image.mode in ("I;16", "LA") and picture_format == "BMP"
    ):
        raise UsageError(
            f"{picture_format} cannot hold this depth or transparency. Use .png or .tif."
        )
    if image.mode == "I;16" and picture_format == "PPM":
        image = image.convert("I")
    image.save(
        file, picture_format, **({"quality": 95} if picture_format in ("JPEG", "WEBP") else {})
    )
