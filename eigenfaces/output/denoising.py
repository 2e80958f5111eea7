"""What denoising did, as numbers and as a picture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.applications.denoising import Denoised, Kind
from eigenfaces.arrays import Floats
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import facts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROWS = {
    "image": "overlapping patches",
    "signal": "sliding windows",
    "traces": "rows across the traces",
}


def denoising_printout(
    kind: Kind, result: Denoised, estimated: bool, gain: float | None
) -> Printout:
    lines = {
        "Input": f"{kind}, {' x '.join(map(str, result.values.shape))} values, in {_ROWS[kind]}",
        "Noise": f"sigma {result.noise:.4g}, {'estimated' if estimated else 'as given'}",
        "Kept": f"{result.dims:.3g} of {result.row_length} components, on average",
    }
    record: dict[str, object] = {
        "kind": kind,
        "noise": result.noise,
        "dims": result.dims,
        "row_length": result.row_length,
    }
    if gain is not None:
        lines["Gain"] = f"{gain:.2f} dB" if gain > -math.inf else "none: the input is the reference"
        record["gain_db"] = gain if math.isfinite(gain) else None
    return Printout([facts(lines)], [record], record)


def denoising_plot(kind: Kind, noisy: Floats, denoised: Floats) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5), layout="constrained")
    grid = figure.subplots(*((3, 1) if kind == "signal" else (1, 3)), sharex=True, sharey=True)
    low, high = float(noisy.min()), float(noisy.max())
    middle = 0 if kind == "signal" else (low + high) / 2
    parts = {"Input": noisy, "Denoised": denoised, "Removed": noisy - denoised + middle}
    for axes, (title, values) in zip(grid, parts.items(), strict=True):
        axes.set_title(title)
        if kind == "signal":
            axes.plot(values.reshape(len(values), -1)[:, 0], lw=0.6)
            continue
        greys = np.atleast_3d((values - low) / (high - low or 1)).clip(0, 1)
        axes.imshow(
            greys if greys.shape[2] == 3 else greys[..., [0, 0, 0]],
            aspect="auto" if kind == "traces" else None,
        )
    if kind != "image":
        grid[-1 if kind == "signal" else 1].set_xlabel("Sample" if kind == "signal" else "Trace")
    return figure
