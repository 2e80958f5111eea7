"""The pictures of a basis: the mean face, the eigenfaces and the spectrum."""

import math
from functools import partial

import numpy as np

from eigenfaces.arrays import Floats, Pixels
from eigenfaces.files import Writer
from eigenfaces.output.plots import spectrum_plot, write_plot
from eigenfaces.output.sheets import Tile, draw_sheet, wrapped, write_image
from eigenfaces.products import column_blocks
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.plugins import load_features, load_method

EIGENFACE_FILES = r"eigenface-\d{3,}\.png|contact-sheet\.png|spectrum\.png"


def basis_files(model: Model, count: int, mark: str) -> dict[str, Writer]:
    """Return a writer for each picture, by file name."""
    tiles = basis_tiles(model, count)
    names = ["mean.png", *(f"eigenface-{number:03}.png" for number in model.components)]
    files: dict[str, Writer] = {
        name: partial(write_image, tile.pixels, mark=mark)
        for name, tile in zip(names, tiles, strict=False)
    }
    if load_method(model.settings.method).reduces:
        sheet = draw_sheet(wrapped(tiles, math.ceil(math.sqrt(2 * len(tiles)))))
        files["contact-sheet.png"] = partial(write_image, sheet, mark=mark)
        files["spectrum.png"] = partial(write_plot, spectrum_plot(model.spectrum), "png", mark=mark)
    return files


def basis_tiles(model: Model, count: int) -> list[Tile]:
    """Return the mean face, then a picture of each of the first components."""
    trained = model.gallery.images[~model.enrolled]
    mean = (trained if len(trained) else model.gallery.images).mean(axis=0)
    tiles = [Tile(np.rint(mean).astype(np.uint8), "mean")]
    shares = model.eigenvalues / model.spectrum.total
    for number, axis, share in zip(
        model.components, _as_images(model, count, mean), shares, strict=False
    ):
        tiles.append(Tile(_zero_as_mid_grey(axis).reshape(mean.shape), f"{number} ({share:.2%})"))
    return tiles


def _as_images(model: Model, count: int, mean: Floats) -> Floats:
    method = load_method(model.settings.method)
    if not method.reduces:
        return np.empty(0)
    if method.keeps_lines:  # The part of the mean face that lies along each axis.
        return np.array([np.outer(mean @ axis, axis) for axis in model.basis[:count]])
    if "basis" in model.arrays and load_features(model.settings.features).are_images:
        return model.basis[:count]
    # The axis is no image, so show how the pixels vary with it. For eigenfaces that is the axis.
    weights = model.projections[:, :count] - model.projections[:, :count].mean(axis=0)
    rows = model.gallery.rows
    return np.hstack([weights.T @ rows[:, block] for block in column_blocks(rows.shape[1])])


def _zero_as_mid_grey(axis: Floats) -> Pixels:
    greys: Floats = np.rint(128 + 127 * axis / (np.abs(axis).max() or 1))
    return greys.astype(np.uint8)
