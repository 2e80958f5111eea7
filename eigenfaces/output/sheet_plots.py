"""The results that are sheets of faces, as plots."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.model.identification import Identifications
from eigenfaces.model.model import Model
from eigenfaces.model.reconstruction import Reconstruction, Reconstructions
from eigenfaces.output.basis import basis_tiles
from eigenfaces.output.canvas import sheet_plot
from eigenfaces.output.dataset import dataset_sheet
from eigenfaces.output.photos import identification_sheet
from eigenfaces.output.reconstruction import reconstruction_sheet
from eigenfaces.output.sheets import draw_sheet, wrapped

# More would be too small to see in one figure.
_MOST_PEOPLE, _MOST_IMAGES, _MOST_PHOTOS, _MOST_REBUILT = 40, 5, 20, 6


def faces_plot(faces: FaceSet, ax: Axes | None) -> Figure:
    most_each = _MOST_IMAGES * (2 if len(faces.people) <= _MOST_PEOPLE / 2 else 1)
    return sheet_plot(dataset_sheet(faces, _MOST_PEOPLE, most_each), ax)


def eigenfaces_plot(model: Model, ax: Axes | None) -> Figure:
    return sheet_plot(draw_sheet(wrapped(basis_tiles(model, 15), 8)), ax)


def matches_plot(results: Identifications, ax: Axes | None) -> Figure:
    return sheet_plot(identification_sheet(results, _MOST_PHOTOS), ax)


def rebuilt_plot(results: Reconstructions, ax: Axes | None) -> Figure:
    return sheet_plot(reconstruction_sheet(results[:_MOST_REBUILT]), ax)


def one_rebuilt_plot(result: Reconstruction, ax: Axes | None) -> Figure:
    return sheet_plot(reconstruction_sheet([result]), ax)
