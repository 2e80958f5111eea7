"""One image file to 8-bit grey pixels."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from eigenfaces.arrays import Integers, Pixels
from eigenfaces.choices import Size
from eigenfaces.datasets.limits import MAX_IMAGE_PIXELS
from eigenfaces.datasets.names import suffix_of
from eigenfaces.errors import DataError, explaining, unreadable

# Formats whose first bytes are distinct enough to go by, whatever a file is called.
_SIGNED_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "GIF", "TIFF", "WEBP", "JPEG2000", "SUN", "SGI")


def read_image(file: str | IO[bytes], name: str, size: Size | None = None) -> Pixels:
    """Return an image's upright (height, width) greys, fitted to `size`. Errors give `name`."""
    with opened_image(file, name) as image:
        if size and min(image.size) >= 4 * max(size):
            # A JPEG decodes many times faster at a fraction of its size.
            image.draft("L", (2 * max(size),) * 2)
        ImageOps.exif_transpose(image, in_place=True)
        greys = _greys(image, name)
    return fit(greys, size) if size else greys


@contextmanager
def opened_image(file: str | IO[bytes], name: str) -> Iterator[ImageFile.ImageFile]:
    """Open an image within the limits, and turn any failure to decode it into a DataError."""
    with explaining(lambda error: _explained(error, name)), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with Image.open(file) as image:
            image.filename = ""  # Or Pillow maps the file, which is slower than reading it.
            _check_header(image, name)
            yield image


def fit(greys: Pixels, size: Size) -> Pixels:
    """Scale an image to cover `size` and trim what overhangs, evenly. Nothing is stretched."""
    if greys.shape[::-1] == size:
        return greys
    return np.asarray(ImageOps.fit(Image.fromarray(greys), size, Image.Resampling.LANCZOS))


def has_image_signature(start: bytes) -> bool:
    Image.init()
    accepts = (Image.OPEN[name][1] for name in _SIGNED_FORMATS if name in Image.OPEN)
    return any(accept and accept(start) for accept in accepts)


def _explained(error: Exception, name: str) -> str:
    if isinstance(error, OSError) and error.filename:
        return unreadable(name, error)
    if isinstance(error, Image.DecompressionBombError):
        return f"{name} is past the limit of {MAX_IMAGE_PIXELS:,} pixels. Scale it down."
    if suffix_of(name) in (".heic", ".heif"):
        return f"{name} is a HEIC photo, which cannot be read. Save it as JPEG or PNG."
    if suffix_of(name) in (".txt", ".csv", ".mat", ".npy", ".npz"):
        return f"{name} is not a photo. Name image files, folders or ZIPs."
    if suffix_of(name) in (".tif", ".tiff") and isinstance(error, UnidentifiedImageError):
        return f"{name} is damaged, or has more bands than a picture. Give a plain image."
    problem = "empty, not an image" if isinstance(error, UnidentifiedImageError) else "cut off"
    return f"{name} is {problem} or damaged. Replace it with a whole copy, or remove it."


def _check_header(image: ImageFile.ImageFile, name: str) -> None:
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise Image.DecompressionBombError
    if image.format == "EPS":  # Decoding it would run the file as a PostScript program.
        raise UnidentifiedImageError
    if image.format == "PPM" and image.mode in ("L", "I"):
        _check_pgm_length(image, name)


def _check_pgm_length(image: ImageFile.ImageFile, name: str) -> None:
    """Refuse a binary PGM of the wrong length. Pillow would read a long one as shifted pixels."""
    assert image.fp is not None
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
        return _from_16_bits(np.asarray(image), image.format == "PPM", name)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    greys = image if image.mode == "L" else image.convert("L")
    return np.frombuffer(greys.tobytes(), np.uint8).reshape(greys.height, greys.width)


def _from_16_bits(values: Integers, states_its_white: bool, name: str) -> Pixels:
    brightest = values.max()
    if states_its_white or brightest >= 2**12 or not (values % 257).any():
        return np.asarray(np.rint(values / 257), np.uint8)
    if brightest > 255:
        raise DataError(
            f"{name} has 16-bit pixels that reach only {brightest}, so its white is unknown. "
            "Save it at 8 bits."
        )
    return values.astype(np.uint8)
