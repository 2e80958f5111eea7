"""The pictures of a basis: the mean face, the eigenfaces and the spectrum."""

import math
from functools import partial

import numpy as np

from eigenfaces.arrays import Floats, Pixels
from eigenfaces.files import Writer
from eigenfaces.output.plots import spectrum_plot, write_plot
from eigenfaces.output.sheets import Tile, draw_sheet, wrapped, write_image
from eigenfaces.recognition.model import Model

EIGENFACE_FILES = r"eigenface-\d{3,}\.png"


def basis_files(model: Model, count: int) -> dict[str, Writer]:
    """Return a writer for each picture, by file name."""
    # With the mean kept in, the model's is zero.
    mean = model.mean if model.settings.center else model.gallery.rows.mean(axis=0)
    mean_face = np.rint(mean).astype(np.uint8).reshape(model.gallery.images.shape[1:])
    files: dict[str, Writer] = {"mean.png": partial(write_image, mean_face)}
    tiles = [Tile(mean_face, "mean")]
    shares = model.eigenvalues / model.transform.eigenvalues.sum()
    for number, axis, share in zip(model.components[:count], model.basis, shares, strict=False):
        eigenface = _zero_as_mid_grey(axis).reshape(mean_face.shape)
        files[f"eigenface-{number:03}.png"] = partial(write_image, eigenface)
        tiles.append(Tile(eigenface, f"{number} ({share:.2%})"))
    sheet = draw_sheet(wrapped(tiles, math.ceil(math.sqrt(2 * len(tiles)))))
    files["contact-sheet.png"] = partial(write_image, sheet)
    files["spectrum.png"] = partial(write_plot, spectrum_plot(model.transform.eigenvalues), "png")
    return files


def _zero_as_mid_grey(axis: Floats) -> Pixels:
    greys: Floats = np.rint(128 + 127 * axis / np.abs(axis).max())
    return greys.astype(np.uint8)
