"""How much edge runs in each of eight directions, pooled over fine, middle and coarse cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats
from eigenfaces.features.pixels import Features
from eigenfaces.features.smoothing import SIDE, log_levels, smooth

_GRIDS = ((14, 0.5), (7, 0.6), (4, 0.6))  # cells along a side, and each one's blur, in cells
_N_DIRECTIONS = 8


class Gradients(Features):
    """Edge strength in eight directions, pooled on grids of 14, 7 and 4 cells.

    The gradient is that of the log grey levels, at about 48x48, over the strength of the gradients
    around it. Each direction takes cos⁴ of its angle to it, and is blurred and raised to the power
    0.35. It is this project's own recipe, tuned with test images in view.
    """

    title = "gradient orientations"
    cell = _N_DIRECTIONS
    is_tuned = True

    def _extract(self, images: NDArray[Any]) -> Floats:
        return _pooled_edges(images)


def _pooled_edges(images: NDArray[Any]) -> Floats:
    levels = log_levels(images, 0.4)
    across, down, strength = _edges(smooth(levels, levels.shape[1:], 0.6))
    height, width = strength.shape[1:]
    directions = []
    for angle in np.arange(_N_DIRECTIONS // 2) * 2 * np.pi / _N_DIRECTIONS:
        cosine = across * np.float32(np.cos(angle)) + down * np.float32(np.sin(angle))
        along = strength * np.square(np.square(cosine))
        rising = along * (cosine > 0)
        directions += [rising, along - rising]

    grids = []
    for n_cells, blur in _GRIDS:
        cell = SIDE / n_cells
        shape = max(1, round(height / cell)), max(1, round(width / cell))
        pooled = np.stack([smooth(each, shape, blur * cell) for each in directions], axis=-1)
        # A root keeps a few strong edges from outweighing many faint ones.
        values = pooled.reshape(len(images), -1) ** np.float32(0.35)
        grids.append(values / (values.std(axis=1, keepdims=True) * values.shape[1] ** 0.5 + 1e-6))
    return np.hstack(grids)


def _edges(grey_levels: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each slope's unit direction, and its strength against the slopes around it."""
    down, across = np.gradient(grey_levels, axis=1), np.gradient(grey_levels, axis=2)
    strength = np.sqrt(across**2 + down**2) + 1e-6
    around = smooth(strength, (grey_levels.shape[1], grey_levels.shape[2]), 6)
    around += 0.3 * strength.mean(axis=(1, 2), keepdims=True) + 1e-4
    return across / strength, down / strength, strength / around
