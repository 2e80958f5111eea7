"""The recognition rate over a sweep of dimensions."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigenfaces.experiments import statistics
from eigenfaces.experiments.experiment import Experiment, plan_experiment, plan_for_model
from eigenfaces.experiments.overlap import count_across
from eigenfaces.recognition.dimensions import Wanted
from eigenfaces.recognition.presets import Recogniser
from eigenfaces.recognition.settings import Settings, choose_settings

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Unpack

    from eigenfaces.choices import Dims, Energy
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.experiments.splits import Split
    from eigenfaces.recognition.model import Model
    from eigenfaces.recognition.trial import Trial


class Tally(NamedTuple):
    """One split's result at one number of dimensions."""

    dims: int
    energy: float
    correct: int
    total: int


@dataclass(frozen=True)
class Score:
    """The result at one number of dimensions."""

    dims: int
    energy: float  # the share of the training images' energy in those dimensions
    correct: int  # over several splits, these two are sums
    total: int
    rates: tuple[float, ...]  # of each split
    train_size: int | None = None  # images of each person, in a sweep of that number
    dims_differ: bool = False  # among the splits, so that `dims` is their median

    @classmethod
    def of(cls, tallies: Sequence[Tally], train_size: int | None = None) -> Score:
        dims, energies, corrects, totals = zip(*tallies, strict=True)
        rates = tuple(tally.correct / tally.total for tally in tallies)
        energy = sum(energies) / len(energies)
        # Each split may need another number of dimensions for its energy, or have another rank.
        median, differ = sorted(dims)[len(dims) // 2], len(set(dims)) > 1
        return cls(median, energy, sum(corrects), sum(totals), rates, train_size, differ)

    @property
    def rate(self) -> float:
        return self.correct / self.total

    @property
    def mean(self) -> float:
        return float(np.mean(self.rates))

    @property
    def std(self) -> float | None:
        return float(np.std(self.rates, ddof=1)) if len(self.rates) > 1 else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95 % Wilson interval: of one split, or of leave-one-out as a whole."""
        if len(self.rates) in (1, self.total):
            return statistics.wilson_interval(self.correct, self.total)
        return None

    @property
    def error_bar(self) -> tuple[float, float]:
        """The interval if there is one, or else a standard deviation each way from the mean."""
        std = self.std or 0
        return self.interval or (max(self.mean - std, 0), min(self.mean + std, 1))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One recogniser's scores over a sweep."""

    experiment: Experiment = field(repr=False)
    settings: Settings
    wanted: Wanted = field(repr=False)
    scores: tuple[Score, ...]

    @property
    def best(self) -> Score:
        """The top score with the fewest dims. It is picked on the test set, so it flatters."""
        return max(self.scores, key=lambda score: score.rate)

    @property
    def by_size(self) -> list[list[Score]]:
        """The scores of each training size; of the only one, unless sizes are swept."""
        return [list(its) for _, its in groupby(self.scores, lambda score: score.train_size)]

    @cached_property
    def n_duplicates(self) -> int:
        """How many test images, over all splits, have the very pixels of a training image."""
        return count_across(self.experiment.faces, self.experiment.splits)


def evaluate(
    faces: FaceSet,
    test_faces: FaceSet | None = None,
    *,
    dims: Dims | None = None,
    energy: Energy | None = None,
    split: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    **recogniser: Unpack[Recogniser],
) -> Evaluation:
    """Train on one side of each split and name each face of the other by its nearest neighbour.

    The default split is first:5; given `test_faces`, all of `faces` train.
    The default sweep is 10..100, shrunk to fit the rank of the training images.
    """
    settings, wanted = choose_settings(recogniser), Wanted.parse(dims, energy)
    return sweep(plan_experiment(faces, test_faces, split, repeats, seed), settings, wanted)


def evaluate_model(
    model: Model, faces: FaceSet, *, dims: Dims | None = None, energy: Energy | None = None
) -> Evaluation:
    """Score a trained model on those of its people's faces that it was not trained on."""
    return sweep(plan_for_model(model, faces), model.settings, Wanted.parse(dims, energy))


def sweep(experiment: Experiment, settings: Settings, wanted: Wanted) -> Evaluation:
    people = experiment.faces.person_numbers
    sweeps_size = experiment.rule.sweeps_size

    def tally(split: Split, trial: Trial) -> list[Tally]:
        steps = sorted(set(trial.sweep))
        chosen = trial.matcher.sweep(trial.probes, steps)
        counts = (trial.matcher.people[chosen] == people[split.test]).sum(axis=1).tolist()
        correct = dict(zip(steps, counts, strict=True))
        energies = trial.energies
        return [
            Tally(d, float(energies[d - 1]), correct[d], len(trial.probes)) for d in trial.sweep
        ]

    # One image of each person gives fewer dimensions than a sweep of sizes would ask for.
    asked = wanted._replace(or_fewer=wanted.or_fewer or sweeps_size)
    results = experiment.run(settings, asked, tally)
    by_size: dict[int | None, list[list[Tally]]] = {}
    for split, tallies in zip(experiment.splits, results, strict=True):
        by_size.setdefault(split.size if sweeps_size else None, []).append(tallies)
    scores = [
        Score.of(row, size) for size, splits in by_size.items() for row in _aligned(splits, asked)
    ]
    return Evaluation(experiment, settings, wanted, tuple(dict.fromkeys(scores)))


def _aligned(splits: list[list[Tally]], wanted: Wanted) -> list[Sequence[Tally]]:
    """Return the splits' tallies row by row. Duplicates can lower a split's rank, and its sweep."""
    if wanted.energy or all(len(tallies) == 1 for tallies in splits):
        return list(zip(*splits, strict=False))
    by_dims = [{tally.dims: tally for tally in tallies} for tallies in splits]
    shared = [dims for dims in by_dims[0] if all(dims in each for each in by_dims)]
    rows: list[Sequence[Tally]] = [[each[dims] for each in by_dims] for dims in shared]
    all_they_have = [tallies[-1] for tallies in splits]
    if wanted.or_fewer and Score.of(all_they_have).dims not in shared:
        rows.append(all_they_have)
    return rows
