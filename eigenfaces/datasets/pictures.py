"""An image file with its colours and its depth kept."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFile, ImageOps

from eigenfaces.datasets.images import opened_image
from eigenfaces.errors import DataError

_BITS_PER_SAMPLE = 258


class PictureFile(NamedTuple):
    values: NDArray[Any]  # uint8 or uint16, (height, width) or (height, width, channels)
    format: str  # Pillow's name for it


def read_picture(path: str) -> PictureFile:
    with opened_image(path, path) as image:
        picture_format = "JPEG" if image.format == "MPO" else image.format or "PNG"
        is_deep = image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM")
        _check_nothing_is_lost(image, is_deep, path)
        ImageOps.exif_transpose(image, in_place=True)
        if is_deep:
            return PictureFile(np.asarray(image).astype(np.uint16), picture_format)
        values = np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    # A grey picture is often stored in colour or with a palette.
    if (values[..., :3] == values[..., :1]).all() and image.mode not in ("RGB", "RGBA"):
        values = values[..., 0] if values.shape[2] == 3 else values[..., 2:]
    return PictureFile(np.ascontiguousarray(values), picture_format)


def _check_nothing_is_lost(image: ImageFile.ImageFile, is_deep: bool, path: str) -> None:
    """Pillow would drop the low byte of 16-bit colours, and further pages and bands."""
    bits = getattr(image, "tag_v2", {}).get(_BITS_PER_SAMPLE, ())
    has_16_bits = max(bits, default=8) > 8 or re.search(r";16[BLN]|65535\)", str(image.tile))
    if not is_deep and (has_16_bits or image.mode in ("I", "F")):
        raise DataError(
            f"{path} has 16-bit colour or 32-bit grey. Save it at 8 bits, or as 16-bit grey."
        )
    has_pages = getattr(image, "n_frames", 1) > 1 and image.format != "MPO"
    if has_pages or len(bits) > len(image.getbands()):
        raise DataError(f"{path} has more pages or bands than one picture. Save each by itself.")
