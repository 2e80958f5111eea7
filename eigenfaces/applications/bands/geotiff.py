"""Writes GeoTIFFs through rasterio."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import rasterio

from eigenfaces.datasets.rasters import Raster, gdal


class _Relay(io.RawIOBase):
    """Passes GDAL's calls on to a file, and keeps an error that GDAL would only print."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.error: OSError | None = None

    def _call(self, name: str, if_failed: Any, *arguments: Any) -> Any:
        try:
            return if_failed if self.error else getattr(self._file, name)(*arguments)
        except OSError as error:
            self.error = error
            return if_failed

    def write(self, data: Any) -> Any:
        return self._call("write", len(data), data)

    def read(self, size: int = -1) -> Any:
        return self._call("read", b"", size)

    def seek(self, *where: int) -> Any:
        return self._call("seek", 0, *where)

    def truncate(self, size: int | None = None) -> Any:
        return self._call("truncate", size, size)


@contextmanager
def new_geotiff(file: BinaryIO, mark: str, **profile: Any) -> Iterator[Raster]:
    """Yield a raster that is written straight to the file, and so is never whole in memory."""
    relay = _Relay(file)

    def opener(name: str, mode: str = "rb") -> _Relay:
        if name != "new.tif" or "w" not in mode:
            raise FileNotFoundError(name)
        return relay

    try:
        with gdal(), rasterio.open("new.tif", "w", "GTiff", opener=opener, **profile) as raster:
            raster.update_tags(TIFFTAG_SOFTWARE=mark)
            yield raster
    finally:
        if relay.error:
            raise relay.error
