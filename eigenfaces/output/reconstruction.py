"""Rebuilt faces as text, CSV, JSON and a strip."""

from collections.abc import Sequence

from PIL.Image import Image

from eigenfaces.output.formats import Printout
from eigenfaces.output.sheets import Strip, Tile, draw_sheet, wrapped
from eigenfaces.output.text import table
from eigenfaces.recognition.reconstruction import Reconstruction

_TILES_ACROSS = 11


def reconstruction_printout(results: Sequence[Reconstruction], trained: Sequence[bool]) -> Printout:
    records: list[dict[str, object]] = []
    paragraphs = []
    for result, is_trained in zip(results, trained, strict=True):
        steps = list(
            zip(
                result.dims, result.squared_errors.tolist(), result.rms_errors.tolist(), strict=True
            )
        )
        records += [
            {
                "file": result.file,
                "trained_on": is_trained,
                "dims": dims,
                "squared_error": squared,
                "rms_error": rms,
            }
            for dims, squared, rms in steps
        ]
        rows = [[str(dims), f"{squared:,.0f}", f"{rms:.2f}"] for dims, squared, rms in steps]
        lines = table(["dims", "squared error", "RMS, in grey levels"], rows)
        paragraphs.append([_title(result, is_trained), *lines])
    return Printout(paragraphs, records, {"results": records})


def reconstruction_sheet(results: Sequence[Reconstruction], trained: Sequence[bool]) -> Image:
    strips: list[Strip] = []
    for result, is_trained in zip(results, trained, strict=True):
        steps = zip(result.images, result.dims, result.rms_errors, strict=True)
        tiles = [Tile(image, f"{dims} ({rms:.1f})") for image, dims, rms in steps]
        title = f"{_title(result, is_trained)}: dims (RMS error)"
        strips += wrapped([Tile(result.original, "original"), *tiles], _TILES_ACROSS, title)
    return draw_sheet(strips)


def _title(result: Reconstruction, is_trained: bool) -> str:
    return f"{result.file}, {'a training image' if is_trained else 'not trained on'}"
