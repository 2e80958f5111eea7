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


def marked(picture_format: str, mark: str) -> dict[str, Any]:
    """Return the settings that make Pillow save a mark, if the format has room for one."""
    if mark and picture_format == "PNG":
        from PIL.PngImagePlugin import PngInfo

        texts = PngInfo()
        texts.add_text("Software", mark)
        return {"pnginfo": texts}
    keys = {"TIFF": "software", "JPEG": "comment", "GIF": "comment", "JPEG2000": "comment"}
    return {keys[picture_format]: mark} if mark and picture_format in keys else {}


def write_picture(values: NDArray[Any], picture_format: str, mark: str, file: BinaryIO) -> None:
    image = Image.fromarray(np.ascontiguousarray(values))
    if (image.mode not in ("L", "RGB") and picture_format == "JPEG") or (
        image.mode in ("I;16", "LA") and picture_format == "BMP"
    ):
        raise UsageError(
            f"{picture_format} cannot hold this depth or transparency. Use .png or .tif."
        )
    if image.mode == "I;16" and picture_format == "PPM":
        image = image.convert("I")
    quality = {"quality": 95} if picture_format == "JPEG" else {}
    image.save(file, picture_format, **quality, **marked(picture_format, mark))
