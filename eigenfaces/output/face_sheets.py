"""The sheets of a data set, of identified photos and of rebuilt faces."""

from collections.abc import Sequence
from pathlib import PurePath

from PIL.Image import Image

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.model.identification import Identification
from eigenfaces.model.reconstruction import Reconstruction
from eigenfaces.output.reconstruction import rebuilt_strips
from eigenfaces.output.sheets import Strip, Tile, draw_sheet

MOST_STRIPS = 300
_TILES_ACROSS = 11


def dataset_sheet(faces: FaceSet) -> Image:
    """Draw a strip of each person's first images."""
    strips = []
    for person in faces.people[:MOST_STRIPS]:
        images = faces.images[faces.labels == person]
        more = f" (first {_TILES_ACROSS} of {len(images)})" if len(images) > _TILES_ACROSS else ""
        strips.append(Strip([Tile(image) for image in images[:_TILES_ACROSS]], person + more))
    longest = max(len(strip.tiles) for strip in strips)
    return draw_sheet(strips, 56, across=max(1, round((1.5 * len(strips) / longest) ** 0.5)))


def identification_sheet(
    results: Sequence[Identification], photos: FaceSet, gallery: FaceSet
) -> Image:
    """Draw each photo beside the nearest image of each candidate."""
    strips = []
    for result, photo in zip(results[:MOST_STRIPS], photos.images, strict=False):
        candidates = result.candidates[: _TILES_ACROSS - 1]
        matches = [Tile(gallery.images[each.image], each.person) for each in candidates]
        name = "/".join(PurePath(result.file).parts[-2:])
        strips.append(Strip([Tile(photo, result.verdict), *matches], name))
    return draw_sheet(
        strips, 160, across=max(1, round((1.5 * len(strips) / len(strips[0].tiles)) ** 0.5))
    )


def reconstruction_sheet(results: Sequence[Reconstruction]) -> Image:
    return draw_sheet(rebuilt_strips(results[:MOST_STRIPS], _TILES_ACROSS))
