"""Three ways to choose one direction for telling classes apart."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from eigenfaces._linalg.eigen import diagonalise, fix_signs
from eigenfaces._linalg.products import scatter_matrix
from eigenfaces.arrays import Floats, Integers, finite_floats
from eigenfaces.errors import DataError
from eigenfaces.methods.fisher import LEAST_RIDGE, class_means, fisher_directions
from eigenfaces.result import Result


@dataclass(frozen=True, eq=False)
class Direction:
    name: str
    vector: Floats  # of unit length
    class_means: Floats  # projected on it, in the sorted order of the classes

    @property
    def cuts(self) -> Floats:
        """The midpoints between neighbouring class means."""
        means = np.sort(self.class_means)
        return (means[:-1] + means[1:]) / 2

    def classify(self, samples: ArrayLike) -> Integers:
        """Return the index of the class whose mean is nearest each sample, along the direction."""
        indices = np.searchsorted(self.cuts, finite_floats(samples) @ self.vector)
        return np.argsort(self.class_means)[indices]


@dataclass(frozen=True, eq=False, repr=False)
class ClassDirections(Result):
    directions: list[Direction]
    within: Floats  # the scatter matrices S_w and S_b, each class weighted by its size
    between: Floats
    separations: Floats  # uᵀ S_b u / λ for each eigenvector u of S_w
    samples: Floats
    class_of: Integers

    _printout = "applications.table.output:directions_printout"
    _plots: ClassVar = {"fisher": "applications.table.plots:fisher_plot"}

    def n_right(self, direction: Direction) -> int:
        return int((direction.classify(self.samples) == self.class_of).sum())

    def _summary(self) -> str:
        counts = ", ".join(f"{each.name} {self.n_right(each)}" for each in self.directions)
        return f"right of {len(self.samples)} training samples: {counts}"


def class_directions(
    samples: ArrayLike, classes: ArrayLike, *, center: bool = True
) -> ClassDirections:
    """Return the first principal axis, the class-mean KL direction and Fisher's."""
    rows = finite_floats(samples)
    of_row = np.unique(np.asarray(classes), return_inverse=True)[1]
    means = class_means(rows, of_row)
    if not 1 < len(means) < len(rows):
        raise DataError(
            f"{len(rows)} samples fall into {len(means)} classes. There must be at least two, and "
            "fewer than samples. Check --label-column."
        )
    deviations = rows - means[of_row]
    within = scatter_matrix(deviations, center=False)
    between = scatter_matrix(means[of_row])

    # Where S_w has equal eigenvalues, a trace of S_b picks the axes among them that separate best.
    size = float(np.trace(within)) or 1
    _, axes = diagonalise(within + between * (1e-9 * size / (np.trace(between) or 1)))
    spreads, distances = (np.einsum("ij,ij->i", axes @ each, axes) for each in (within, between))
    separations = distances / spreads.clip(min=LEAST_RIDGE * size)
    # Where all the classes have one mean, no direction is better than another.
    fisher = np.vstack([fisher_directions(rows, of_row, 0)[1], axes])[:1]
    fisher /= np.linalg.norm(fisher)
    fix_signs(fisher)
    vectors = {
        "principal axis": diagonalise(scatter_matrix(rows, center))[1][0],
        "class-mean KL": axes[separations.argmax()],
        "Fisher": fisher[0],
    }
    directions = [Direction(name, vector, means @ vector) for name, vector in vectors.items()]
    return ClassDirections(directions, within, between, separations, rows, of_row)
