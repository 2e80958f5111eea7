"""Plots, drawn without pyplot so that no window or global state is involved."""

from typing import BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.experiments.evaluation import Evaluation

_BLUE, _ORANGE = "#1f5fa8", "#c8551b"


def rate_plot(evaluation: Evaluation) -> Figure:
    scores, best = evaluation.scores, evaluation.best
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([s.dims for s in scores], [s.rate for s in scores], ".-", color=_BLUE)
    if len(scores) > 1:
        label = f"best, picked on the test set: {best.rate:.1%} at {best.dims} dims"
        axes.plot(best.dims, best.rate, "o", color=_ORANGE, label=label)
        axes.legend(loc="best")
    axes.set_title(f"{evaluation.n_train} training images, {best.total} test images")
    axes.set(xlabel="Dimensions kept", ylabel="Recognition rate")
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, -0.005), min(high, 1.005))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _count_along(axes)
    return figure


def spectrum_plot(eigenvalues: Floats) -> Figure:
    components = np.arange(1, len(eigenvalues) + 1)
    energy = kl.cumulative_energy(eigenvalues)
    style = ".-" if len(eigenvalues) <= 50 else "-"
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)

    left.semilogy(components, eigenvalues, style, color=_BLUE)
    left.set(title="Eigenvalue spectrum", xlabel="Component", ylabel="Eigenvalue")

    right.plot(components, energy, style, color=_BLUE)
    shares = [0.8, 0.9, 0.95, 0.99]
    needed = kl.dims_for_energy(eigenvalues, shares)
    for share, dims, marker in zip(shares, needed, "osD^", strict=True):
        right.plot(dims, energy[dims - 1], marker, color=_ORANGE, label=f"{share:.0%} needs {dims}")
    right.legend(loc="lower right")
    right.set(title="Cumulative energy", xlabel="Dimensions kept", ylim=(0, 1.03))
    right.yaxis.set_major_formatter(PercentFormatter(1))

    _count_along(left)
    _count_along(right)
    return figure


def write_plot(figure: Figure, picture_format: str, file: BinaryIO) -> None:
    # With no date and no random ids in it, the same result gives the same file.
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(picture_format)
    with matplotlib.rc_context({"svg.hashsalt": "eigenfaces"}):
        figure.savefig(file, format=picture_format, dpi=150, metadata=undated)


def _count_along(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
