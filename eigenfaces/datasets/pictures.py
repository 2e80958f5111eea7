"""An image file with its colours and its depth kept."""

from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from eigenfaces.datasets.images import opened_image
from eigenfaces.errors import DataError

FORMATS = {
    ".png": "PNG",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".bmp": "BMP",
    ".pgm": "PPM",
    ".ppm": "PPM",
    ".jpg": "JPEG",
}


class PictureFile(NamedTuple):
    values: NDArray[Any]  # uint8 or uint16, (height, width) or (height, width, channels)
    format: str  # Pillow's name for it


def read_picture(path: str) -> PictureFile:
    with opened_image(path, path) as image:
        picture_format = "JPEG" if image.format == "MPO" else image.format or "PNG"
        is_deep = image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM")
        # Pillow would drop the low byte of 16-bit colours.
        loses_bits = image.mode in ("I", "F") or any(
            mark in str(image.tile) for mark in (";16B", ";16L", ";16N", "65535)")
        )
        if loses_bits and not is_deep:
            raise DataError(
                f"{path} has 16-bit colour or 32-bit grey. Save it at 8 bits, or as 16-bit grey."
            )
        ImageOps.exif_transpose(image, in_place=True)
        if is_deep:
            return PictureFile(np.asarray(image).astype(np.uint16), picture_format)
        values = np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    # A grey picture is often stored in colour or with a palette.
    if (values[..., :3] == values[..., :1]).all() and image.mode not in ("RGB", "RGBA"):
        values = values[..., 0] if values.shape[2] == 3 else values[..., 2:]
    return PictureFile(np.ascontiguousarray(values), picture_format)


def write_picture(values: NDArray[Any], picture_format: str, file: BinaryIO) -> None:
    image = Image.fromarray(np.ascontiguousarray(values))
    if image.mode == "I;16" and picture_format == "PPM":
        image = image.convert("I")
    image.save(
        file, picture_format, **({"quality": 95} if picture_format in ("JPEG", "WEBP") else {})
    )
