"""The grey levels as features, and what all features share."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.parallel import do_each
from eigenfaces._linalg.products import unit_rows
from eigenfaces.arrays import slices
from eigenfaces.errors import UsageError
from eigenfaces.estimator import Layout, Transformer

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Samples

_PIXELS_AT_ONCE = 2**19


class Features(Transformer):
    """Turns (n, height, width) images into n rows. A row depends on its own image alone."""

    is_stateless = True
    are_images = False  # whether a row is an image of the same size
    are_signed = False
    cell = 1  # how many values in a row describe one place in the face

    def __init__(self, *, normalize: bool = False) -> None:
        self.normalize = normalize

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        white = given.white if self.are_images and not self.normalize else 1
        grid = self.grid_of(given.grid)
        return self, Layout(
            self.title, grid, self.are_images, self.cell, white=white, signed=self.are_signed
        )

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.image_shape_ = as_images(X).shape[1:]
        self.n_features_in_ = prod(self.image_shape_)
        return self

    def transform(self, X: ArrayLike) -> Samples:
        images = as_images(X)
        rows = self._rows_of(images)
        return unit_rows(rows) if self.normalize else rows

    def grid_of(self, image_shape: tuple[int, ...]) -> tuple[int, ...]:
        """Return the shape of the maps that a row holds one after another, if it holds maps."""
        return image_shape if self.are_images else ()

    def _rows_of(self, images: NDArray[Any]) -> Samples:
        batches = slices(len(images), min(64, _PIXELS_AT_ONCE // images[0].size))
        parts: list[Any] = do_each(lambda some: self._extract(images[some]), batches, "Features")
        return np.concatenate(parts)

    def _extract(self, images: NDArray[Any]) -> Samples:
        raise NotImplementedError


class Pixels(Features):
    """Each image's grey levels, read line by line.

    Parameters
    ----------
    normalize : bool
        Whether to scale each row to unit length. All our features have this parameter.
    """

    title = "pixels"
    are_images = True

    def _rows_of(self, images: NDArray[Any]) -> Samples:
        rows = images.reshape(len(images), -1)
        return rows if rows.dtype == np.uint8 else np.asarray(rows, np.float64)


class Equalized(Features):
    """The grey levels after histogram equalisation, which makes each about equally common.

    A level g becomes 255 (C(g) - C(darkest)) / (n_pixels - C(darkest)), where C(g) counts the
    pixels that are no brighter than g. It takes 8-bit images.

    References
    ----------
    Gonzalez and Woods, Digital Image Processing, chapter 3.
    """

    title = "equalised pixels"
    are_images = True

    def _extract(self, images: NDArray[Any]) -> Samples:
        rows = images.reshape(len(images), -1).astype(np.uint8)
        if not np.array_equal(rows.reshape(images.shape), images):
            raise UsageError(
                "Equalized takes whole grey levels from 0 to 255. Scale and round them."
            )
        for row in rows:
            darker = np.cumsum(np.bincount(row, minlength=256))
            darker -= darker[row.min()]
            if darker[-1]:
                row[:] = np.rint(darker * (255 / darker[-1]))[row]
        return rows


def as_images(X: ArrayLike) -> NDArray[Any]:
    images = np.asarray(X)
    if images.ndim != 3 or not images.size or images.dtype.kind not in "uif":
        raise UsageError(
            f"Images must be numbers of shape (n_images, height, width), not {images.dtype} of "
            f"shape {images.shape}. Reshape them."
        )
    return images
