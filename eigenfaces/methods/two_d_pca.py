"""Two-dimensional PCA."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.eigen import fix_signs
from eigenfaces._linalg.products import inner_products, project
from eigenfaces.errors import UsageError
from eigenfaces.estimator import Layout
from eigenfaces.kl import Projection

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats


class TwoDPCA(Projection):
    """Two-dimensional PCA: the KL transform of the images' lines.

    The axes u are the eigenvectors of the mean of (A - M)ᵀ(A - M), over the images A with mean M.
    A component is the column (A - M) u, with a value for each line of the image. `transform`
    gives the components one after another.

    Parameters
    ----------
    n_components, energy, skip, center
        As for `KL`.
    width : int, optional
        Of the images, if they are given as flat rows and not as (n, height, width).

    Attributes
    ----------
    mean_ : (height * width,)
    components_ : (n_components_, width)
    eigenvalues_ : (n_components_,)

    References
    ----------
    Yang, Zhang, Frangi and Yang (2004), Two-dimensional PCA, PAMI 26(1).
    """

    title = "2DPCA"
    is_invertible = True
    default_dims = range(1, 11)
    rotation_invariant = False

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        width: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.width = width

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        if not given.is_image:
            raise UsageError(
                f"2DPCA works on the lines of an image, and {given.source} have none. "
                "Use images, with --features pixels or equalized."
            )
        height, width = given.grid[0], prod(given.grid[1:])  # A line holds its colours too.
        made = Layout(self.title, block=height, signed=True, correlated=True)
        return self._told(width=width), made

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = self._rows(_flat(X), fitting=True)
        n_images, width = len(rows), self.width or getattr(X, "shape", rows.shape)[-1]
        if rows.shape[1] % width:
            raise UsageError(f"Rows of {rows.shape[1]} pixels are not images of width {width}.")
        sums = rows.sum(axis=0, dtype=np.float64) if self.center else np.zeros(rows.shape[1])
        total, columns = sums.reshape(-1, width), rows.reshape(-1, width).T
        # Working with sums and dividing last keeps whole numbers exact until the end.
        scatter = (n_images * inner_products(columns, columns) - total.T @ total) / n_images**2
        self.mean_, self.basis_ = sums / n_images, self._solve(scatter, columns.shape[1]).T.copy()
        fix_signs(self.basis_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows, width = self._rows(_flat(X)), self.basis_.shape[1]
        lines = project(rows.reshape(-1, width), np.zeros(width), self.components_)
        columns = lines.reshape(len(rows), -1, lines.shape[1])
        columns -= self.mean_.reshape(-1, width) @ self.components_.T
        return columns.swapaxes(1, 2).reshape(len(rows), -1)

    def inverse_transform(self, projections: ArrayLike) -> Floats:
        """Return rows of pixels, from as many components as there are columns for."""
        weights, height = np.asarray(projections), len(self.mean_) // self.basis_.shape[1]
        lines = weights.reshape(len(weights), -1, height).swapaxes(1, 2)
        rebuilt = lines @ self.components_[: lines.shape[2]]
        return np.asarray(self.mean_ + rebuilt.reshape(len(weights), -1))


def _flat(X: ArrayLike) -> ArrayLike:
    return X.reshape(len(X), -1) if isinstance(X, np.ndarray) and X.ndim == 3 else X
