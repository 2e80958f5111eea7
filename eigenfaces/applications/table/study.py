"""All that `kl table` finds out about some samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenfaces.applications.table.directions import ClassDirections, Direction, class_directions
from eigenfaces.applications.table.samples import SampleSet
from eigenfaces.applications.table.transform import (
    KERNEL_DIMS,
    KernelTable,
    TableKL,
    kernel_kl,
    kl_of_matrix,
    kl_table,
)
from eigenfaces.arrays import Floats, Integers
from eigenfaces.dims import Cutoff


class TableStudy(NamedTuple):
    sets: Sequence[SampleSet]  # the training samples, then each test file's
    transform: TableKL | KernelTable
    dims: int
    points: list[Floats]  # of each set, in the space that the directions lie in
    classes: ClassDirections | None

    @property
    def has_samples(self) -> bool:
        """False where only the matrix was given."""
        return isinstance(self.transform, KernelTable) or self.transform.mean is not None

    @property
    def swapped_sets(self) -> list[str]:
        """The test files that would do far better if classes 1 and 2 were the other way round."""
        if not (self.classes and self.sets[0].is_by_file and len(self.sets[0].classes) == 2):
            return []
        best = np.max([self.n_right(each) for each in self.classes.directions], axis=0)
        pairs = zip(self.sets[1:], best[1:], strict=True)
        return [each.source for each, right in pairs if right < len(each.values) / 3]

    def n_right(self, direction: Direction) -> list[int]:
        return [int(counts.sum()) for counts in self.n_right_by_class(direction)]

    def n_right_by_class(self, direction: Direction) -> list[Integers]:
        """For each set, count the samples of each class that the direction gets right."""
        return [
            np.bincount(
                each.class_of[direction.classify(points) == each.class_of],
                minlength=len(each.classes),
            )
            for each, points in zip(self.sets, self.points, strict=True)
        ]


def study_table(
    sets: Sequence[SampleSet],
    *,
    dims: int | None,
    energy: float | None,
    center: bool,
    ddof: int,
    is_matrix: bool,
    kernel: str | None,
    gamma: float | None,
) -> TableStudy:
    """By default, keep all of a plain transform, and the first ten components of a kernel's."""
    values = sets[0].values
    transform: TableKL | KernelTable
    if kernel:
        transform = kernel_kl(
            values,
            kernel,
            gamma=gamma,
            center=center,
            ddof=ddof,
            dims=dims or KERNEL_DIMS,
            energy=energy,
        )
    else:
        transform = (
            kl_of_matrix(values) if is_matrix else kl_table(values, center=center, ddof=ddof)
        )
    available = len(transform.eigenvalues)
    default = min(available, KERNEL_DIMS) if kernel else available
    dims = (
        Cutoff(dims, energy).count_of(transform.spectrum, available) if dims or energy else default
    )

    # Directions lie among the features or, with a kernel, among its kept components.
    is_linear = isinstance(transform, TableKL)
    points = [each.values if is_linear else transform.project(each.values, dims) for each in sets]
    classes = (
        class_directions(points[0], sets[0].class_of, center=center) if sets[0].classes else None
    )
    return TableStudy(sets, transform, dims, points, classes)
