"""The bands of a scene: a file for each, or one TIFF or colour image that holds them all."""

import filecmp
import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tifffile
from numpy.typing import NDArray

from eigenfaces.arrays import Mask
from eigenfaces.datasets.limits import MAX_SCENE_BYTES, check_limit
from eigenfaces.datasets.names import suffix_of
from eigenfaces.errors import DataError, explaining, unreadable
from eigenfaces.progress import track

Tag = tuple[int, int, int, Any]  # its code, type, count and value

NODATA_TAG = 42113
_PLACE_TAGS = (33550, 33922, 34264)  # pixel scale, tie points, transformation
_GEO_TAGS = (*_PLACE_TAGS, 34735, 34736, 34737)


class Scene(NamedTuple):
    bands: list[NDArray[Any]]
    names: list[str]
    nodata: list[float | None]  # each band's, by its file's own tag
    georeference: list[Tag]
    hidden: Mask | None = None  # the transparent pixels


def load_scene(paths: Sequence[str]) -> Scene:
    """Read the files' bands, in the order given."""
    scene = Scene([], [], [], [])
    for place, path in enumerate(track(paths, "Reading bands")):
        if Path(path).is_dir():
            raise DataError(f"{path} is a folder. Name its bands, such as {Path(path, '*.TIF')}.")
        part = _read_tiff(path) if suffix_of(path) in (".tif", ".tiff") else _read_other(path)
        for earlier in paths[:place]:
            if filecmp.cmp(earlier, path, shallow=False):
                raise DataError(f"{path} is the same file as {earlier}. Give each band once.")
        _check_same_ground(scene, part, paths[0], path)
        bands = [*scene.bands, *part.bands]
        _check_size(path, sum(band.nbytes for band in bands))
        georeference = scene.georeference or part.georeference
        masks = [each.hidden for each in (scene, part) if each.hidden is not None]
        hidden = np.logical_or.reduce(masks) if masks else None
        scene = Scene(
            bands, scene.names + part.names, scene.nodata + part.nodata, georeference, hidden
        )
    if len(scene.bands) < 2:
        raise DataError(f"{', '.join(paths)} has one band. Give a file for each of the others too.")
    return scene


def _read_tiff(path: str) -> Scene:
    logging.getLogger("tifffile").setLevel(logging.CRITICAL)
    with explaining(lambda error: _explained(error, path)), tifffile.TiffFile(path) as file:
        page = file.pages.first
        series = [each for each in file.series if {"Y", "X"} <= set(each.axes)]
        series = [each for each in series if each.keyframe.shape == page.shape]
        _check_size(path, sum(math.prod(each.shape) * each.dtype.itemsize for each in series))
        if not all(all(getattr(each, "databytecounts", [1])) for each in file.pages):
            raise ValueError("a strip is missing")
        bands = [band for each in series for band in _bands(each.asarray(), each.axes)]
        # A fourth band is often marked as alpha by mistake. A true one is all or nothing.
        is_alpha = any(kind in (1, 2) for kind in page.extrasamples[-1:])
        is_alpha = is_alpha and bool(((bands[-1] == 0) | (bands[-1] == bands[-1].max())).all())
        hidden = bands.pop() == 0 if is_alpha else None
        if page.photometric == tifffile.PHOTOMETRIC.PALETTE or bands[0].dtype.kind not in "uif":
            return _read_other(path)
        mark = page.tags.valueof(NODATA_TAG)
        nodata = None if mark is None else float(mark)
        tags = [(t.code, int(t.dtype), t.count, t.value) for t in page.tags if t.code in _GEO_TAGS]
    return Scene(bands, _names(path, len(bands)), [nodata] * len(bands), tags, hidden)


def _explained(error: Exception, path: str) -> str:
    if isinstance(error, OSError) and error.filename:
        return unreadable(path, error)
    return f"{path} is cut off, damaged or no TIFF. Replace it with a whole copy."


def _read_other(path: str) -> Scene:
    from imagecodecs import png_decode

    from eigenfaces.datasets.images import opened_image
    from eigenfaces.datasets.pictures import read_picture

    with opened_image(path, path) as image:
        # Pillow would drop the low byte of 16-bit colours.
        is_colour_png = image.format == "PNG" and image.mode in ("RGB", "RGBA")
        values = png_decode(Path(path).read_bytes()) if is_colour_png else read_picture(path).values
    bands = _bands(np.atleast_3d(values), "YXS")
    hidden = bands.pop() == 0 if len(bands) in (2, 4) else None
    return Scene(bands, _names(path, len(bands)), [None] * len(bands), [], hidden)


def _bands(values: NDArray[Any], axes: str) -> list[NDArray[Any]]:
    lines_last = np.moveaxis(values, (axes.index("Y"), axes.index("X")), (-2, -1))
    return [lines_last[place] for place in np.ndindex(lines_last.shape[:-2])]


def _names(path: str, n_bands: int) -> list[str]:
    return [path] if n_bands == 1 else [f"{path}, band {number + 1}" for number in range(n_bands)]


def _check_size(path: str, n_bytes: int) -> None:
    check_limit(f"With {path}, the scene", n_bytes, MAX_SCENE_BYTES, "bytes", "Crop it")


def _check_same_ground(scene: Scene, part: Scene, first: str, path: str) -> None:
    if not scene.bands:
        return
    ours, theirs = ("x".join(map(str, each.bands[0].shape[::-1])) for each in (part, scene))
    if ours != theirs:
        raise DataError(f"{path} is {ours}, and {first} is {theirs}. Leave it out, or resample it.")
    here, there = (
        [number for tag in each.georeference if tag[0] in _PLACE_TAGS for number in tag[3]]
        for each in (part, scene)
    )
    if len(here) == len(there) and not np.allclose(here, there, rtol=1e-7):
        raise DataError(f"{path} covers other ground than {first}. Give the bands of one scene.")
