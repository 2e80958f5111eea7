"""Blurring and resampling as products with matrices, which is quickest for many small images."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats

SIDE = 48


def working_shape(height: int, width: int) -> tuple[int, int]:
    """Return about SIDE x SIDE pixels, in the image's own proportions."""
    shrink = (height * width) ** 0.5 / SIDE
    return max(2, round(height / shrink)), max(2, round(width / shrink))


def log_levels(images: NDArray[Any], least_blur: float) -> Floats:
    """Shading multiplies the grey levels, so it only adds a smooth term to their logarithm."""
    _, height, width = images.shape
    blur = max(0.4 * (height * width) ** 0.5 / SIDE, least_blur)
    levels = smooth(images.astype(np.float32), working_shape(height, width), blur)
    # A logarithm needs values from zero up, and the small constant below needs them above 1.
    levels -= levels.min(axis=(1, 2), keepdims=True).clip(max=0)
    levels /= levels.max(axis=(1, 2), keepdims=True).clip(1e-30, 1)
    return np.asarray(np.log(levels / (levels.mean(axis=(1, 2), keepdims=True) + 1e-3) + 0.1))


def smooth(images: Floats, shape: tuple[int, ...], sigma: float) -> Floats:
    """Blur with a Gaussian and sample on an even grid of that shape."""
    height, width = images.shape[-2:]
    across = images.reshape(-1, width) @ gaussian(width, shape[1], sigma).T
    return gaussian(height, shape[0], sigma) @ across.reshape(*images.shape[:-1], -1)


def offsets(length: int, n_samples: int) -> Floats:
    """Return each pixel's offset from each of some evenly spread places."""
    return np.arange(length) - ((np.arange(n_samples)[:, None] + 0.5) * length / n_samples - 0.5)


@cache
def gaussian(length: int, n_samples: int, sigma: float) -> Floats:
    distances = np.abs(offsets(length, n_samples)) / sigma
    # Cut off, because the far tails would be denormal numbers, which multiply slowly.
    weights = np.exp(-(distances**2) / 2) * (distances < 5)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
