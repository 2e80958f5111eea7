"""A closer look at one recogniser: whom it confuses, and how far it can be trusted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigenfaces.errors import DataError
from eigenfaces.experiments.evaluation import Evaluation, Score, Tally
from eigenfaces.experiments.splits import Split
from eigenfaces.recognition.dimensions import Wanted

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Mask
    from eigenfaces.experiments.experiment import Experiment
    from eigenfaces.recognition.settings import Settings
    from eigenfaces.recognition.trial import Trial

_STRANGER_GROUPS = 5
_FEWEST_FOR_OPEN_SET = 3


class Curve(NamedTuple):
    """The shares of impostors and of rightful faces that each threshold lets through."""

    thresholds: Floats
    false_rates: Floats
    true_rates: Floats
    n_impostors: int

    def true_rate_at(self, false_rate: float) -> float:
        return float(self.true_rates[self.false_rates <= false_rate].max(initial=0))

    @property
    def equal_error_rate(self) -> float:
        """Where as many rightful faces are turned away as impostors are let in."""
        return float(np.maximum(self.false_rates, 1 - self.true_rates).min())


class Mistake(NamedTuple):
    image: int  # both are places in the experiment's faces
    taken_for: int
    times: int


class _Tests(NamedTuple):
    """What became of each test image."""

    images: Integers
    taken_for: Integers
    to_people: Floats  # (n_tests, n_people): the distance to each person's nearest image


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every test of every split, at one number of dimensions."""

    evaluation: Evaluation  # with that one score
    tests: _Tests

    @property
    def people(self) -> list[str]:
        return self.evaluation.experiment.faces.people

    @property
    def right(self) -> Mask:
        return np.asarray(
            self._person_in(self.tests.images) == self._person_in(self.tests.taken_for)
        )

    def confusion(self) -> Integers:
        """Count, for each person (row), the test images taken for each person (column)."""
        counts = np.zeros((len(self.people),) * 2, np.intp)
        np.add.at(
            counts, (self._person_in(self.tests.images), self._person_in(self.tests.taken_for)), 1
        )
        return counts

    def by_person(self) -> list[tuple[str, int, int]]:
        """Return each tested person, their right answers and their tests."""
        tested = self._person_in(self.tests.images)
        right, totals = (
            np.bincount(each, minlength=len(self.people)).tolist()
            for each in (tested[self.right], tested)
        )
        return [row for row in zip(self.people, right, totals, strict=True) if row[2]]

    def mistakes(self) -> list[Mistake]:
        pairs = np.column_stack([self.tests.images, self.tests.taken_for])[~self.right]
        distinct, times = np.unique(pairs, axis=0, return_counts=True)
        return [Mistake(*row) for row in np.column_stack([distinct, times]).tolist()]

    def rank_rates(self) -> Floats:
        """The CMC: the share of tests whose person is among the nearest 1, 2 .. people."""
        to_people = self.tests.to_people
        own = to_people[self._is_own_person()]
        # A tie counts against the right person, unless it was they who were named.
        nearer, tied = (
            (to_people < own[:, None]).sum(axis=1),
            (to_people == own[:, None]).sum(axis=1),
        )
        ranks = np.where(self.right, nearer, nearer + tied - 1)
        return np.cumsum(np.bincount(ranks, minlength=len(self.people))) / len(ranks)

    def verification(self) -> Curve:
        """The ROC when each test image claims to be each person in turn."""
        is_own = self._is_own_person()
        return _curve(self.tests.to_people[is_own], self.tests.to_people[~is_own])

    @cached_property
    def open_set(self) -> Curve:
        """Known faces named against strangers let in, refitting without each group of people."""
        experiment, settings = self.evaluation.experiment, self.evaluation.settings
        tested = set(self._person_in(self.tests.images).tolist())
        if experiment.model or len(tested) < _FEWEST_FOR_OPEN_SET:
            raise DataError(
                "Open-set scores refit the recogniser with some people left out. "
                f"Test at least {_FEWEST_FOR_OPEN_SET} people, and leave out --model."
            )
        groups = experiment.faces.person_numbers % min(_STRANGER_GROUPS, len(self.people))
        splits = _with_strangers(experiment, groups)
        fewer = self.evaluation.wanted._replace(or_fewer=True)
        without = analyze_experiment(experiment._replace(splits=splits), settings, fewer)
        nearest = without.tests.to_people.min(axis=1)
        is_stranger = np.isinf(without.tests.to_people[without._is_own_person()])
        if is_stranger.all() or not is_stranger.any():
            raise DataError("--scores open-set needs test images of more people. Add some.")
        return _curve(np.where(without.right, nearest, np.inf)[~is_stranger], nearest[is_stranger])

    def _person_in(self, places: Integers) -> Integers:
        return self.evaluation.experiment.faces.person_numbers[places]

    def _is_own_person(self) -> Mask:
        return np.asarray(
            self._person_in(self.tests.images)[:, None] == np.arange(len(self.people))
        )


def analyze(evaluation: Evaluation, dims: int | None = None) -> Analysis:
    """Look closely at an evaluation's recogniser, by default at the end of its sweep."""
    wanted = evaluation.wanted if dims is None else Wanted.parse(dims, None)
    return analyze_experiment(evaluation.experiment, evaluation.settings, wanted)


def analyze_experiment(experiment: Experiment, settings: Settings, wanted: Wanted) -> Analysis:
    """Look at the most dimensions that are asked for; the best would be picked on the test set."""
    experiment.check_one_size()
    people = experiment.faces.person_numbers

    def look(split: Split, trial: Trial) -> tuple[Tally, _Tests]:
        matcher, dims, train = trial.matcher, trial.sweep[-1], split.train
        order = np.argsort(matcher.people, kind="stable")
        present, starts = np.unique(matcher.people[order], return_index=True)

        def summed_up(distances: Floats) -> tuple[Integers, Floats]:
            to_each_person = np.minimum.reduceat(distances[:, order], starts, axis=1)
            return train[matcher.choose(distances)], to_each_person

        chosen, nearest = zip(*matcher.in_batches(trial.probes, summed_up, dims), strict=True)
        to_people = np.full((len(trial.probes), people.max() + 1), np.inf)
        to_people[:, present] = np.vstack(nearest)
        tests = _Tests(split.test, np.concatenate(chosen), to_people)
        correct = int((people[tests.images] == people[tests.taken_for]).sum())
        return Tally(dims, float(trial.energies[dims - 1]), correct, len(to_people)), tests

    tallies, tests = zip(*experiment.run(settings, wanted, look), strict=True)
    evaluation = Evaluation(experiment, settings, wanted, (Score.of(tallies),))
    return Analysis(evaluation, _Tests(*map(np.concatenate, zip(*tests, strict=True))))


def _with_strangers(experiment: Experiment, groups: Integers) -> list[Split]:
    """Leave each group of people out of training, so that every one of them plays a stranger."""
    splits, every_group = experiment.splits, range(groups.max() + 1)
    if experiment.rule.kind == "loo":
        # Each image is tested once as a known face, and once as a stranger.
        others = [(groups[split.test[0]] + 1) % len(every_group) for split in splits]
        known = [
            s._replace(trains=s.trains & (groups != g)) for s, g in zip(splits, others, strict=True)
        ]
        return known + [Split(groups != group, groups == group) for group in every_group]
    if experiment.rule.kind == "kfold" or len(splits) < 2 * len(every_group):
        pairs = list(product(splits, every_group))
    else:  # Many splits drawn alike can take a group each.
        pairs = list(zip(splits, cycle(every_group)))
    return [split._replace(trains=split.trains & (groups != group)) for split, group in pairs]


def _curve(rightful: Floats, impostors: Floats) -> Curve:
    """The curve has its corners at the rightful faces' distances, and ends at the largest."""
    rightful, impostors = np.sort(rightful), np.sort(impostors)
    thresholds = np.unique(
        np.append(rightful[rightful < np.inf], impostors[impostors < np.inf][-1:])
    )
    false_rates, true_rates = (
        np.searchsorted(distances, thresholds, side="right") / len(distances)
        for distances in (impostors, rightful)
    )
    return Curve(thresholds, false_rates, true_rates, len(impostors))
