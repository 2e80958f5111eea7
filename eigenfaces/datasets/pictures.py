"""An image file with its colours and its depth kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from eigenfaces.datasets.images import (
    has_deep_colour,
    is_white_at_zero,
    opened_image,
    page_numbers,
    upright,
)
from eigenfaces.errors import DataError

_SAMPLES_PER_PIXEL = 277


def read_picture(path: str) -> NDArray[Any]:
    """Return upright uint8 or uint16 values, as (height, width) or (height, width, channels)."""
    with opened_image(path, path) as image:
        check_one_picture(image, path)
        if has_deep_colour(image) or (image.mode in ("I", "F") and image.format != "PPM"):
            raise DataError(
                f"{path} has 16-bit colour or 32-bit grey. Save it at 8 bits, or as 16-bit grey."
            )
        return np.ascontiguousarray(upright(values_of(image), image))


def values_of(image: Image.Image) -> NDArray[Any]:
    """Return an image's grey levels or its colours, and then its transparency if it has any."""
    if image.mode.startswith("I"):
        values = np.asarray(image).astype(np.uint16)
        return ~values if is_white_at_zero(image) else values
    values = np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    # A grey picture is often stored with a palette.
    if image.mode not in ("RGB", "RGBA") and (values[..., :3] == values[..., :1]).all():
        return values[..., 0] if values.shape[2] == 3 else values[..., 2:]
    return values


def check_one_picture(image: ImageFile.ImageFile, path: str) -> None:
    """Pillow would drop further pages and bands."""
    n_bands = getattr(image, "tag_v2", {}).get(_SAMPLES_PER_PIXEL, 1)
    if len(page_numbers(image)) > 1 or n_bands > len(image.getbands()):
        raise DataError(f"{path} has more pages or bands than one picture. Save each by itself.")
