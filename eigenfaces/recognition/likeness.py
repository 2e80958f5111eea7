"""Two measures of whether a photo shows a face at all."""

import numpy as np
from PIL import Image

from eigenfaces.arrays import Floats, Pixels

_SIDE = 32
OUTLINE_LENGTH = 2 * (_SIDE // 2) ** 2


def residual_ratios(rows: Pixels, squared_lengths: Floats, projections: Floats) -> Floats:
    """Return each image's squared distance from face space, over its own squared contrast.

    `squared_lengths` are |image - mean|². The distance alone would take a blank for a face.
    """
    pixels = (row.astype(float) for row in rows)
    contrasts = np.array([row @ row - row.sum() ** 2 / len(row) for row in pixels])
    residuals = squared_lengths - np.square(projections).sum(axis=1)
    ratios = np.full(len(rows), np.inf)
    np.divide(residuals, contrasts, out=ratios, where=contrasts > 0.25)
    return ratios


def outlines(images: Pixels) -> Floats:
    """Return a unit vector for each image that says which way its edges run, place by place.

    A smooth scene, like sky over land, lies close to face space but has other outlines.
    """
    size, smoothly = (_SIDE, _SIDE), Image.Resampling.BILINEAR
    small = np.array(
        [Image.fromarray(image).resize(size, smoothly) for image in images], np.float32
    )
    down, across = np.gradient(small, axis=1), np.gradient(small, axis=2)
    strengths = np.sqrt(across**2 + down**2) + 1e-3
    weights = 1 / strengths / (strengths + strengths.mean(axis=(1, 2), keepdims=True) / 2)

    # The cosine and sine of twice the angle, so that dark on light counts as light on dark.
    parts = []
    for edges in (across**2 - down**2) * weights, 2 * across * down * weights:
        rows = edges[:, ::2] + edges[:, 1::2]
        cells = (rows[..., ::2] + rows[..., 1::2]).reshape(len(images), -1)
        parts.append(cells - cells.mean(axis=1, keepdims=True))
    vectors = np.hstack(parts)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
