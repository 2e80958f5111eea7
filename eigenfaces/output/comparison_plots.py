"""Plots of several recognisers."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from eigenfaces.experiments.comparison import Comparison, Entry
from eigenfaces.experiments.evaluation import Score
from eigenfaces.output import plots
from eigenfaces.output.canvas import new_plot
from eigenfaces.output.comparison import closer_looks, full_name


def comparison_plot(entries: Comparison, ax: Axes | None = None) -> Figure:
    """Draw the rates against what is swept: the level, the training size, the dims or a list."""
    experiment = entries[0].evaluation.experiment
    keys = list(dict.fromkeys(key for entry in entries for key in entry.picks))
    are_numbers = all(type(value) in (int, float) for e in entries for value in e.picks.values())
    has_sets = entries[0].score.data is not None
    if experiment.sweeps_level or experiment.rule.sweeps_size:
        lines: dict[str, list[Score]] = {}
        for entry in entries:
            lines.setdefault(", ".join(filter(None, [entry.name, entry.score.data])), []).append(
                entry.score
            )
        figure = plots.trend_plot(experiment, lines, ax)
    elif any(len(entry.evaluation.scores) > 1 for entry in entries):
        flat = [full_name(e) for e in entries if e.evaluation.chain.method.keeps_all]
        return plots.dims_plot({full_name(e): e.evaluation.scores for e in entries}, ax, flat)
    elif len(keys) == 1 and are_numbers and not has_sets:
        figure = _against_a_value(entries, keys[0], ax)
    elif len(keys) == 2 and not has_sets:
        figure = _grid(entries, keys[0], keys[1], ax)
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
    plots.name_ticks(axes.yaxis, [*map(full_name, entries)], size=10, longest=40)
    spread = "its 95% interval" if entries[0].score.interval else "the splits' standard deviation"
    axes.set(xlabel=f"Recognition rate, with {spread}", ylim=(len(entries) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    return figure


def _against_a_value(entries: Sequence[Entry], key: str, ax: Axes | None) -> Figure:
    figure, axes = new_plot(ax, 8, 4.5)
    families = list(dict.fromkeys(entry.family for entry in entries))
    values = sorted({entry.picks[key] for entry in entries if key in entry.picks})
    marks = []
    for place, family in enumerate(families):
        its = [entry for entry in entries if entry.family == family]
        if key in its[0].picks:
            points = sorted((entry.picks[key], entry.score.rate) for entry in its)
            marks += axes.plot(
                *zip(*points, strict=True), f"{plots.marker_of(place)}-", color=f"C{place}"
            )
        else:
            marks.append(axes.axhline(its[0].score.rate, linestyle="--", color=f"C{place}"))
    if any(families):
        plots.name_legend(ax or figure, marks, families, "outside right center", longest=40)
    axes.set_xscale("log" if 0 < 50 * values[0] <= values[-1] else "linear")
    axes.set_xticks(values, [f"{value:g}" for value in values])
    axes.set_xlabel(key, parse_math=False)
    axes.set_ylabel("Recognition rate")
    axes.grid(alpha=0.3)
    plots.rates_up(axes)
    return figure


def _grid(entries: Sequence[Entry], down: str, across: str, ax: Axes | None) -> Figure:
    def row_of(entry: Entry) -> str:
        return " ".join(
            filter(
                None, [entry.family, f"{down}={entry.picks[down]}" if down in entry.picks else ""]
            )
        )

    places = [(row_of(entry), str(entry.picks.get(across, "none"))) for entry in entries]
    rows, columns = (list(dict.fromkeys(each)) for each in zip(*places, strict=True))
    rates = np.full((len(rows), len(columns)), np.nan)
    for (row, column), entry in zip(places, entries, strict=True):
        rates[rows.index(row), columns.index(column)] = entry.score.rate
    figure, axes = new_plot(ax, 3 + 0.9 * len(columns), 1.5 + 0.5 * len(rows))
    axes.imshow(rates, "Blues", aspect="auto")
    for y, x in np.argwhere(~np.isnan(rates)):
        colour = "white" if rates[y, x] > (np.nanmin(rates) + np.nanmax(rates)) / 2 else "black"
        axes.text(x, y, f"{rates[y, x]:.1%}", color=colour, ha="center", va="center")
    plots.name_ticks(axes.yaxis, rows, size=10, longest=40)
    plots.name_ticks(axes.xaxis, columns, size=10)
    axes.set_xlabel(across, parse_math=False)
    axes.set_title("Recognition rate")
    return figure


def _all_in_one(view: str, entries: Comparison, ax: Axes | None) -> Figure:
    """Draw each recogniser's own plot on the same axes, and keep only its curve."""
    figure, axes = new_plot(ax, 8, 4.5)
    looks = zip(entries, closer_looks(entries, view), strict=True)
    drawn = [entry for entry, look in looks if not isinstance(look, Exception)]
    for place, entry in enumerate(drawn):
        axes.autoscale(axis="y")
        entry.analysis.figure(view, axes)
        curve, *marks = axes.lines[place:]
        curve.set(color=f"C{place}", linestyle=("-", "--", "-.", ":")[place % 4])
        for mark in filter(None, [*marks, axes.get_legend()]):
            mark.remove()
    plots.name_legend(
        ax or figure,
        list(axes.lines),
        [*map(full_name, drawn)],
        "outside right center",
        longest=40,
    )
    return figure


cmc_plot, roc_plot = partial(_all_in_one, "cmc"), partial(_all_in_one, "roc")
det_plot, reconstruction_plot = partial(_all_in_one, "det"), partial(_all_in_one, "reconstruction")
