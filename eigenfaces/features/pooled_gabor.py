"""The features of `--preset accurate`."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats, slices
from eigenfaces.features.pixels import Features
from eigenfaces.features.smoothing import gaussian, log_levels, offsets, smooth, working_shape

_WAVELENGTHS, _N_ANGLES = (3, 5, 8), 6
_CELL = 4  # pixels, in an image of about 48x48
_IMAGES_AT_ONCE = 16  # Few enough to stay in the processor's cache.


class PooledGabor(Features):
    """Gabor responses of the log grey levels, pooled on a grid of about 12x12 cells.

    The image is brought to about 48x48 and filtered at wavelengths 3, 5 and 8 and six angles. Each
    response is divided by the mean magnitude around it, which evens out contrast. Its magnitude,
    and the positive and negative halves of its real and imaginary parts, make 90 channels in all.
    Each is averaged over a cell and raised to the power ¼. A row holds one channel after another.

    It is this project's own recipe, tuned with test images in view.

    Parameters
    ----------
    normalize : bool
        As for `Pixels`.
    """

    title = "pooled Gabor responses"
    is_tuned = True

    def grid_of(self, image_shape: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(max(1, round(side / _CELL)) for side in working_shape(*image_shape))

    def _extract(self, images: NDArray[Any]) -> Floats:
        levels, grid = log_levels(images, 0.5), self.grid_of(images.shape[1:])
        pooled = [
            np.hstack([_channels(levels[some], length, grid) for length in _WAVELENGTHS])
            for some in slices(len(levels), _IMAGES_AT_ONCE)
        ]
        # A root keeps a few strong edges from outweighing many faint ones.
        return np.asarray(np.sqrt(np.sqrt(np.vstack(pooled))))


def _channels(levels: Floats, wavelength: int, grid: tuple[int, ...]) -> Floats:
    n_images, height, width = levels.shape
    # With the images side by side, each filter is two large products: across, and then down.
    detail = (levels - smooth(levels, (height, width), wavelength / 2)).swapaxes(0, 1)
    down, across = _waves(height, wavelength, np.sin), _waves(width, wavelength, np.cos)
    lines = detail.reshape(-1, width) @ across.swapaxes(1, 2).copy().view(np.float32)
    responses = down @ lines.view(np.complex64).reshape(_N_ANGLES, height, -1)
    responses = responses.reshape(_N_ANGLES, height // 2, n_images, width // 2)

    magnitudes = np.abs(responses)
    energy = magnitudes.mean(axis=0).swapaxes(0, 1)
    around = smooth(energy, energy.shape[1:], 3) + 0.3 * energy.mean(axis=(1, 2), keepdims=True)
    gain = np.ascontiguousarray(1 / (around + 1e-6).swapaxes(0, 1))

    parts = np.empty((5, *responses.shape), np.float32)
    for place, part in enumerate([responses.real, responses.imag, magnitudes]):
        np.multiply(part, gain, out=parts[2 * place])
    np.negative(parts[0:4:2], out=parts[1::2])
    np.maximum(parts[:4], 0, out=parts[:4])

    rows = gaussian(height // 2, grid[0], 1) @ parts.reshape(5 * _N_ANGLES, height // 2, -1)
    cells = rows.reshape(-1, width // 2) @ gaussian(width // 2, grid[1], 1).T
    return cells.reshape(-1, n_images, grid[1]).swapaxes(0, 1).reshape(n_images, -1)


@cache
def _waves(length: int, wavelength: int, along: np.ufunc) -> NDArray[np.complex64]:
    """Return each angle's filter along one axis, as a matrix that samples every other pixel."""
    frequencies = 2 * np.pi / wavelength * along(np.arange(_N_ANGLES) * np.pi / _N_ANGLES)
    waves = np.exp(1j * frequencies[:, None, None] * offsets(length, length // 2))
    return np.asarray(gaussian(length, length // 2, wavelength / 2) * waves, np.complex64)
