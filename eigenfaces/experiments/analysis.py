"""A closer look at one recogniser: whom it confuses, and how far it can be trusted."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, product
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from eigenfaces.choices import SCORES, load
from eigenfaces.dims import Dims
from eigenfaces.errors import DataError, EigenfacesError, UsageError
from eigenfaces.experiments.evaluation import Evaluation, Score, Tally
from eigenfaces.experiments.rebuilding import check_can_rebuild, mean_squared_errors
from eigenfaces.experiments.splits import Split
from eigenfaces.foreign import gives_only_names
from eigenfaces.progress import track
from eigenfaces.result import Result

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Mask, Samples
    from eigenfaces.chain import Chain, Fit
    from eigenfaces.experiments.experiment import Experiment

_STRANGER_GROUPS = 5
_FEWEST_FOR_OPEN_SET = 3


class Curve(NamedTuple):
    """The shares of impostors and of rightful faces that each threshold lets through."""

    thresholds: Floats
    false_rates: Floats
    true_rates: Floats
    n_impostors: int

    def threshold_at(self, false_rate: float) -> float | None:
        allowed = self.thresholds[self.false_rates <= false_rate]
        return float(allowed[-1]) if len(allowed) else None

    def true_rate_at(self, false_rate: float) -> float:
        return float(self.true_rates[self.false_rates <= false_rate].max(initial=0))

    @property
    def equal_error_rate(self) -> float:
        """Where as many rightful faces are turned away as impostors are let in."""
        return float(np.maximum(self.false_rates, 1 - self.true_rates).min())


class Mistake(NamedTuple):
    image: int  # both are indices in the experiment's faces
    taken_for: int
    times: int


class _Tests(NamedTuple):
    """What became of each test image."""

    images: Integers
    taken_for: Integers
    # (n_tests, n_people): the distance to each person's nearest image, or the classifier's score
    # negated. It has no columns if the classifier gives only names.
    to_people: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    """Every test of every split, at one number of dimensions."""

    evaluation: Evaluation  # with that one score
    tests: _Tests
    open_set: Curve | None = None  # known faces named against strangers let in

    _plots: ClassVar = {
        name: f"output.score_plots:{name.replace('-', '_')}_plot" for name in ("people", *SCORES)
    }

    def printout(self, view: str | None = None) -> Any:
        return load("output.scores:scores_printout")(self._view(view), self)

    def _summary(self) -> str:
        return f"{self.evaluation.best.in_words()}; its views are {', '.join(self._plots)}"

    def _view(self, view: str | None) -> str:
        if view == "open-set" and not self.open_set:
            with_open_set(self)  # If it cannot be made, this says why.
            raise UsageError("The open-set curve was left out. Give analyze open_set=True.")
        return super()._view(view)

    @property
    def people(self) -> list[str]:
        return self.evaluation.experiment.faces.people

    @property
    def right(self) -> Mask:
        return np.asarray(
            self._person_in(self.tests.images) == self._person_in(self.tests.taken_for)
        )

    @property
    def has_scores(self) -> bool:
        """Whether the classifier says how near each person is, as the curves need."""
        return bool(self.tests.to_people.size)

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

    def precision_recall_f1(self) -> Floats:
        """Return a row of the three for each tested person. Precision is 0 if never named."""
        right, totals, named = (
            np.bincount(self._person_in(each), minlength=len(self.people))
            for each in (self.tests.images[self.right], self.tests.images, self.tests.taken_for)
        )
        shares = (
            right / named.clip(min=1),
            right / totals.clip(min=1),
            2 * right / (named + totals).clip(min=1),
        )
        return np.column_stack(shares)[totals > 0]

    @cached_property
    def reconstruction(self) -> dict[int, float]:
        """The mean squared error of a test image's pixel, by the dims, over all splits."""
        experiment, chain = self.evaluation.experiment, self.evaluation.chain
        found: dict[int, list[float]] = {}
        for split, (_, clean) in track(
            [*zip(experiment.splits, experiment.drawn, strict=True)], "Splits"
        ):
            rows = experiment.faces.rows[clean]  # as they were before any corruption
            fit, tests = experiment.fit_plainly(chain, split), experiment.faces.select(split.tests)
            check_can_rebuild(fit, tests)
            # A method that is not nested has a fit of its own for each size.
            sizes = [] if fit.method.nested else fit.counts[:-1]
            for each in [
                *(experiment.fit_plainly(chain.at(Dims((n,))), split) for n in sizes),
                fit,
            ]:
                counts = each.counts[-1:] if sizes else sorted(set(each.counts))
                errors = mean_squared_errors(
                    each, rows, each.project(tests.images), counts, not experiment.corruption
                )
                for count, error in zip(counts, errors.tolist(), strict=True):
                    found.setdefault(count, []).append(error)
        n_splits = len(experiment.splits)
        if not (
            shared := {n: sum(its) / n_splits for n, its in found.items() if len(its) == n_splits}
        ):
            raise DataError("The splits keep different numbers of dims. Give numbers as --dims.")
        return shared

    def mistakes(self) -> list[Mistake]:
        pairs = np.column_stack([self.tests.images, self.tests.taken_for])[~self.right]
        distinct, times = np.unique(pairs, axis=0, return_counts=True)
        return [Mistake(*row) for row in np.column_stack([distinct, times]).tolist()]

    def cmc(self) -> Floats:
        """The cumulative match characteristic.

        It is the share of tests whose person is among the nearest 1, 2 .. people.
        """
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

    def _person_in(self, indices: Integers) -> Integers:
        return self.evaluation.experiment.faces.person_numbers[indices]

    def _is_own_person(self) -> Mask:
        if not self.has_scores:
            raise gives_only_names(self.evaluation.steps["classifier"].title)
        return np.asarray(
            self._person_in(self.tests.images)[:, None] == np.arange(len(self.people))
        )


def analyze(evaluation: Evaluation, dims: int | None = None, *, open_set: bool = True) -> Analysis:
    """Look closely at an evaluation's recogniser, by default at the end of its sweep.

    The `open_set` curve takes about five more fits for each split, if the experiment allows them.
    """
    if dims is not None and evaluation.chain.candidates and evaluation.chain.dims.auto:
        raise UsageError("The dims of this evaluation are tuned. Leave out --dims.")
    # The end of a sweep that has run already may lie below the dims that were asked for.
    wanted = evaluation.chain.dims.lenient if dims is None else Dims.of(dims, None)
    analysis = analyze_experiment(evaluation.experiment, evaluation.chain.at(wanted))
    with suppress(EigenfacesError):
        return with_open_set(analysis) if open_set else analysis
    return analysis


def analyze_experiment(experiment: Experiment, chain: Chain) -> Analysis:
    """Look at the most dimensions that are asked for; the best would be picked on the test set."""
    experiment.check_one_size()
    people = experiment.faces.person_numbers

    def look(split: Split, fit: Fit, probes: Samples) -> tuple[Tally, _Tests]:
        chosen, to_classes = fit.matches(probes)
        to_people = np.full((len(probes), (people.max() + 1) * (to_classes is not None)), np.inf)
        if to_classes is not None:
            to_people[:, fit.classifier.classes_] = to_classes
        for row in np.flatnonzero(experiment.faces.faceless[split.test]):  # It counts as wrong.
            chosen[row] = np.argmax(people[split.train] != people[split.test[row]])
            to_people[row] = to_people[np.isfinite(to_people)].max(initial=0)
        tests = _Tests(split.test, split.train[chosen], to_people)
        return Tally.of(fit, fit.dims, people[tests.images] == people[tests.taken_for]), tests

    results, steps = experiment.run(chain, look)
    tallies, tests = zip(*results, strict=True)
    evaluation = Evaluation(
        experiment, chain, steps, (Score.of(tallies, level=experiment.splits[0].level),)
    )
    return Analysis(evaluation, _Tests(*map(np.concatenate, zip(*tests, strict=True))))


def with_open_set(analysis: Analysis) -> Analysis:
    """Add the open-set curve, by fitting again without each group of people in turn."""
    experiment = analysis.evaluation.experiment
    if experiment.fitted or analysis._is_own_person().any(axis=0).sum() < _FEWEST_FOR_OPEN_SET:
        raise DataError(
            "Open-set scores refit the recogniser with some people left out. "
            f"Test at least {_FEWEST_FOR_OPEN_SET} people, and leave out --model."
        )
    groups = experiment.faces.person_numbers % min(_STRANGER_GROUPS, len(analysis.people))
    fewer = experiment._replace(splits=_with_strangers(experiment, groups))
    chain = analysis.evaluation.chain
    without = analyze_experiment(fewer, chain.at(chain.dims.lenient))
    nearest = without.tests.to_people.min(axis=1)
    is_stranger = np.isinf(without.tests.to_people[without._is_own_person()])
    if is_stranger.all() or not is_stranger.any():
        raise DataError("--scores open-set needs test images of more people. Add some.")
    named = np.where(without.right, nearest, np.inf)[~is_stranger]
    return replace(analysis, open_set=_curve(named, nearest[is_stranger]))


def _with_strangers(experiment: Experiment, groups: Integers) -> list[Split]:
    """Leave each group of people out of training, so that every one of them plays a stranger."""
    splits, every_group = experiment.splits, range(groups.max() + 1)
    if experiment.rule.kind == "loo":
        tested = np.any([split.tests for split in splits], axis=0)
        trained = np.any([split.trains for split in splits], axis=0)
        # Each image is tested once as a known face, and once as a stranger.
        others = [(groups[split.test[0]] + 1) % len(every_group) for split in splits]
        known = [
            s._replace(trains=s.trains & (groups != g)) for s, g in zip(splits, others, strict=True)
        ]
        return known + [
            Split(trained & (groups != group), tested & (groups == group)) for group in every_group
        ]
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
