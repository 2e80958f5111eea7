import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from eigenfaces import DataError
from eigenfaces.datasets.images import read_image

GREYS = np.random.default_rng(0).integers(0, 256, (20, 16), np.uint8)


def encoded(image, picture_format, **settings):
    file = io.BytesIO()
    image.save(file, picture_format, **settings)
    return file.getvalue()


def read(content):
    Path("face").write_bytes(content)
    return read_image("face", "face")


@pytest.mark.parametrize(
    ("picture_format", "mode"),
    [
        *[(name, "L") for name in ("PPM", "PNG", "BMP", "TIFF", "GIF")],
        *[("PNG", mode) for mode in ("P", "RGB", "RGBA", "LA")],
        ("PPM", "RGB"),
    ],
)
def test_lossless_formats_give_the_same_greys(picture_format, mode):
    assert_array_equal(read(encoded(Image.fromarray(GREYS).convert(mode), picture_format)), GREYS)


@pytest.mark.parametrize(
    "content",
    [
        b"P5\n# a comment\n16 20\n255\n" + GREYS.tobytes(),
        b"P2\r\n16 20\r\n255\r\n" + " ".join(map(str, GREYS.ravel())).encode() + b"\r\n",
        b"P5 16 20 65535\n" + (GREYS.astype(np.uint16) * 257).astype(">u2").tobytes(),
        b"P5 16 20 1020\n" + (GREYS.astype(np.uint16) * 4).astype(">u2").tobytes(),
        encoded(Image.fromarray(GREYS.astype(np.uint16) * 257), "PNG"),
        encoded(Image.fromarray(GREYS.astype(np.uint16) * 257), "TIFF"),
        encoded(Image.fromarray(GREYS.astype(np.uint16)), "PNG"),
    ],
    ids=["comment", "plain", "16-bit PGM", "10-bit PGM", "16-bit PNG", "16-bit TIFF", "8 in 16"],
)
def test_other_spellings_and_depths(content):
    assert_array_equal(read(content), GREYS)


def test_exif_rotation_is_applied():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert_array_equal(read(encoded(Image.fromarray(np.rot90(GREYS)), "PNG", exif=exif)), GREYS)


def test_transparent_pixels_are_white():
    assert read(encoded(Image.new("RGBA", (2, 2), (9, 9, 9, 0)), "PNG")).min() == 255


@pytest.mark.parametrize("picture_format", ["PPM", "PNG", "BMP", "JPEG", "GIF"])
def test_a_cut_off_image_is_refused(picture_format):
    content = encoded(Image.fromarray(GREYS), picture_format)
    with pytest.raises(DataError, match=r"^face .*cut off"):
        read(content[:-100])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not an image"),
        (b"P5\r\n16 20\r\n255\r\n" + GREYS.tobytes(), "line endings"),
        (b"P5\n16 20\n255\n" + GREYS.tobytes() + b"more", "header promises 333"),
        (b"P5\n99999 99999\n255\n", "Scale it down"),
        (encoded(Image.fromarray(GREYS.astype(np.uint16) * 16), "TIFF"), "white is unknown"),
    ],
    ids=["empty", "html", "crlf", "long", "huge", "12 in 16"],
)
def test_damage_is_named(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)
