"""A comparison as text, CSV and JSON."""

from collections.abc import Sequence

from eigenfaces.errors import first_few
from eigenfaces.experiments.comparison import Comparison, Entry
from eigenfaces.experiments.evaluation import Score
from eigenfaces.experiments.statistics import LEAST_P
from eigenfaces.output import conditions
from eigenfaces.output.evaluation import rate_cells, rates_by_split, score_record
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Paragraph, Table, facts


def comparison_printout(entries: Comparison) -> Printout:
    first, best, curves = entries[0], entries.best, entries.curves
    methods = {entry.name: conditions.recogniser_text(entry.evaluation.steps) for entry in entries}
    test = "exact McNemar test" if first.score.interval else "corrected resampled t-test"
    heading = conditions.heading(first.evaluation)
    del heading["Method"]
    caveats: dict[str, str] = {}
    for entry in entries:
        caveats |= conditions.caveats(entry.evaluation)
    if others := list(dict.fromkeys(entry.name for entry in entries if entry.ignores_energy)):
        caveats["Energy"] = (
            f"{first_few(others, 8)} kept the default dims, as --energy means something only "
            "where eigenvalues are variances"
        )
    if best:
        caveats["Best"] = "each one's dims were picked on the test set, so the rates are optimistic"
        if at_edge := [e.name for e in entries if e.evaluation.is_at_edge(e.score)]:
            caveats["Edge"] = (
                f"the best of {first_few(list(dict.fromkeys(at_edge)), 8)} lies at the edge of "
                "the sweep, so a wider one, if the method allows it, may do better"
            )

    picked = "" if best else " No dims were picked on the test set."
    if not best and any(len(entry.evaluation.scores) > 1 for entry in entries):
        picked += " Each keeps the largest of --dims; --curves prints them all."
    corner = "recogniser (best dims, optimistic)" if best else "recogniser"
    records = [
        {"recogniser": entry.name, **score_record(entry.score), "p_value": entry.p_value}
        for entry in entries
    ]
    results = [record | _details(entry) for record, entry in zip(records, entries, strict=True)]
    spread = "" if first.score.interval else " ± the splits' standard deviation"
    if curves:
        table, notes = _curves(entries), [f"A cell is the rate in %{spread}."]
        records = [
            {"recogniser": entry.name, **score_record(score)}
            for entry in entries
            for score in entry.evaluation.scores
        ]
    elif len(methods) < len(entries):
        table = _grid(entries, corner)
        notes = [
            f"A cell is the rate in %{spread}, with the dims in brackets.{picked}",
            f"--format csv or json adds each one's p-value against {first.name}.",
        ]
    else:
        rows = [
            {corner: entry.name, "dims": str(entry.score.dims)}
            | rate_cells(entry.score)
            | _verdict(entry, first)
            for entry in entries
        ]
        table = Table.of(rows, {corner, ""})
        notes = [
            f"p is that of the {test} against {first.name}; "
            "a difference is significant if p is below 0.05.",
            f"It is not adjusted for the number of recognisers.{picked}",
        ]
    document = conditions.document(first.evaluation)
    document |= {"test": test, "baseline": first.name, "best_on_test_set": best, "results": results}
    paragraphs: list[Paragraph] = [facts(heading | caveats), facts(methods), [table], notes]
    return Printout(paragraphs, records, document, caveats=caveats)


def _details(entry: Entry) -> dict[str, object]:
    """What only JSON has room for."""
    curve = [
        {"dims": score.dims, "correct": score.correct, "total": score.total, "rate": score.rate}
        for score in entry.evaluation.scores
    ]
    settings = conditions.settings_record(entry.evaluation.steps)
    more = {"train_size": entry.train_size, "curve": curve, "settings": settings}
    return rates_by_split(entry.score) | more


def _grid(entries: Sequence[Entry], corner: str) -> Table:
    """Recognisers down, and training sizes or levels across."""
    rows: dict[str, dict[str, str]] = {}
    for entry in entries:
        column = conditions.case_text(entry.evaluation.experiment, entry.score)
        row = rows.setdefault(entry.name, {corner: entry.name})
        row[column] = f"{_percent(entry.score)} ({entry.score.dims})"
    return Table.of(list(rows.values()), {corner})


def _curves(entries: Sequence[Entry]) -> Table:
    """Dims down, and recognisers across."""
    columns = [{s.dims: _percent(s) for s in entry.evaluation.scores} for entry in entries]
    cases = [conditions.case_text(entry.evaluation.experiment, entry.score) for entry in entries]
    names = [", ".join(filter(None, [e.name, c])) for e, c in zip(entries, cases, strict=True)]
    every_dims = sorted(set().union(*columns))
    rows = [[str(dims), *(its.get(dims, "") for its in columns)] for dims in every_dims]
    return Table(["dims", *names], rows)


def _percent(score: Score) -> str:
    if score.interval or score.std is None:
        return f"{100 * score.rate:.1f}"
    return f"{100 * score.mean:.1f} ± {100 * score.std:.1f}"


def _verdict(entry: Entry, first: Entry) -> dict[str, str]:
    if entry.p_value is None:
        return {"p": "", "": "baseline"}
    real = "better" if entry.score.rate > first.score.rate else "worse"
    p_value = f"{'<' if entry.p_value == LEAST_P else ''}{entry.p_value:.2g}"
    return {"p": p_value, "": real if entry.p_value < 0.05 else "may be luck"}
