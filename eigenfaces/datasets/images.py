"""One image file to 8-bit grey pixels."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from eigenfaces.arrays import Pixels
from eigenfaces.errors import DataError

# Lossless formats first: of one picture saved in several formats, the earliest is read.
SUFFIXES = (
    *(".pgm", ".png", ".bmp", ".tif", ".tiff", ".ppm", ".pnm", ".pbm"),
    *(".gif", ".webp", ".jpg", ".jpeg", ".jfif"),
)


def decode_image(content: bytes, name: str) -> Pixels:
    """Return the upright (height, width) greys of a file's content; `name` is for messages."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(content))
            _check_pgm_length(image, content, name)
            ImageOps.exif_transpose(image, in_place=True)
            return _greys(image, name)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise DataError(
            f"{name} has more than {Image.MAX_IMAGE_PIXELS:,} pixels. Scale it down."
        ) from error
    except (DataError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders share no exception type.
        problem = "not an image" if isinstance(error, UnidentifiedImageError) else "cut off"
        raise DataError(
            f"{name} is {f'{problem} or is damaged' if content else 'empty'}. "
            "Replace it with a whole copy, or remove it."
        ) from error


def _check_pgm_length(image: Image.Image, content: bytes, name: str) -> None:
    """Refuse a binary PGM with extra bytes, which Pillow would read as shifted pixels."""
    if not content.startswith(b"P5"):
        return
    header_length = image.tile[0][2]  # type: ignore[attr-defined]
    expected = header_length + image.width * image.height * (1 if image.mode == "L" else 2)
    if len(content) > expected:
        converted = b"\r\n" in content[: header_length + 1]
        cause = ": a copy in text mode has changed its line endings" if converted else ""
        raise DataError(
            f"{name} has {len(content):,} bytes where its header promises {expected:,}{cause}. "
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
