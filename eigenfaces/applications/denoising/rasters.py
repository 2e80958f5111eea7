"""A georeferenced or many-bit image, in and out, with all that its file says about it."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import rasterio.shutil
from numpy.typing import NDArray
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.io import MemoryFile

from eigenfaces.applications.bands.scenes import read_bands, zero_border
from eigenfaces.applications.denoising.recording import Recording, check_size
from eigenfaces.arrays import Floats, Mask
from eigenfaces.datasets.rasters import Raster, gdal, georeference_of, opened_raster, pages_of
from eigenfaces.errors import DataError

_LOSSLESS = ("LZW", "DEFLATE", "ZSTD", "PACKBITS", "LZMA")


def read_raster(path: Path) -> Recording | None:
    """Return None for an ordinary picture, whose palette, EXIF and colours Pillow keeps better."""
    with opened_raster(str(path)) as raster:
        if _is_ordinary(raster):
            return None
        if len(list(pages_of(raster))) > 1:
            raise DataError(f"{path} has more pages than one picture. Save each by itself.")
        if raster.colorinterp[0] == ColorInterp.palette or raster.dtypes[0].startswith("complex"):
            raise DataError(f"{path} holds classes or complex numbers. Give a map of plain values.")
        check_size(path, raster.width * raster.height * raster.count)
        bands, hidden = read_bands(raster)
        original, nodata = np.dstack(bands), raster.nodata
        bits = int(raster.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", 0))

    missing: Mask = ~(np.abs(original) < np.float32(1e30))
    if nodata is not None:
        missing |= original == nodata
    for mask in hidden, zero_border(bands):
        if mask is not None:
            missing |= mask[..., None]

    def store(new: Floats, mark: str) -> tuple[Floats, bytes]:
        values = _within_range(np.atleast_3d(new), original.dtype, bits)
        # No value may become, or cease to be, the one that stands for no data.
        np.copyto(values, original, where=missing | (values == nodata))
        with opened_raster(str(path)) as source:
            content = _copy_with(source, np.moveaxis(values, 2, 0), bits, mark)
        return values.reshape(new.shape).astype(float), content

    values = original[..., 0] if len(bands) == 1 else original
    return Recording(values.astype(float), "image", store, missing.reshape(values.shape))


def _is_ordinary(raster: Raster) -> bool:
    is_deep = raster.dtypes[0] != "uint8"
    if raster.driver in ("PNG", "PNM"):
        return not (is_deep and raster.count > 1 and raster.driver == "PNG")
    is_a_map = georeference_of(raster) or raster.nodata is not None
    has_mask = list(raster.mask_flag_enums[0]) == [MaskFlags.per_dataset]
    has_bands = ColorInterp.undefined in raster.colorinterp[
        1:
    ] and "SOURCE_COLOR_SPACE" not in raster.tags(ns="IMAGE_STRUCTURE")
    is_deep = is_deep and "MINISWHITE" not in raster.tags(ns="IMAGE_STRUCTURE")
    return not (is_a_map or has_mask or has_bands or is_deep)


def _within_range(values: Floats, dtype: np.dtype[Any], bits: int) -> NDArray[Any]:
    if dtype.kind == "f":
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    highest = 2**bits - 1 if bits and dtype.kind == "u" else limits.max
    return np.asarray(np.rint(values).clip(limits.min, highest), dtype)


def _copy_with(source: Raster, bands: NDArray[Any], bits: int, mark: str) -> bytes:
    """Let GDAL copy the file, so that its place, masks, profile and tags all come along."""
    compression = source.tags(ns="IMAGE_STRUCTURE").get("COMPRESSION")
    by_driver: dict[str, dict[str, Any]] = {
        "GTiff": {"compress": compression if compression in (None, *_LOSSLESS) else "DEFLATE"},
        "JP2OpenJPEG": {
            "reversible": "YES",
            "quality": 100,
            "write_metadata": "YES",
            "codec": "JP2",
        },
        "PNG": {"comment": mark},
    }
    settings = {
        key: value for key, value in (by_driver[source.driver] | {"nbits": bits}).items() if value
    }
    with gdal(), rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), ExitStack() as stack:
        draft, result = (stack.enter_context(MemoryFile()) for _ in range(2))
        rasterio.shutil.copy(source, draft.name, driver="GTiff")
        with rasterio.open(draft.name, "r+") as copy:
            copy.write(bands, list(range(1, len(bands) + 1)))
            copy.update_tags(TIFFTAG_SOFTWARE=mark)
        rasterio.shutil.copy(draft.name, result.name, driver=source.driver, **settings)
        return bytes(result.getbuffer())
