"""Opens rasters through rasterio, with only those drivers that read nothing but local pixels."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import rasterio
from rasterio.io import DatasetReader, MemoryFile

from eigenfaces.errors import DataError, explaining, stand_in, unreadable
from eigenfaces.process import no_warnings

Raster = Any  # rasterio has no type annotations.

# Not VRT, WMS or their kind, in which a file can name a server.
_DRIVERS = ("GTiff", "JP2OpenJPEG", "PNG", "PNM", "HFA", "ENVI", "EHdr")
_FORMATS = "GeoTIFF, JPEG 2000, ENVI, Erdas or plain image"


class _Reader(DatasetReader):  # type: ignore[misc]
    def read_crs(self) -> Any:
        try:
            return super().read_crs()
        except UnicodeDecodeError as error:  # Windows programs name it in their own code page.
            from eigenfaces.datasets.encoding import find_encoding

            encoding = find_encoding(error.object, f"{self.name} has a damaged coordinate system.")
            return rasterio.CRS.from_wkt(error.object.decode(encoding))


@contextmanager
def gdal() -> Iterator[None]:
    # GDAL's cache would otherwise hold a second copy of the scene, up to 5 % of all memory.
    # And in one big read, it would fill the rest of a cut-off raw file with zeros.
    with no_warnings, rasterio.Env(GDAL_CACHEMAX=2**22, GDAL_ONE_BIG_READ="NO"):
        yield


@contextmanager
def opened_raster(path: str, content: bytes | None = None) -> Iterator[Raster]:
    """Open a file, or its `content`, and turn any failure to decode it into a DataError."""
    with explaining(lambda error: _explained(error, path)), gdal(), ExitStack() as stack:
        if content is None:
            open(path, "rb").close()
            _check_companions(Path(path))
            name = os.path.join(os.curdir, path)  # So that no name is taken for a URL.
        else:
            name = stack.enter_context(MemoryFile(content)).name
        yield stack.enter_context(_open(name, _DRIVERS))


def pages_of(raster: Raster) -> Iterator[Raster]:
    """Yield the raster and, of a TIFF, each further page of the same size."""
    yield raster
    for name in raster.subdatasets[1:] if raster.driver == "GTiff" else []:
        with _open(name, ["GTiff"]) as page:
            if page.shape == raster.shape:
                yield page


def georeference_of(raster: Raster) -> dict[str, Any]:
    """Return where a raster lies, as the keywords for writing another that lies there too."""
    points, their_crs = raster.gcps
    found = {
        "crs": raster.crs or their_crs,
        "transform": None if raster.transform.is_identity else raster.transform,
        "gcps": points,
        "rpcs": raster.rpcs,
    }
    return {key: value for key, value in found.items() if value}


def _open(name: str, drivers: Any) -> Raster:
    raster = _Reader(name, driver=list(drivers))
    if raster.tags(ns="OVERVIEWS"):
        raster.close()
        raise DataError(
            f"{name} names another file as its overview, which could be on a server. Save it again "
            "without overviews."
        )
    return raster


def _check_companions(path: Path) -> None:
    """GDAL opens a raster's mask and overview files with any driver, so they are tried first."""
    companion = re.compile(
        rf"({re.escape(path.stem)}|{re.escape(path.name)})(\.(msk|ovr|aux|rrd))+", re.IGNORECASE
    )
    for name in filter(companion.fullmatch, os.listdir(path.parent)):
        other = os.path.join(os.curdir, path.with_name(name))
        message = f"{path.with_name(name)} is not a mask or overview of {path}. Move it away."
        with explaining(lambda _, message=message: message):  # type: ignore[misc]
            _open(other, ["GTiff", "HFA"]).close()


def _explained(error: Exception, path: str) -> str:
    if isinstance(error, OSError) and error.filename:
        return unreadable(path, error)
    if isinstance(error, UnicodeEncodeError):
        return f"The name {path} is not in this system's encoding. Rename it."
    if path.lower().endswith(".hdr"):
        return f"{path} only describes an ENVI scene. Name the data file beside it."
    return (
        stand_in(path)
        or f"{path} is cut off or damaged, or is not a {_FORMATS}. Replace it with a good copy."
    )
