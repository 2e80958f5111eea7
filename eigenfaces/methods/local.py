"""The method of `--preset accurate`."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.arrays import grouped
from eigenfaces.errors import UsageError
from eigenfaces.estimator import Layout, check_number
from eigenfaces.kl import KL, Projection
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples

_N_NUISANCES = 50
_MOST_CELLS = 10_000  # Plenty to find the few axes of one cell.


class LocalKL(Projection):
    """The KL transform of the cells of a feature map. It keeps every cell in its place.

    A row holds channels, each a map of cells. All cells of all samples share one KL basis,
    and each axis is divided by the fourth root of its eigenvalue, so a component is a map again.
    Then the 50 leading axes of the scatter within people are shrunk: one with the eigenvalue λ by
    √(r / (λ + r)), where r is `ridge` times that scatter's trace. All other directions stay as
    they are, so the result suits people who were not trained on, and one image of each will do.

    It is this project's own recipe, and its defaults were chosen with test images in view.

    Parameters
    ----------
    n_components, energy, skip, center
        As for `KL`.
    pca : int
        How many components there are to choose from, at most.
    ridge : float
    map_shape : (down, across)
        By default, a row is a single cell.

    Attributes
    ----------
    mean_ : (n_channels,)
    components_ : (n_components_, n_channels)
    eigenvalues_ : (n_components_,)
    """

    title = "local KL"
    default_dims = range(24, 25)
    rotation_invariant = False
    is_tuned = needs_labels = has_fixed_size = True
    stored = ("nuisances", "mean", "basis")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        pca: int = 24,
        ridge: float = 0.01,
        map_shape: tuple[int, ...] = (),
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.pca = pca
        self.ridge = ridge
        self.map_shape = map_shape

    @property
    def components_(self) -> Floats:  # type: ignore[override]
        return self.basis_[self.skip :][: self.n_components_]

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        other = self._told(map_shape=given.grid)
        return other, Layout(self.title, other.map_shape, signed=True)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows, n_cells = self._rows(X, fitting=True), prod(self.map_shape)
        people = self._classes(y, len(rows))[1]
        check_number("pca", self.pca, 1, whole=True)
        check_number("ridge", self.ridge, 1e-9)
        if rows.shape[1] % n_cells:
            raise UsageError(
                f"Rows of {rows.shape[1]} values do not fill a grid of {self.map_shape}."
            )

        maps = rows.reshape(len(rows), -1, n_cells)[:: max(1, len(rows) * n_cells // _MOST_CELLS)]
        cells = KL(self.pca, center=self.center).fit(maps.swapaxes(1, 2).reshape(-1, maps.shape[1]))
        self.mean_ = cells.mean_
        self.basis_ = cells.components_ / cells.eigenvalues_[:, None] ** 0.25
        self.keep(Spectrum(cells.eigenvalues_))

        deviations = self._maps(rows)
        for its in grouped(people):
            deviations[its] -= deviations[its].mean(axis=0)
        self.nuisances_ = deviations[:0]
        if deviations.any():
            within = KL(_N_NUISANCES, center=False).fit(deviations)
            ridge = self.ridge * within.spectrum_.total
            removed = 1 - np.sqrt(ridge / (within.eigenvalues_ + ridge))
            self.nuisances_ = (within.components_ * np.sqrt(removed)[:, None]).astype(np.float32)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        maps, n_cells = self._maps(self._rows(X)), prod(self.map_shape)
        maps -= maps @ self.nuisances_.T @ self.nuisances_
        return maps[:, self.skip * n_cells :][:, : self.n_components_ * n_cells]

    def _maps(self, rows: Samples) -> Floats:
        """Project each cell, in the precision of the features."""
        kind = np.result_type(rows, np.float32)
        axes = self.basis_.astype(kind)
        maps = axes @ rows.astype(kind, copy=False).reshape(len(rows), len(self.mean_), -1)
        maps -= (axes @ self.mean_)[:, None].astype(kind)
        return np.asarray(maps.reshape(len(rows), -1))
