"""A model's matrices as CSV files, for checking against one's own code."""

from functools import partial
from pathlib import Path

from eigenfaces.arrays import Floats
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.files import Writer
from eigenfaces.model.model import Model
from eigenfaces.output.formats import write_csv
from eigenfaces.progress import track

MATRIX_FILES = r"(mean|kl_matrix|eigenvalues|(train|test)_projections)\.csv"
# A CSV has no room for a mark, so these are known by their header rows.
MATRIX_SIGNATURE = rb"\A\xef\xbb\xbf(mean|eigenvalue|(image,person,)?component_[\w,]+)\n"


def matrix_files(model: Model, held_out: FaceSet, folder: Path) -> dict[Path, Writer]:
    """Return a writer for each file, such that projections = (image - mean) @ kl_matrix."""
    height = model.projections.shape[1] // model.dims
    lines = [f"_line_{line}" for line in range(1, height + 1)] if height > 1 else [""]
    components = [f"component_{number}" for number in model.components]
    coordinates = [component + line for component in components for line in lines]

    def numbers(header: list[str], matrix: Floats) -> Writer:
        rows = (matrix[row].tolist() for row in track(range(len(matrix)), "Writing numbers"))
        return partial(write_csv, header, rows)

    def projections(faces: FaceSet, matrix: Floats) -> Writer:
        columns = zip(faces.names.tolist(), faces.labels.tolist(), matrix, strict=True)
        rows = ([name, person, *row.tolist()] for name, person, row in columns)
        return partial(write_csv, ["image", "person", *coordinates], rows)

    files = {
        "eigenvalues.csv": numbers(["eigenvalue"], model.spectrum.eigenvalues[:, None]),
        "train_projections.csv": projections(model.gallery, model.projections),
        "test_projections.csv": projections(held_out, model.project(held_out)),
    }
    if model.recogniser.method_.stored[:2] == ("mean", "basis"):
        files["mean.csv"] = numbers(["mean"], model.mean[:, None])
        files["kl_matrix.csv"] = numbers(components, model.basis.T)
    return {folder / name: write for name, write in files.items()}
