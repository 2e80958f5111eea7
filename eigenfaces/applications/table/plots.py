"""A table's points, with its axes or with its three directions."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenfaces._linalg.eigen import diagonalise
from eigenfaces._linalg.products import project, scatter_matrix
from eigenfaces.applications.table.directions import ClassDirections, Direction
from eigenfaces.applications.table.study import TableStudy
from eigenfaces.applications.table.transform import TableKL
from eigenfaces.arrays import Floats
from eigenfaces.output.canvas import new_plot
from eigenfaces.output.plots import (
    MOST_MARKED,
    ORANGE,
    label,
    marker_of,
    name_legend,
)

_MOST_POINTS = 5000


def table_plot(study: TableStudy) -> Figure:
    transform = study.transform
    if not study.has_samples:
        return transform.plot()
    if not study.classes:
        figure, axes = new_plot(None, 6, 5.5)
        plane, origin = _scatter(axes, study)
        if isinstance(transform, TableKL):
            pairs = zip(transform.axes[:2], transform.eigenvalues, (ORANGE, "black"), strict=False)
            for number, (axis, eigenvalue, colour) in enumerate(pairs, 1):
                start = (transform.origin - origin) @ plane.T
                end = start + plane @ axis * eigenvalue**0.5
                name = (
                    f"KL axis u{number}, drawn with the length √λ{number} = {eigenvalue**0.5:.4g}"
                )
                axes.plot(*np.transpose([start, end]), color=colour, lw=2, label=name)
                axes.annotate(f" u{number}", tuple(end), color=colour)
            axes.lines[0].set_label("samples")
            figure.legend(loc="outside upper center")
        return figure

    figure = Figure(figsize=(12, 7), layout="constrained")
    grid = figure.subplots(2, 3, height_ratios=[2, 1])
    for direction, above, below in zip(study.classes.directions, *grid, strict=True):
        plane, origin = _scatter(above, study, direction)
        _draw_direction(above, direction, plane, origin, study.points[0].mean(axis=0))
        _histograms(below, direction, study.classes)
        total = len(study.points[0])
        above.set_title(
            f"{direction.name}: {study.n_right(direction)[0]} of {total} right in training"
        )
    classes, lines = study.sets[0].classes, list(grid[0, 0].lines)
    marks = [*lines[: len(classes)][:MOST_MARKED], *lines[len(classes) :][:2]]
    names = [*map(label, classes[:MOST_MARKED]), "the direction u", "the boundary between classes"]
    name_legend(figure, marks, names, "outside upper center", 6, longest=40)
    return figure


def _scatter(
    axes: Axes, study: TableStudy, direction: Direction | None = None
) -> tuple[Floats, Floats]:
    """Draw the training points, and return the plane and the origin that they are seen in."""
    training, points = study.sets[0], study.points[0]
    n_features, names = points.shape[1], ["Component 1", "Component 2"]
    plane: Floats = np.eye(2, n_features)
    origin: Floats = np.zeros(n_features)
    if direction and n_features > 2:
        across = points - np.outer(points @ direction.vector, direction.vector)
        plane = np.array([direction.vector, diagonalise(scatter_matrix(across))[1][0]])
        names = ["Along the direction", "The widest axis across it"]
    elif isinstance(study.transform, TableKL) and n_features > 2:
        plane, origin = study.transform.axes[:2], study.transform.origin
    elif isinstance(study.transform, TableKL):
        names = [*(label(name, 60) for name in training.features), ""]
    stride = math.ceil(len(points) / _MOST_POINTS)
    seen, class_of = (
        project(points[::stride], origin, plane),
        training.class_of[::stride],
    )
    for index in range(max(1, len(training.classes))):
        axes.plot(*seen[class_of == index].T, marker_of(index), color=f"C{index}", ms=4, alpha=0.7)
    axes.set_xlabel(names[0], parse_math=False)
    axes.set_ylabel(names[1], parse_math=False)
    axes.set_aspect("equal", "datalim")  # Otherwise right angles would not look it.
    return plane, origin


def _draw_direction(
    axes: Axes, direction: Direction, plane: Floats, origin: Floats, mean: Floats
) -> None:
    along, middle = plane @ direction.vector, plane @ (mean - origin)
    reach = float(np.ptp(axes.dataLim.get_points(), axis=0).max()) / 2
    axes.plot(*np.transpose([middle - reach * along, middle + reach * along]), color="black")
    for cut in direction.cuts:
        on_it = middle + (cut - mean @ direction.vector) * along
        across = reach * np.array([-along[1], along[0]])
        axes.plot(*np.transpose([on_it - across, on_it + across]), "--", color="black")


def fisher_plot(result: ClassDirections, ax: Axes | None) -> Figure:
    figure, axes = new_plot(ax)
    _histograms(axes, result.directions[-1], result)
    axes.set_title("The classes along Fisher's direction u")
    return figure


def _histograms(axes: Axes, direction: Direction, result: ClassDirections) -> None:
    values = result.samples @ direction.vector
    edges = np.histogram_bin_edges(values, 24).tolist()
    for index in range(len(direction.class_means)):
        axes.hist(values[result.class_of == index], edges, color=f"C{index}", alpha=0.6)
    for cut in direction.cuts:
        axes.axvline(cut, color="black", linestyle="--")
    axes.set(xlabel="Projection on u", ylabel="Samples")
