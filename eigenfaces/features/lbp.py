"""Histograms of local binary patterns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.arrays import Floats
from eigenfaces.errors import UsageError
from eigenfaces.estimator import check_number
from eigenfaces.features.pixels import Features

_RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
# A pattern with one bright arc at most is an edge, a corner or a spot. The rest share a bin.
_UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | code % 2 << 7)).bit_count() <= 2]
_N_BINS = len(_UNIFORM) + 1
_BIN_OF = np.full(256, len(_UNIFORM), np.uint8)
_BIN_OF[_UNIFORM] = range(len(_UNIFORM))


class LBP(Features):
    """Histograms of the 59 uniform local binary patterns, in each cell of a grid.

    A pixel's pattern is Σ 2ᵖ [neighbour p ≥ pixel], over eight neighbours. They lie on a square
    ring here, where the paper interpolates on a circle.

    Parameters
    ----------
    grid : int
        Cells along each side.
    radius : int, optional
        Of the ring, in pixels. By default, a fiftieth of the image's side, and at least 1.
    normalize : bool
        As for `Pixels`.

    References
    ----------
    Ahonen, Hadid and Pietikäinen (2006), Face description with local binary patterns, PAMI 28(12).
    """

    title = "LBP histograms"
    cell = _N_BINS

    def __init__(
        self, grid: int = 4, radius: int | None = None, *, normalize: bool = False
    ) -> None:
        self.grid = grid
        self.radius = radius
        self.normalize = normalize

    @property
    def radius_(self) -> int:
        return self._radius_for(*self.image_shape_[:2])

    def _radius_for(self, height: int, width: int) -> int:
        return self.radius or max(1, round(float(height * width) ** 0.5 / 50))

    def _extract(self, images: NDArray[Any]) -> Floats:
        _, height, width = images.shape
        check_number("grid", self.grid, 1, whole=True)
        check_number("radius", self.radius, 1, whole=True, optional=True)
        grid, radius = self.grid, self._radius_for(height, width)
        if max(grid, radius) > (most := max(height, width, 4)):
            raise UsageError(f"The grid and the radius must fit the images. Use {most} or less.")

        padded = np.pad(images, [(0, 0), (radius, radius), (radius, radius)], "edge")
        codes = np.zeros(images.shape, np.uint8)
        for down, across in _RING:
            top, left = radius * (1 + down), radius * (1 + across)
            codes += codes
            codes += (padded[:, top : top + height, left : left + width] >= images).view(np.uint8)

        lines, columns = np.arange(height) * grid // height, np.arange(width) * grid // width
        cells = (lines[:, None] * grid + columns).ravel()
        starts, length = cells * _N_BINS, grid**2 * _N_BINS
        counts = [
            np.bincount(starts + _BIN_OF.take(each.ravel()), minlength=length) for each in codes
        ]
        cell_sizes = np.bincount(cells, minlength=grid**2).clip(min=1).repeat(_N_BINS)
        return np.asarray(np.array(counts) / cell_sizes, np.float32)
