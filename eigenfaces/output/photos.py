"""Verdicts on photos, and rebuilt faces, as text, CSV and JSON."""

from collections import Counter
from collections.abc import Sequence

from eigenfaces.model.identification import Identification
from eigenfaces.model.reconstruction import Reconstruction
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Paragraph, Table, measured


def reconstruction_printout(results: Sequence[Reconstruction]) -> Printout:
    records: list[dict[str, object]] = []
    paragraphs: list[Paragraph] = []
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
        table = Table(["dims", "squared error", "RMS, in grey levels"], rows)
        paragraphs.append([face_title(result), table])
    return Printout(paragraphs, records, {"results": records})


def face_title(result: Reconstruction) -> str:
    return f"{result.file}, {'a training image' if result.trained_on else 'not trained on'}"


def identification_printout(
    results: Sequence[Identification], match_distance: float, false_accept: float
) -> Printout:
    header = ["file", "verdict", "nearest", "distance"]
    records, entries, rows = [], [], []
    for result in results:
        record = dict(
            zip(header, (result.file, result.verdict, result.nearest, result.distance), strict=True)
        )
        runners_up = [{"person": c.person, "distance": c.distance} for c in result.candidates[1:]]
        entries.append(record | {"runners_up": runners_up})
        for rank, (person, distance, _) in enumerate(result.candidates[1:], 2):
            record |= {f"person_{rank}": person, f"distance_{rank}": distance}
        records.append(record)
        rows.append(
            [measured(cell) if isinstance(cell, float) else str(cell) for cell in record.values()]
        )

    ranks = [f"#{rank}" for rank in range(2, len(results[0].candidates) + 1)]
    header += [heading for rank in ranks for heading in (rank, "distance")]
    verdicts = Counter(result.verdict for result in results)
    summary = [
        ", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()),
        f"A match is within a distance of {measured(match_distance)}, "
        f"set to let in at most {false_accept * 100:g}% of strangers' photos.",
    ]
    document = {"false_accept": false_accept, "match_distance": match_distance, "results": entries}
    return Printout([[Table(header, rows, {*header[:3], *ranks})], summary], records, document)
