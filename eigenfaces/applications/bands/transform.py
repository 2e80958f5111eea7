"""The KL transform across the bands of a scene. Each pixel is a sample, each band a feature.

A scene is worked through a few lines at a time, and is never widened to floats as a whole.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from eigenfaces._linalg.eigen import diagonalise
from eigenfaces.applications.matrices import Spectral
from eigenfaces.arrays import Floats, Mask, slices
from eigenfaces.errors import DataError
from eigenfaces.progress import track
from eigenfaces.spectrum import Spectrum

Band = NDArray[Any]

MAX_BANDS = 1_000
_FILL_VALUE = np.float32(1e30)  # Tags round it, and no measurement comes near it.
_VALUES_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False, repr=False)
class BandKL(Spectral):
    bands: Sequence[Band]
    missing: Mask | None  # the pixels that lack data in some band, if any do
    n_pixels: int  # those that do not
    mean: Floats
    covariance: Floats
    eigenvalues: Floats
    axes: Floats  # a row of loadings for each component

    _plots: ClassVar = {
        **Spectral._plots,
        "components": "applications.bands.output:components_plot",
    }

    @property
    def spectrum(self) -> Spectrum:
        return Spectrum(self.eigenvalues)

    def component(self, place: int, stride: int = 1) -> Floats:
        """Return one component's (height, width) values in float32, NaN where data is missing."""
        return np.vstack(list(self.component_lines(place, stride)))

    def component_lines(self, place: int, stride: int = 1) -> Iterator[Floats]:
        """Yield the same, a few lines at a time."""
        bands = [band[::stride, ::stride] for band in self.bands]
        # Measured from a whole number, 16-bit values are exact in float32, which is twice as fast.
        is_short = all(band.dtype.kind in "ui" and band.itemsize <= 2 for band in bands)
        origin = np.rint(self.mean).astype(np.float32) if is_short else self.mean
        axis, offset = (
            self.axes[place].astype(origin.dtype),
            float(self.axes[place] @ (origin - self.mean)),
        )
        for lines in track(_line_blocks(bands), f"Component {place + 1}"):
            with np.errstate(invalid="ignore", over="ignore"):  # Missing pixels may hold anything.
                flat = axis @ _stacked(bands, lines, origin)
                flat += offset
                values = flat.astype(np.float32, copy=False).reshape(-1, bands[0].shape[1])
            if self.missing is not None:
                values[self.missing[::stride, ::stride][lines]] = np.nan
            yield values


def kl_bands(
    bands: Sequence[Band],
    nodata: float | Sequence[float | None] | None = None,
    hidden: Mask | None = None,
) -> BandKL:
    """Transform (height, width) bands, but no pixel that is `hidden`, `nodata` or NaN."""
    if not 1 < len(bands) <= MAX_BANDS or any(
        b.ndim != 2 or b.shape != bands[0].shape for b in bands
    ):
        raise DataError(
            f"A scene has 2 to {MAX_BANDS:,} bands of one size. Give one file for each."
        )
    marks = nodata if isinstance(nodata, Sequence) else [nodata] * len(bands)
    missing = _missing(bands, marks, hidden)
    n_pixels = bands[0].size - (0 if missing is None else int(np.count_nonzero(missing)))
    if not n_pixels:
        raise DataError("No pixel has data in every band. Check --nodata.")

    # Measured from one of the pixels, the sums stay small, and whole if the bands' values are.
    first = np.unravel_index(0 if missing is None else missing.argmin(), bands[0].shape)
    origin = np.array([band[first] for band in bands], np.float64)
    sums, products = np.zeros(len(bands)), np.zeros((len(bands), len(bands)))
    for lines in track(_line_blocks(bands), "Covariance"):
        block = _stacked(bands, lines, origin)
        if missing is not None:
            np.copyto(block, 0, where=missing[lines].ravel())
        sums += block.sum(axis=1)
        products += block @ block.T
    shift = sums / n_pixels
    covariance = products / n_pixels - np.outer(shift, shift)
    if not 0 < np.trace(covariance) < np.inf:
        raise DataError("The bands are flat, or hold a huge fill value. Name that with --nodata.")
    return BandKL(bands, missing, n_pixels, origin + shift, covariance, *diagonalise(covariance))


def _missing(
    bands: Sequence[Band], marks: Sequence[float | None], hidden: Mask | None
) -> Mask | None:
    missing = np.zeros(bands[0].shape, bool) if hidden is None else hidden.copy()
    for band, mark in zip(bands, marks, strict=True):
        if band.dtype.kind == "f":
            missing |= ~(np.abs(band) < _FILL_VALUE)
        if mark is not None:
            with np.errstate(over="ignore"):
                missing |= band == (band.dtype.type(mark) if band.dtype.kind == "f" else mark)
    return missing if missing.any() else None


def _line_blocks(bands: Sequence[Band]) -> list[slice]:
    height, width = bands[0].shape
    return slices(height, _VALUES_AT_ONCE // (width * len(bands)))


def _stacked(bands: Sequence[Band], lines: slice, origin: Floats) -> Floats:
    """Return those lines' pixels, less the origin, as the columns of a matrix."""
    block = np.empty((len(bands), *bands[0][lines].shape), origin.dtype)
    for band, values, offset in zip(bands, block, origin, strict=True):
        np.subtract(band[lines], offset, out=values, dtype=origin.dtype)
    return block.reshape(len(bands), -1)
