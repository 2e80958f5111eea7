"""What a data set was read as: text, CSV and JSON."""

from collections import Counter

from eigenfaces.datasets.duplicates import identical_groups
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import first_few
from eigenfaces.output import conditions
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import Table, counted, facts

_LINES = 50


def dataset_printout(faces: FaceSet) -> Printout:
    labels, names = faces.labels.tolist(), faces.names.tolist()
    names_of: dict[str, list[str]] = {}
    for person, name in zip(labels, names, strict=True):
        names_of.setdefault(person, []).append(name)
    duplicates = [[names[place] for place in group] for group in identical_groups(faces.rows)]
    skipped = faces.reading.skipped
    counts = sorted({len(its) for its in names_of.values()})

    most = counted(counts[-1], "image")
    summary = {
        "Data": conditions.dataset_text(faces),
        "Each person": f"{counts[0]} to {most}" if len(counts) > 1 else most,
        "Labels from": faces.reading.labels_found_by,
        "Skipped": counted(len(skipped), "file"),
        "Duplicates": f"{counted(len(duplicates), 'group')} of identical images, all kept",
    }
    caveats = conditions.shared_images(faces)
    rows = [[person, str(len(its)), its[0], its[-1]] for person, its in names_of.items()]
    people = Table(["person", "images", "first", "last"], rows, {"person", "first", "last"})
    reasons = [
        f"Skipped {count}, {reason}: {first_few([n for n in skipped if skipped[n] == reason])}"
        for reason, count in Counter(skipped.values()).items()
    ]
    copies = Table.of([{"identical": first_few(group, 5)} for group in duplicates], {"identical"})

    document = {
        "dataset": conditions.dataset_record(faces),
        "labels_from": faces.reading.labels_found_by,
        "people": {person: len(its) for person, its in names_of.items()},
        "skipped": list(skipped),
        "skip_reasons": dict(skipped),
        "duplicates": duplicates,
    }
    records = [
        {"image": name, "person": person} for name, person in zip(names, labels, strict=True)
    ]
    return Printout(
        [facts(summary | caveats), people.lines(_LINES), reasons, copies.lines(_LINES)],
        records,
        document,
        caveats=caveats,
    )
