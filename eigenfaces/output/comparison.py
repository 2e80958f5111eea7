"""A comparison as text, CSV and JSON."""

from collections.abc import Sequence

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.experiments.comparison import Entry
from eigenfaces.output import conditions
from eigenfaces.output.evaluation import rate_cells, rates_by_split, score_record
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Table, facts


def comparison_printout(entries: Sequence[Entry], sets: list[FaceSet]) -> Printout:
    first = entries[0]
    methods = {entry.name: conditions.recogniser_text(entry.evaluation.steps) for entry in entries}
    test = "exact McNemar test" if first.score.interval else "corrected resampled t-test"
    heading = conditions.heading(first.evaluation, sets)
    del heading["Method"]
    caveats: dict[str, str] = {}
    for entry in entries:
        caveats |= conditions.caveats(entry.evaluation)

    rows = [
        {"recogniser": entry.name, "dims": str(entry.score.dims)}
        | rate_cells(entry.score)
        | _verdict(entry, first)
        for entry in entries
    ]
    notes = [
        f"p is that of the {test} against {first.name}; below 0.05, the difference counts as real.",
        "It is not adjusted for the number of recognisers. No dims were picked on the test set.",
    ]
    records = [
        {"recogniser": entry.name, **score_record(entry.score), "p_value": entry.p_value}
        for entry in entries
    ]
    results = [
        record
        | rates_by_split(entry.score)
        | {"settings": conditions.settings_record(entry.evaluation.steps)}
        for record, entry in zip(records, entries, strict=True)
    ]
    document = conditions.document(first.evaluation, sets)
    document |= {"test": test, "baseline": first.name, "results": results}
    return Printout(
        [
            facts(heading | caveats),
            facts(methods),
            Table.of(rows, {"recogniser", ""}).lines(),
            notes,
        ],
        records,
        document,
        caveats=caveats,
    )


def _verdict(entry: Entry, first: Entry) -> dict[str, str]:
    if entry.p_value is None:
        return {"p": "", "": "baseline"}
    real = "better" if entry.score.rate > first.score.rate else "worse"
    return {"p": f"{entry.p_value:.2g}", "": real if entry.p_value < 0.05 else "may be luck"}
