"""The pictures of a basis: the mean face, the eigenfaces and the spectrum."""

import math
from functools import partial

import numpy as np

from eigenfaces._linalg.products import weighted_sums
from eigenfaces.arrays import Floats, Pixels
from eigenfaces.files import Writer
from eigenfaces.model.model import Model
from eigenfaces.output.plots import spectrum_plot, write_plot
from eigenfaces.output.sheets import Tile, draw_sheet, wrapped, write_image
from eigenfaces.output.text import energy_share, say

EIGENFACE_FILES = r"eigenface-\d{3,}\.png|contact-sheet\.png|spectrum\.png"


def basis_files(model: Model, count: int, mark: str) -> dict[str, Writer]:
    """Return a writer for each picture, by file name."""
    tiles = basis_tiles(model, count)
    names = ["mean.png", *(f"eigenface-{number:03}.png" for number in model.components)]
    files: dict[str, Writer] = {
        name: partial(write_image, tile.pixels, mark=mark)
        for name, tile in zip(names, tiles, strict=False)
    }
    if not model.fit.method.keeps_all:
        sheet = draw_sheet(wrapped(tiles[1:], math.ceil(math.sqrt(len(tiles) - 1))))
        files["contact-sheet.png"] = partial(write_image, sheet, mark=mark)
        files["spectrum.png"] = partial(write_plot, spectrum_plot(model.spectrum), "png", mark=mark)
    return files


def basis_tiles(model: Model, count: int) -> list[Tile]:
    """Return the mean face, then a picture of each of the first components."""
    model.gallery.check_are_images("A picture of the basis")
    mean = model.gallery.images[model.fitted].mean(axis=0, dtype=float)
    tiles = [Tile(model.gallery.picture(mean), say("mean"))]
    spectrum = model.fit.method.spectrum_
    for index, axis in enumerate(_as_images(model, min(count, model.dims), mean)):
        share = f" ({energy_share(model.eigenvalues[index] / spectrum.total)})" if spectrum else ""
        caption = f"{model.components[index]}{share}"
        tiles.append(Tile(_zero_as_mid_grey(axis).reshape(mean.shape), caption))
    return tiles


def has_image_axes(model: Model) -> bool:
    features, method = model.fit.chain.features, model.fit.method
    has_axes = np.shape(getattr(method, "components_", ()))[1:] == model.gallery.rows.shape[1:]
    return bool(has_axes and getattr(features, "are_images", False))


def _as_images(model: Model, count: int, mean: Floats) -> Floats:
    if model.fit.method.keeps_all:
        return np.empty(0)
    if model.fit.chain.layout.block > 1:  # The part of the mean face that lies along each axis.
        return np.array(
            [np.outer(mean.reshape(len(mean), -1) @ axis, axis) for axis in model.basis[:count]]
        )
    if has_image_axes(model):
        return model.basis[:count]
    # The axis is no image, so show how the pixels vary with it. For eigenfaces that is the axis.
    values = model.projections.reshape(len(model.gallery), model.dims, -1)[:, :count].mean(axis=2)
    weights = values - values.mean(axis=0)
    return weighted_sums(weights, model.gallery.rows, np.zeros(mean.size))


def _zero_as_mid_grey(axis: Floats) -> Pixels:
    grey_levels: Floats = np.rint(128 + 127 * axis / (np.abs(axis).max() or 1))
    return grey_levels.astype(np.uint8)
