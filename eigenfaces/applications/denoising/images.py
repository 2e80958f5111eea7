"""An image, in and out through Pillow. A map or a measurement goes through rasterio instead."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigenfaces.applications.denoising.recording import Recording, check_size
from eigenfaces.arrays import Floats
from eigenfaces.datasets.images import check_one_picture, has_deep_colour, opened_image, values_of
from eigenfaces.errors import DataError
from eigenfaces.output.pictures import marked

_CARRIED_OVER = ("icc_profile", "dpi", "exif", "transparency")
_AS_EXACT_AS_IT_ALLOWS: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True, "exact": True},
}


def read_image(path: Path) -> Recording:
    if path.suffix.lower() in (".tif", ".tiff", ".jp2", ".png", ".ppm"):
        from eigenfaces.applications.denoising.rasters import read_raster

        if recording := read_raster(path):
            return recording

    with opened_image(str(path), str(path)) as image:
        check_one_picture(image, str(path))
        check_size(path, image.width * image.height * len(image.getbands()))
        if has_deep_colour(image) or image.mode == "F":
            raise DataError(f"{path} has too many bits for its format here. Save it as TIFF.")
        # Pillow stretches a PGM's own range over all 8 or 16 bits.
        arguments = image.tile[0][3] if image.format == "PPM" else None
        white = arguments[1] if isinstance(arguments, tuple) and image.tile[0][0] != "raw" else None
        is_direct = image.mode in ("L", "LA", "RGB", "RGBA", "CMYK")
        original = np.atleast_3d(np.asarray(image) if is_direct else values_of(image))
        source = image.copy()
        picture_format = {"MPO": "JPEG", "HEIF": "PNG", "AVIF": "PNG"}.get(
            str(image.format), str(image.format)
        )
    full = np.iinfo(original.dtype).max
    if white:
        original = np.rint(original * (white / full)).astype(original.dtype)
    n_colours = original.shape[2] - (original.shape[2] in (2, 4) and source.mode != "CMYK")

    def store(new: Floats, mark: str) -> tuple[Floats, bytes]:
        new, whole = np.rint(new).clip(0, white or full), original.copy()
        whole[..., :n_colours] = np.atleast_3d(new)
        if white:
            header = f"P{5 if n_colours == 1 else 6}\n{source.width} {source.height}\n{white}\n"
            return new, header.encode() + whole.astype(f">u{whole.itemsize}").tobytes()
        settings = {
            key: source.info[key] for key in _CARRIED_OVER if source.info.get(key) is not None
        }
        settings |= _AS_EXACT_AS_IT_ALLOWS.get(picture_format, {}) | marked(picture_format, mark)
        if "pnginfo" in settings and "gamma" in source.info:
            settings["pnginfo"].add(b"gAMA", round(source.info["gamma"] * 1e5).to_bytes(4, "big"))
        if picture_format == "TIFF" and source.info.get("compression") != "raw":
            settings["compression"] = "tiff_lzw"
        content = io.BytesIO()
        _in_mode_of(source, whole, picture_format).save(content, picture_format, **settings)
        return new, content.getvalue()

    colours = original[..., 0] if n_colours == 1 else original[..., :n_colours]
    return Recording(colours.astype(float), "image", store)


def _in_mode_of(source: Image.Image, values: NDArray[Any], picture_format: str) -> Image.Image:
    if source.mode == "P":
        from scipy.spatial import KDTree

        palette = np.reshape(source.getpalette() or [], (-1, 3))
        colours = values[..., :3] if values.shape[2] > 2 else values[..., [0, 0, 0]]
        # Only entries that are as transparent as the pixel's own will do.
        alphas = np.asarray(source.convert("RGBA"))[..., 3:] * 1000.0
        entries = np.c_[palette, np.full(len(palette), -1e6)]
        entries[np.asarray(source), 3:] = alphas
        nearest = KDTree(entries).query(np.dstack([colours, alphas]))[1]
        image = source.copy()
        image.frombytes(np.asarray(nearest, np.uint8).tobytes())
        return image
    if source.mode == "CMYK":
        return Image.frombytes("CMYK", source.size, values.tobytes())
    image = Image.fromarray(values[..., 0] if values.shape[2] == 1 else values)
    if source.mode == "1":
        return image.convert("1", dither=Image.Dither.NONE)
    return image.convert("I") if image.mode == "I;16" and picture_format == "PPM" else image
