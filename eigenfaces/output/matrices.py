"""Vectors, matrices and spectra as text and as records."""

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.output.text import Table, energy_share


def number(value: float, scale: float = 0) -> str:
    """Print as zero what is only rounding error beside `scale`."""
    return "0" if abs(value) <= 1e-12 * scale else f"{value:.7g}"


def vector(values: Floats) -> str:
    scale = float(np.abs(values).max())
    return f"({', '.join(number(value, scale) for value in values)})"


def matrix_lines(matrix: Floats, most_rows: int | None = None) -> list[str]:
    scale, shown = float(np.abs(matrix).max()), matrix[:most_rows]
    cells = [[number(value, scale) for value in row] for row in shown]
    lines = [f"  {line}" for line in Table(cells[0], cells[1:]).lines()]
    return lines + [f"  .. and {len(matrix) - len(shown)} more rows"] * (len(shown) < len(matrix))


def spectrum_records(eigenvalues: Floats, axes: Floats | None) -> list[dict[str, object]]:
    """A row for each component; energy and error are those of keeping it and all before it."""
    energies, errors = kl.cumulative_energy(eigenvalues), kl.truncation_errors(eigenvalues)[1:]
    records: list[dict[str, object]] = []
    for place, eigenvalue in enumerate(eigenvalues.tolist()):
        loadings = [] if axes is None else axes[place].tolist()
        records.append(
            {
                "component": place + 1,
                "eigenvalue": eigenvalue,
                "energy": float(energies[place]),
                "truncation_error": float(errors[place]),
                **{f"axis_{n}": x for n, x in enumerate(loadings, 1)},
            }
        )
    return records


def spectrum_lines(
    eigenvalues: Floats, axes: Floats | None, most_rows: int | None = None
) -> list[str]:
    energies, errors = kl.cumulative_energy(eigenvalues), kl.truncation_errors(eigenvalues)[1:]
    rows = [
        {
            "component": str(place + 1),
            "eigenvalue": f"{eigenvalue:.10g}",
            "energy so far": energy_share(energies[place]),
            "truncation error": number(errors[place]),
        }
        | ({} if axes is None else {"axis": vector(np.round(axes[place], 5))})
        for place, eigenvalue in enumerate(eigenvalues)
    ]
    return Table.of(rows, {"axis"}).lines(most_rows)


def spectrum_document(eigenvalues: Floats, axes: Floats | None) -> dict[str, object]:
    return {
        "eigenvalues": eigenvalues.tolist(),
        "axes": [] if axes is None else axes.tolist(),
        "energy": kl.cumulative_energy(eigenvalues).tolist(),
        "truncation_error": kl.truncation_errors(eigenvalues)[1:].tolist(),
    }
