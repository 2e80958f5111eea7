"""Two measures of whether a photo shows a face at all."""

import numpy as np
from PIL import Image

from eigenfaces.arrays import Floats, Pixels

_CELLS, _CELL_SIDE = 12, 4


def residual_ratios(rows: Pixels, squared_lengths: Floats, projections: Floats) -> Floats:
    """Return each image's squared distance from face space, over its own squared contrast.

    `squared_lengths` are |image - mean|². The distance alone would take a blank for a face.
    """
    contrasts = np.array([row.var() * len(row) for row in rows])
    residuals = squared_lengths - np.square(projections).sum(axis=1)
    ratios = np.full(len(rows), np.inf)
    np.divide(residuals, contrasts, out=ratios, where=contrasts > 0)
    return ratios


def outlines(images: Pixels) -> Floats:
    """Return a unit vector for each image that says which way its edges run, cell by cell.

    A smooth scene, like sky over land, lies close to face space but has other outlines.
    """
    side = _CELLS * _CELL_SIDE
    small = [
        Image.fromarray(image).resize((side, side), Image.Resampling.BILINEAR) for image in images
    ]
    down, across = np.gradient(np.array(small, np.float32), axis=(1, 2))
    slopes = across + 1j * down
    strengths = np.abs(slopes) + 1e-6
    # Squaring doubles the angle, so dark on light counts as light on dark. Faint edges count less.
    edges = slopes**2 / strengths / (strengths + strengths.mean(axis=(1, 2), keepdims=True) / 2)
    cells = edges.reshape(-1, _CELLS, _CELL_SIDE, _CELLS, _CELL_SIDE).mean(axis=(2, 4))
    cells -= cells.mean(axis=(1, 2), keepdims=True)
    vectors = np.hstack([cells.real, cells.imag]).reshape(len(images), -1)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
