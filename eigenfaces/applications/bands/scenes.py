"""The bands of a scene: a file for each, or one file that holds them all."""

import filecmp
import math
import os
import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Mask
from eigenfaces.datasets.limits import MAX_SCENE_BYTES, check_limit
from eigenfaces.datasets.names import IMAGE_SUFFIXES, suffix_of
from eigenfaces.errors import DataError, first_few
from eigenfaces.progress import track

if TYPE_CHECKING:
    from eigenfaces.datasets.rasters import Raster

Band = NDArray[Any]

_PHOTO_SUFFIXES = set(IMAGE_SUFFIXES) - {".tif", ".tiff", ".jp2", ".png"}
_AS_STORED = 1.0, 0.0


class Scene(NamedTuple):
    bands: list[Band]
    names: list[str]
    nodata: list[float | None]  # each band's
    georeference: dict[str, Any]  # as rasterio's keywords
    hidden: Mask | None = None  # the pixels that are masked, transparent or in a border of zeros
    n_border: int = 0  # how many are in that border
    units: tuple[tuple[float, float], ...] = ()  # each band's scale and offset, not yet applied


def load_scene(paths: Sequence[str], nodata: float | None = None) -> Scene:
    """Read the files' bands, in the order given.

    A `nodata` value takes the place of the files' own tags, and of the rule for a border of zeros.
    """
    paths = list(map(os.fspath, paths))
    scene = Scene([], [], [], {})
    for index, path in enumerate(track(paths, "Reading bands")):
        if Path(path).is_dir():
            raise DataError(f"{path} is a folder. Name its bands, such as {Path(path, '*.TIF')}.")
        part = _read(path, sum(band.nbytes for band in scene.bands))
        for earlier in paths[:index]:
            if filecmp.cmp(earlier, path, shallow=False):
                raise DataError(f"{path} is the same file as {earlier}. Give each band once.")
        _check_same_ground(scene, part, paths[0], path)
        scene = Scene(
            scene.bands + part.bands,
            scene.names + part.names,
            scene.nodata + part.nodata,
            scene.georeference or part.georeference,
            _either(scene.hidden, part.hidden),
            units=scene.units + (part.units or (_AS_STORED,) * len(part.bands)),
        )
    if len(scene.bands) < 2:
        raise DataError(f"{', '.join(paths)} has one band. Give a file for each of the others too.")
    if nodata is not None:
        scene = scene._replace(nodata=[nodata] * len(scene.bands))
    elif 0 not in scene.nodata and (border := zero_border(scene.bands)) is not None:
        scene = scene._replace(hidden=_either(border, scene.hidden), n_border=int(border.sum()))

    for at, (scale, offset) in enumerate(scene.units):
        if (scale, offset) != _AS_STORED:
            stored, mark = scene.bands[at], scene.nodata[at]
            scene.bands[at] = values = np.multiply(stored, scale, dtype=np.float64)
            values += offset
            if mark is not None:
                values[stored == mark] = scene.nodata[at] = np.nan
            scene.names[at] += f", times {scale:g}" + (f", plus {offset:g}" if offset else "")
    return scene._replace(units=())


def read_bands(raster: "Raster") -> tuple[list[Band], Mask | None]:
    """Return one page's bands, and the pixels that its masks hide."""
    from rasterio.enums import ColorInterp, MaskFlags

    bands, hidden = list(raster.read()), None
    for number, flags in enumerate(raster.mask_flag_enums, 1):
        # The other kinds of mask follow from the values, and a shared one is read once.
        if not flags or (number == 1 and list(flags) == [MaskFlags.per_dataset]):
            hidden = _either(hidden, raster.read_masks(number) == 0)
    if raster.colorinterp[-1] == ColorInterp.alpha:
        # A TIFF's fourth band is often marked as alpha by mistake. A true one is all or nothing.
        alpha = bands[-1]
        if raster.driver == "PNG" or ((alpha == 0) | (alpha == alpha.max())).all():
            hidden = _either(hidden, bands.pop() == 0)
    return bands, hidden


def _read(path: str, n_bytes_held: int) -> Scene:
    if suffix_of(path) == ".mat":
        return _read_cube(path)
    if suffix_of(path) in _PHOTO_SUFFIXES:
        return _read_photo(path)

    from rasterio.enums import ColorInterp

    from eigenfaces.datasets.rasters import georeference_of, opened_raster, pages_of

    bands: list[Band] = []
    nodata, units, hidden = [], [], None
    with opened_raster(path) as raster:
        is_inverted = "MINISWHITE" in raster.tags(ns="IMAGE_STRUCTURE")
        if raster.colorinterp[0] == ColorInterp.palette and not is_inverted:
            return _read_photo(path)._replace(georeference=georeference_of(raster))
        for page in pages_of(raster):
            if any(name.startswith("complex") for name in page.dtypes):
                raise DataError(f"{path} holds complex numbers. Save their amplitudes instead.")
            n_bytes = page.width * page.height * sum(np.dtype(t).itemsize for t in page.dtypes)
            is_scaled = {*zip(page.scales, page.offsets, strict=True)} != {_AS_STORED}
            n_bytes_held += 8 * page.width * page.height * page.count if is_scaled else n_bytes
            check_limit(
                f"With {path}, the scene", n_bytes_held, MAX_SCENE_BYTES, "bytes", "Crop it"
            )
            # GDAL would fill the rest of a short ENVI file with zeros.
            if page.driver == "ENVI" and os.path.getsize(path) < n_bytes + int(
                page.tags(ns="ENVI").get("header_offset", 0)
            ):
                raise EOFError
            its_bands, its_hidden = read_bands(page)
            bands += its_bands
            nodata += page.nodatavals[: len(its_bands)]
            units += [*zip(page.scales, page.offsets, strict=True)][: len(its_bands)]
            hidden = _either(hidden, its_hidden)
        # ENVI's bad band list has a 0 for each band that is not to be used.
        flags = re.findall(r"[^{},\s]+", raster.tags(ns="ENVI").get("bbl", ""))
        is_good = [float(flag) != 0 for flag in flags] + [True] * len(bands)
        names = _names(path, len(bands))
        return Scene(
            [*compress(bands, is_good)],
            [*compress(names, is_good)],
            [*compress(nodata, is_good)],
            georeference_of(raster),
            hidden,
            units=tuple(compress(units, is_good)),
        )


def _read_photo(path: str) -> Scene:
    from eigenfaces.datasets.images import read_picture

    bands = list(np.moveaxis(np.atleast_3d(read_picture(path)), 2, 0))
    hidden = bands.pop() == 0 if len(bands) in (2, 4) else None
    return Scene(bands, _names(path, len(bands)), [None] * len(bands), {}, hidden)


def _read_cube(path: str) -> Scene:
    from eigenfaces.datasets.array_files import read_variables

    variables = read_variables(Path(path))
    cubes = [array for array in variables.values() if array.ndim == 3 and array.dtype.kind in "uif"]
    if len(cubes) != 1:
        raise DataError(
            f"{path} must hold one array of height x width x bands, but has "
            f"{first_few(list(variables), 6) or 'none'}. Save the scene by itself."
        )
    bands = list(np.moveaxis(cubes[0], 2, 0))
    return Scene(bands, _names(path, len(bands)), [None] * len(bands), {})


def zero_border(bands: list[Band]) -> Mask | None:
    """Return the pixels that are zero in every band, in an unbroken run from an edge."""
    if np.any([band[[0, 0, -1, -1], [0, -1, 0, -1]] for band in bands], axis=0).all():
        return None  # A border takes in at least one corner.
    zeros = bands[0] == 0
    for band in bands[1:]:
        zeros &= band == 0
    border: Mask = np.zeros_like(zeros)
    for turned, of_border in (zeros, border), (zeros.T, border.T):
        for step in 1, -1:
            run = np.ones(turned.shape[1], bool)
            for line, found in zip(turned[::step], of_border[::step], strict=True):
                run &= line
                if not run.any():
                    break
                found |= run
    return border


def _either(one: Mask | None, other: Mask | None) -> Mask | None:
    return other if one is None else one if other is None else one | other


def _names(path: str, n_bands: int) -> list[str]:
    return [path] if n_bands == 1 else [f"{path}, band {number + 1}" for number in range(n_bands)]


def _check_same_ground(scene: Scene, part: Scene, first: str, path: str) -> None:
    if not (scene.bands and part.bands):
        return
    ours, theirs = ("x".join(map(str, each.bands[0].shape[::-1])) for each in (part, scene))
    if ours != theirs:
        raise DataError(f"{path} is {ours}, and {first} is {theirs}. Leave it out, or resample it.")
    here, there = (each.georeference.get("transform") for each in (part, scene))
    is_moved = here and there and not here.almost_equals(there, math.hypot(here.a, here.b) / 100)
    # Formats spell one coordinate system differently, so its number decides if it has one.
    systems = [crs for each in (part, scene) if (crs := each.georeference.get("crs"))]
    is_elsewhere = systems[1:] and systems[0] != systems[1]
    if is_moved or (is_elsewhere and (systems[0].to_epsg() or -1) != systems[1].to_epsg()):
        raise DataError(
            f"{path} does not cover the same area as {first}. Give the bands of one scene."
        )
