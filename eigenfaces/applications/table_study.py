"""All that `kl table` finds out about some samples."""

from collections.abc import Sequence
from typing import NamedTuple

from eigenfaces.applications.directions import ClassDirections, Direction, class_directions
from eigenfaces.applications.table import KernelKL, TableKL
from eigenfaces.arrays import Floats
from eigenfaces.datasets.samples import SampleSet


class TableStudy(NamedTuple):
    sets: Sequence[SampleSet]  # the training samples, then each test file's
    transform: TableKL | KernelKL
    dims: int
    points: list[Floats]  # of each set, in the space that the directions lie in
    classes: ClassDirections | None

    def n_right(self, direction: Direction) -> list[int]:
        pairs = zip(self.sets, self.points, strict=True)
        return [int((direction.classify(points) == each.class_of).sum()) for each, points in pairs]


def study_table(
    sets: Sequence[SampleSet], transform: TableKL | KernelKL, dims: int, center: bool
) -> TableStudy:
    """Directions lie among the features or, with a kernel, among its kept components."""
    is_linear = isinstance(transform, TableKL)
    points = [each.values if is_linear else transform.project(each.values, dims) for each in sets]
    classes = (
        class_directions(points[0], sets[0].class_of, center=center) if sets[0].classes else None
    )
    return TableStudy(sets, transform, dims, points, classes)
