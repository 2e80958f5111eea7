"""Rebuilt faces as text, CSV and JSON."""

from collections.abc import Sequence

from eigenfaces.model.reconstruction import Reconstruction
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Table


def reconstruction_printout(results: Sequence[Reconstruction]) -> Printout:
    records: list[dict[str, object]] = []
    paragraphs = []
    for result in results:
        steps = list(
            zip(
                result.dims, result.squared_errors.tolist(), result.rms_errors.tolist(), strict=True
            )
        )
        records += [
            {
                "file": result.file,
                "trained_on": result.trained_on,
                "dims": dims,
                "squared_error": squared,
                "rms_error": rms,
            }
            for dims, squared, rms in steps
        ]
        rows = [[str(dims), f"{squared:,.0f}", f"{rms:.2f}"] for dims, squared, rms in steps]
        lines = Table(["dims", "squared error", "RMS, in grey levels"], rows).lines()
        paragraphs.append([face_title(result), *lines])
    return Printout(paragraphs, records, {"results": records})


def face_title(result: Reconstruction) -> str:
    return f"{result.file}, {'a training image' if result.trained_on else 'not trained on'}"
