"""One image file to 8-bit grey pixels."""

import os
import warnings

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from eigenfaces.arrays import Pixels
from eigenfaces.errors import DataError

# Lossless formats first: of one picture saved in several formats, the earliest is read.
SUFFIXES = (
    *(".pgm", ".png", ".bmp", ".tif", ".tiff", ".ppm", ".pnm", ".pbm"),
    *(".gif", ".webp", ".jpg", ".jpeg", ".jfif"),
)


def read_image(path: str) -> Pixels:
    """Return the upright (height, width) greys of an image file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(path) as image:
                image.filename = ""  # Or Pillow maps the file, which is slower than reading it.
                _check_pgm_length(image, path)
                ImageOps.exif_transpose(image, in_place=True)
                return _greys(image, path)
    except (DataError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders share no exception type.
        raise DataError(_explain(error, path)) from error


def _explain(error: Exception, name: str) -> str:
    if isinstance(error, Image.DecompressionBombWarning | Image.DecompressionBombError):
        return f"{name} has more than {Image.MAX_IMAGE_PIXELS:,} pixels. Scale it down."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot open {name}: {error.strerror}. Check that it is there for you to read."
    problem = "empty or not an image" if isinstance(error, UnidentifiedImageError) else "cut off"
    return f"{name} is {problem}, or is damaged. Replace it with a whole copy, or remove it."


def _check_pgm_length(image: ImageFile.ImageFile, name: str) -> None:
    """Refuse a binary PGM of the wrong length. Pillow would read a long one as shifted pixels."""
    if image.format != "PPM" or image.mode not in ("L", "I") or image.fp is None:
        return
    codec, _, header_length, _ = image.tile[0]
    expected = header_length + image.width * image.height * (1 if image.mode == "L" else 2)
    length = image.fp.seek(0, os.SEEK_END)
    if length == expected or codec == "ppm_plain":
        return
    image.fp.seek(0)
    converted = b"\r\n" in image.fp.read(header_length + 1)
    if length < expected:
        cause = "it is cut off, or a copy in text mode has changed its line endings"
    else:
        cause = "a copy in text mode has changed its line endings" if converted else "it is damaged"
    raise DataError(
        f"{name} has {length:,} bytes where its header promises {expected:,}: {cause}. "
        "Replace it with a sound copy; for ORL, leave out --data to use the built-in one."
    )


def _greys(image: Image.Image, name: str) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion would clip everything above 255 to white.
        if image.mode in ("I", "F") and (image.mode, image.format) != ("I", "PPM"):
            raise DataError(f"{name} has 32-bit pixels with no set white. Save it at 8 or 16 bits.")
        return np.asarray(np.rint(np.asarray(image) / 257), np.uint8)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))
