"""Verification on listed pairs of images, as in LFW (Huang and others, 2007)."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers, Mask, Samples, slices
from eigenfaces.chain import Fit
from eigenfaces.datasets.cells import read_cells
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import folded
from eigenfaces.errors import DataError, UsageError

_FOLDS, _PAIRS_AT_ONCE = 10, 32
_ANSWERS = dict.fromkeys(["1", "true", "yes", "same", "是"], True)
_ANSWERS |= dict.fromkeys(["0", "-1", "false", "no", "different", "not", "否"], False)


class Pairs(NamedTuple):
    source: str
    images: Integers  # (n_pairs, 2)
    are_same: Mask
    folds: Integers


def read_pairs(path: Path, faces: FaceSet) -> Pairs:
    """Read LFW's form, or lines of two paths and whether they show one person."""
    rows = {line: [c for c in row if c] for line, row in read_cells(path).rows.items()}
    by_path = {folded(name): index for index, name in enumerate(faces.names.tolist())}
    by_number = {
        (folded(person), int(number[1])): index
        for index, (person, name) in enumerate(zip(faces.labels, faces.names, strict=True))
        if (number := re.search(r"(\d+)\.\w+$", name))
    }

    def at_path(cell: str) -> int | None:
        parts = folded(cell).replace("\\", "/").split("/")
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((by_path[tail] for tail in tails if tail in by_path), None)

    def pair_in(row: list[str]) -> tuple[int | None, int | None, bool] | None:
        if len(row) == 3 and not row[1].isdecimal():
            answer = _ANSWERS.get(row[2].lower())
            return None if answer is None else (at_path(row[0]), at_path(row[1]), answer)
        whole = [*row[:2], row[0], row[2]] if len(row) == 3 else row
        if len(whole) != 4 or not (whole[1] + whole[3]).isdecimal():
            return None
        one, other = (by_number.get((folded(whole[at]), int(whole[at + 1]))) for at in (0, 2))
        return one, other, len(row) == 3

    pairs, heading = [], next(iter(rows.values()), [])
    for line, row in rows.items():
        pair = pair_in(row)
        if row is heading and (pair is None or (pair[:2] == (None, None) and "." not in row[0])):
            continue
        if pair is None or None in pair:
            fault = f"names an image that is not in {faces.source}" if pair else "is no pair"
            raise DataError(
                f"Line {line} of {path} {fault}. Write each like "
                f"{faces.names[0]},{faces.names[-1]},0 with 1 for one person, or as LFW does."
            )
        pairs.append(pair)
    # LFW's first line gives the folds, and the pairs of each kind in one fold.
    counts = [int(cell) for cell in heading] if all(map(str.isdecimal, heading)) else []
    n_folds = counts[0] if len(counts) == 2 else min(_FOLDS, len(pairs))
    if n_folds < 2 or (counts and 2 * np.prod(counts) != len(pairs)):
        raise DataError(
            f"{path} has {len(pairs)} pairs, which are too few, or not what its first line says. "
            "Copy it again, or correct that line."
        )
    table = np.array(pairs, int)
    return Pairs(
        str(path), table[:, :2], table[:, 2] > 0, np.arange(len(pairs)) * n_folds // len(pairs)
    )


def verify(pairs: Pairs, fit: Fit, points: Samples) -> list[Mask]:
    """Return which pairs of each fold are judged rightly, from the listed images' points."""
    if (nearest := fit.classifier.measure) is None:
        raise UsageError("--pairs compares a distance with a threshold. Leave out --classifier.")
    places = np.unique(pairs.images, return_inverse=True)[1].reshape(-1, 2)

    def measure(some: Integers) -> Floats:
        gallery = nearest.refitted(points[some[:, 0]], np.arange(len(some)))
        return np.asarray(gallery.distances(points[some[:, 1]]).diagonal())

    distances = np.concatenate([measure(places[s]) for s in slices(len(places), _PAIRS_AT_ONCE)])
    return [
        (distances[own] <= threshold_for(pairs, own, distances)) == pairs.are_same[own]
        for own in (pairs.folds == fold for fold in range(pairs.folds.max() + 1))
    ]


def threshold_for(pairs: Pairs, own: Mask, distances: Floats) -> float:
    """Return the distance that best parts the pairs that have none of a fold's images."""
    others = ~np.isin(pairs.images, pairs.images[own]).any(axis=1)
    if len(set(pairs.are_same[others].tolist())) < 2:
        raise DataError(
            f"In {pairs.source}, a fold leaves too few pairs of other images to set its threshold. "
            "List each person's pairs together, and give pairs of both kinds."
        )
    levels, places = np.unique(distances[others], return_inverse=True)
    best = int(np.cumsum(np.bincount(places, np.where(pairs.are_same[others], 1, -1))).argmax())
    return float(levels[best : best + 2].mean())
