"""Plots of several recognisers."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from eigenfaces.experiments.comparison import Comparison, Entry
from eigenfaces.experiments.evaluation import Score
from eigenfaces.output import plots
from eigenfaces.output.canvas import new_plot


def comparison_plot(entries: Comparison, ax: Axes | None = None) -> Figure:
    """Draw the rates against whatever is swept: the level, the training size or the dims."""
    experiment = entries[0].evaluation.experiment
    if experiment.sweeps_level or experiment.rule.sweeps_size:
        lines: dict[str, list[Score]] = {}
        for entry in entries:
            lines.setdefault(entry.name, []).append(entry.score)
        figure = plots.trend_plot(experiment, lines, ax)
    elif any(len(entry.evaluation.scores) > 1 for entry in entries):
        return _against_dims(entries, ax)
    else:
        figure = _side_by_side(entries, ax)
    if entries.best:
        title = "At the dims that are best on the test set, which is optimistic"
        (ax.set_title if ax else figure.suptitle)(title, size=10)
    return figure


def _side_by_side(entries: Sequence[Entry], ax: Axes | None) -> Figure:
    figure, axes = new_plot(ax, 7, 1.4 + 0.4 * len(entries))
    for row, entry in enumerate(entries):
        score = entry.score
        axes.plot(score.error_bar, [row, row], color=plots.BLUE)
        axes.plot(score.rate if score.interval else score.mean, row, "o", color=plots.BLUE)
    plots.name_ticks(axes.yaxis, [entry.name for entry in entries], size=10, longest=40)
    spread = "its 95% interval" if entries[0].score.interval else "the splits' standard deviation"
    axes.set(xlabel=f"Recognition rate, with {spread}", ylim=(len(entries) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    return figure


def _against_dims(entries: Sequence[Entry], ax: Axes | None) -> Figure:
    figure, axes = new_plot(ax, 8, 4.5)
    marks = []
    for place, entry in enumerate(entries):
        dims, rates = zip(*((s.dims, s.rate) for s in entry.evaluation.scores), strict=True)
        if getattr(entry.evaluation.steps["method"], "keeps_all", False):
            marks.append(axes.axhline(rates[0], linestyle="--", color=f"C{place}"))
        else:
            style, stride = f"{plots.marker_of(place)}-", math.ceil(len(dims) / 12)
            marks += axes.plot(dims, rates, style, ms=4, markevery=stride, color=f"C{place}")
    plots.name_legend(
        ax or figure, marks, [e.name for e in entries], "outside right center", longest=40
    )
    axes.set(xlabel="Dimensions kept", ylabel="Recognition rate")
    plots.rates_up(axes)
    plots.count_along(axes)
    return figure
