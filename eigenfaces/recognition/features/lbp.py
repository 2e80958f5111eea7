"""Histograms of local binary patterns: which of a pixel's eight neighbours are as bright as it."""

import numpy as np

from eigenfaces.arrays import Floats, Pixels
from eigenfaces.recognition.fitting import Features

_GRID = 4
_RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
# A pattern with one bright arc at most is an edge, a corner or a spot. The rest share a bin.
_UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | code % 2 << 7)).bit_count() <= 2]
_N_BINS = len(_UNIFORM) + 1
_BIN_OF = np.full(256, len(_UNIFORM), np.uint8)
_BIN_OF[_UNIFORM] = range(len(_UNIFORM))


def describe(images: Pixels) -> Floats:
    _, height, width = images.shape
    radius = max(1, round((height * width) ** 0.5 / 50))
    padded = np.pad(images, [(0, 0), (radius, radius), (radius, radius)], "edge")
    codes = np.zeros(images.shape, np.uint8)
    for down, across in _RING:
        top, left = radius * (1 + down), radius * (1 + across)
        codes += codes
        codes += (padded[:, top : top + height, left : left + width] >= images).view(np.uint8)

    lines, columns = np.arange(height) * _GRID // height, np.arange(width) * _GRID // width
    cells = (lines[:, None] * _GRID + columns).ravel()
    starts, length = cells * _N_BINS, _GRID**2 * _N_BINS
    counts = [np.bincount(starts + _BIN_OF.take(each.ravel()), minlength=length) for each in codes]
    cell_sizes = np.bincount(cells, minlength=_GRID**2).clip(min=1).repeat(_N_BINS)
    return np.asarray(np.array(counts) / cell_sizes, np.float32)


FEATURES = Features("LBP histograms", describe, cell=_N_BINS)
