"""The grey levels as features, and what all features share."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.parallel import do_each
from eigenfaces._linalg.products import unit_rows
from eigenfaces.arrays import as_grey, as_levels, slices
from eigenfaces.errors import UsageError
from eigenfaces.estimator import Layout, Transformer

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Samples

_PIXELS_AT_ONCE = 2**19


class Features(Transformer):
    """Turns n images into n rows. A row depends on its own image alone."""

    is_stateless = True
    are_images = (
        False  # whether a row is an image of the same size and colours. Others see only grey.
    )
    are_signed = False
    cell = 1  # how many values in a row describe one place in the face

    def __init__(self, *, normalize: bool = False) -> None:
        self.normalize = normalize

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        if not given.is_image:
            raise UsageError(
                f"{given.source.capitalize()} are no images, so they have no {self.title}. "
                "Leave out --features and --preset."
            )
        white = given.white if self.are_images and not self.normalize else 1
        grid = self.grid_of(given.grid if self.are_images else given.grid[:2])
        return self, Layout(
            self.title, grid, self.are_images, self.cell, white=white, signed=self.are_signed
        )

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.image_shape_ = as_images(X).shape[1:]
        self.n_features_in_ = prod(self.image_shape_)
        return self

    def transform(self, X: ArrayLike) -> Samples:
        rows = self._rows_of(as_images(X))
        return unit_rows(rows) if self.normalize else rows

    def grid_of(self, image_shape: tuple[int, ...]) -> tuple[int, ...]:
        """Return the shape of the maps that a row holds one after another, if it holds maps."""
        return image_shape if self.are_images else ()

    def _rows_of(self, images: NDArray[Any]) -> Samples:
        if images.ndim == 2:
            raise UsageError(
                f"Only images have {self.title}. Reshape the rows to (n, height, width)."
            )

        def extract(some: slice) -> Any:
            must_be_grey = images.ndim == 4 and not self.are_images
            return self._extract(as_grey(images[some]) if must_be_grey else images[some])

        batches = slices(len(images), min(64, _PIXELS_AT_ONCE // images[0].size))
        parts = do_each(extract, batches, "Features")
        return np.concatenate(parts)

    def _extract(self, images: NDArray[Any]) -> Samples:
        raise NotImplementedError


class Pixels(Features):
    """Each image's grey levels or colours, read line by line. Feature vectors stay as they are.

    Parameters
    ----------
    normalize : bool
        Whether to scale each row to unit length. All our features have this parameter.
    """

    title = "pixels"
    are_images = True

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        if not given.is_image:
            return self, given
        return self, super().configured(given)[1]._replace(signed=given.signed)

    def _rows_of(self, images: NDArray[Any]) -> Samples:
        rows = images.reshape(len(images), -1)
        return rows if rows.dtype in (np.uint8, np.float32) else np.asarray(rows, np.float64)


class Equalized(Features):
    """The grey levels after histogram equalisation, which makes each about equally common.

    A level g becomes 255 (C(g) - C(darkest)) / (n_pixels - C(darkest)), where C(g) counts the
    pixels that are no brighter than g. The three channels of a colour image count together.

    References
    ----------
    Gonzalez and Woods, Digital Image Processing, chapter 3.
    """

    title = "equalised pixels"
    are_images = True

    def _extract(self, images: NDArray[Any]) -> Samples:
        rows = np.zeros((len(images), images[0].size), np.uint8)
        for row, image in zip(rows, images.reshape(rows.shape), strict=True):
            ranks = image if image.dtype == np.uint8 else np.unique(image, return_inverse=True)[1]
            darker = np.cumsum(np.bincount(ranks))
            darker -= darker[ranks.min()]
            row[:] = (
                np.rint(darker * (255 / darker[-1]))[ranks]
                if darker[-1]
                else as_levels(image, np.uint8)
            )
        return rows


def as_images(X: ArrayLike) -> NDArray[Any]:
    images = np.asarray(X)
    is_shaped = images.ndim > 1 and images.shape[3:] in ((), (3,)) and images.size
    if not is_shaped or images.dtype.kind not in "uif":
        raise UsageError(
            "Images must be numbers of shape (n, height, width), (n, height, width, 3) or "
            f"(n, features), not {images.dtype} of shape {images.shape}. Reshape them."
        )
    return images
