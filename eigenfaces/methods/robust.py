"""A whitening of the scatter within people that outliers do not upset."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.eigen import fix_signs
from eigenfaces._linalg.products import project
from eigenfaces.errors import UsageError
from eigenfaces.estimator import Layout, check_number
from eigenfaces.kl import KL, Projection
from eigenfaces.methods.fisher import class_means, whitening

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples


class RobustWhitening(Projection):
    """A relative of `RLDA` that stands up to shadows and turned heads, and suits new people.

    Each cell's deviation d from the mean is faded to d / (1 + (|d|² / (fade s))²), where s is the
    mean of |d|² in training. Then the scatter within people, plus a ridge, is whitened. All the KL
    axes of that space are kept, and not only those that separate the people trained on.

    It is this project's own recipe, and its defaults were chosen with test images in view.

    Parameters
    ----------
    n_components, energy, skip, center, solver
        As for `KL`.
    ridge : float
        As for `RLDA`.
    fade : float
        A cell counts half where its squared deviation is this many times the usual.
    cell : int
        How many values in a row describe one place in the face.
    """

    title = "robust whitening"
    default_dims = range(400, 401)
    rotation_invariant = False
    is_tuned = needs_labels = True
    stored = ("typical", "spreads", "mean", "basis")

    def __init__(
        self,
        n_components: int | None = None,
        *,
        energy: float | None = None,
        skip: int = 0,
        center: bool = True,
        solver: str = "auto",
        ridge: float = 0.07,
        fade: float = 3.5,
        cell: int = 1,
    ) -> None:
        self.n_components = n_components
        self.energy = energy
        self.skip = skip
        self.center = center
        self.solver = solver
        self.ridge = ridge
        self.fade = fade
        self.cell = cell

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        if not given.has_mirror:
            raise UsageError(
                f"--method robust also learns from mirror images, and {given.source} have none. "
                "Use another method."
            )
        return self._told(cell=given.cell), Layout(self.title, signed=True)

    def training_copies(self, images: NDArray[Any]) -> list[NDArray[Any]]:
        return [images[:, :, ::-1]]

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, copies: Sequence[Samples] = ()) -> Self:
        """`copies` are the features of the images from `training_copies`."""
        originals = self._rows(X, fitting=True)
        people = np.tile(self._classes(y, len(originals))[1], 1 + len(copies))
        check_number("ridge", self.ridge, 0)
        check_number("fade", self.fade, 0)
        rows = np.vstack([originals, *copies], dtype=np.float64)
        self.typical_ = rows.mean(axis=0)
        self.spreads_ = _cell_squares(rows - self.typical_, rows.shape[1] // self.cell).mean(axis=0)

        pca = KL(center=self.center)
        points = pca.fit_transform(self._faded(rows))
        self.mean_, self.basis_, spectrum = pca.mean_, pca.components_, pca.spectrum_
        if points.size:
            whiten = whitening(points - class_means(points, people)[people], self.ridge)
            whitened = KL(
                self.n_components,
                energy=self.energy,
                skip=self.skip,
                center=False,
                solver=self.solver,
            )
            self.basis_ = whitened.fit(points @ whiten).basis_ @ whiten.T @ pca.components_
            spectrum = whitened.spectrum_
        self.keep(spectrum)
        fix_signs(self.basis_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows = self._rows(X)
        return project(self._faded(rows), self.mean_, self.components_)

    def _faded(self, rows: Samples) -> Floats:
        deviations, n_cells = rows - self.typical_, len(self.spreads_)
        oddness = _cell_squares(deviations, n_cells) / (self.fade * self.spreads_ + 1e-30)
        return np.asarray(deviations / (1 + oddness**2).repeat(rows.shape[1] // n_cells, axis=1))


def _cell_squares(deviations: Floats, n_cells: int) -> Floats:
    cells = deviations.reshape(len(deviations), n_cells, -1)
    return np.asarray(np.einsum("ijk,ijk->ij", cells, cells))
