"""The pictures of a basis: the mean face, the eigenfaces and the spectrum."""

from functools import partial

import numpy as np

from eigenfaces.arrays import Floats, Pixels
from eigenfaces.files import Writer
from eigenfaces.output.plots import spectrum_plot, write_plot
from eigenfaces.output.sheets import contact_sheet, write_png
from eigenfaces.recognition.model import Model

EIGENFACE_FILES = r"eigenface-\d{3,}\.png"


def basis_files(model: Model) -> dict[str, Writer]:
    """Return a writer for each picture, by file name."""
    # Not model.mean, which is zero when the mean was kept in.
    mean_face = np.rint(model.gallery.images.mean(axis=0)).astype(np.uint8)
    files: dict[str, Writer] = {"mean.png": partial(write_png, mean_face)}
    tiles = [(mean_face, "mean")]
    shares = model.eigenvalues / model.transform.eigenvalues.sum()
    for number, axis, share in zip(model.components, model.basis, shares, strict=True):
        eigenface = _zero_as_mid_grey(axis).reshape(mean_face.shape)
        files[f"eigenface-{number:03}.png"] = partial(write_png, eigenface)
        tiles.append((eigenface, f"{number} ({share:.2%})"))
    files["contact-sheet.png"] = partial(write_png, contact_sheet(tiles))
    files["spectrum.png"] = partial(write_plot, spectrum_plot(model.transform.eigenvalues), "png")
    return files


def _zero_as_mid_grey(axis: Floats) -> Pixels:
    greys: Floats = np.rint(128 + 127 * axis / np.abs(axis).max())
    return greys.astype(np.uint8)
