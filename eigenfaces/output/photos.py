"""Verdicts on photos, as text, CSV and JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from eigenfaces.choices import NO_THRESHOLD
from eigenfaces.model.identification import (
    Errors,
    Identification,
    false_accept_in_use,
    match_distance,
)
from eigenfaces.model.model import Model
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Table, measured


class Threshold(NamedTuple):
    false_accept: float | None  # unless the distance was set by hand
    match_distance: float
    turned_away: float | None

    @classmethod
    def of(cls, model: Model, false_accept: float | None, by_hand: float | None) -> "Threshold":
        distance = match_distance(model, false_accept, by_hand)
        rate = false_accept_in_use(model, false_accept, by_hand)
        return cls(rate, distance, model.thresholds.turned_away(distance))


def threshold_lines(threshold: Threshold) -> list[str]:
    rate, distance, turned_away = threshold
    if distance == NO_THRESHOLD:
        return ["There is no threshold, so every face is matched to the nearest person."]
    how = f"set to accept at most {rate * 100:g}% of strangers' photos" if rate else "set by hand"
    return [
        f"A match is within a distance of {measured(distance)}, {how}.",
        "This model cannot estimate how many known faces it rejects. It may reject most."
        if turned_away is None
        else f"Expect it to reject about {turned_away:.0%} of known people's photos.",
    ]


def with_errors(printout: Printout, errors: Errors, threshold: Threshold) -> Printout:
    """Add what `identify` would make of a test set that may hold strangers."""
    counts = [
        ("false rejects: known faces that are rejected", errors.false_rejects, errors.known),
        ("known faces matched to someone else", errors.misnamed, errors.known),
        ("false accepts: strangers that are accepted", errors.false_accepts, errors.strangers),
    ]
    rows = [[name, f"{n} of {total}", f"{n / total:.1%}"] for name, n, total in counts if total]
    table = Table(["at that threshold", "count", "rate"], rows, {"at that threshold"})
    return printout._replace(
        paragraphs=[*printout.paragraphs, [threshold_lines(threshold)[0], table]],
        document={**printout.document, "at_threshold": errors._asdict()},
    )


def identification_printout(results: Sequence[Identification], threshold: Threshold) -> Printout:
    header = ["file", "verdict", "nearest", "distance"]
    records: list[dict[str, Any]] = []
    entries, rows = [], []
    has_boxes = any(result.box for result in results)
    for result in results:
        record: dict[str, Any] = dict(
            zip(header, (result.file, result.verdict, result.nearest, result.distance), strict=True)
        )
        runners_up = [{"person": c.person, "distance": c.distance} for c in result.candidates[1:]]
        box = {"box": result.box} if has_boxes else {}
        entries.append(
            record | {"nearest_image": result.nearest_image, **box, "runners_up": runners_up}
        )
        for rank, (person, distance, _) in enumerate(result.candidates[1:], 2):
            record |= {f"person_{rank}": person, f"distance_{rank}": distance}
        record["nearest_image"] = result.nearest_image
        record |= {"box": " ".join(map(str, result.box or ()))} if has_boxes else {}
        records.append(record)
        rows.append(
            [measured(cell) if isinstance(cell, float) else str(cell) for cell in record.values()]
        )

    ranks = [f"#{rank}" for rank in range(2, len(results[0].candidates) + 1)]
    header += [heading for rank in ranks for heading in (rank, "distance")]
    header += ["nearest image", *["box: x y width height"] * has_boxes]
    verdicts = Counter(result.verdict for result in results)
    summary = [
        ", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()),
        *threshold_lines(threshold),
    ]
    document = {**threshold._asdict(), "results": entries}
    return Printout(
        [[Table(header, rows, {*header[:3], *ranks, *header[-1 - has_boxes :]})], summary],
        records,
        document,
    )
