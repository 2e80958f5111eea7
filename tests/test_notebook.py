import os
from pathlib import Path

import pytest

if os.name == "nt":  # Wine 8 lacks bcryptprimitives.dll, which every real Windows has.
    pytest.importorskip("rpds", exc_type=ImportError)

import nbformat
from nbclient import NotebookClient


def run(notebook):
    """Return each code cell's outputs, from a real kernel."""
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    NotebookClient(notebook, timeout=120).execute(env=environment)
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def test_the_lab_runs_in_a_notebook_and_each_plot_shows_once():
    notebook = nbformat.read(Path(__file__).parent.parent / "examples/lab.ipynb", 4)
    n_pictures = {
        "result.plot()": 1,
        "figure = result.plot()": 1,
        "for view in 'cmc', 'roc': analysis.plot(view)": 2,
        "result.plot(ax=plt.subplots()[1])": 1,
        "_, axes = plt.subplots(1, 2); result.plot(axes[0]); model.plot(ax=axes[1]);": 1,
    }
    slow = (
        "import time; from IPython import display; from eigenfaces.progress import track\n"
        "shown = []; display.display = lambda content, **_: shown.append(content)\n"
        "for _ in track(range(4), 'Waiting'): time.sleep(0.2)\n"
        "assert '<progress' in shown[0]['text/html']"
    )
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in (*n_pictures, slow)]
    outputs = run(notebook)
    assert "Both get 177 of 200 right" in str(outputs)
    assert not any(each.get("name") == "stderr" for its in outputs for each in its)
    counts = [sum("image/png" in each.get("data", {}) for each in its) for its in outputs]
    assert counts[-6:-1] == list(n_pictures.values())
