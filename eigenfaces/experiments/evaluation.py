"""The recognition rate over a sweep of dimensions."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from eigenfaces.dims import Dims
from eigenfaces.experiments import statistics
from eigenfaces.experiments.experiment import Experiment, plan_experiment
from eigenfaces.progress import quietly, track
from eigenfaces.result import Result

if TYPE_CHECKING:
    from collections.abc import Sequence

    from eigenfaces.arrays import Integers, Mask, Samples
    from eigenfaces.chain import Chain, Fit
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.estimator import Step
    from eigenfaces.experiments.splits import Split


class Tally(NamedTuple):
    """One split's result at one number of dimensions."""

    dims: int
    energy: float | None
    correct: int
    total: int
    right: Mask  # for each test image

    @classmethod
    def of(cls, fit: Fit, dims: int, right: Mask) -> Tally:
        spectrum = fit.method.spectrum_
        energy = spectrum and float(spectrum.energies(fit.method.skip)[dims - 1])
        # Without its last digits, which differ with the route that a fit takes.
        return cls(dims, energy and round(energy, 11), int(right.sum()), len(right), right)


@dataclass(frozen=True)
class Score:
    """The result at one number of dimensions."""

    dims: int
    energy: float | None  # the share in those dimensions, if the method has eigenvalues
    correct: int  # over several splits, these two are sums
    total: int
    rates: tuple[float, ...] = field(repr=False)  # of each split
    train_size: float | None = None  # images of each person, or their share, in a sweep of that
    dims_differ: bool = False  # among the splits, so that `dims` is their median
    level: float | None = None  # of the test images' corruption
    right: tuple[Mask, ...] = field(default=(), compare=False, repr=False)  # for each split

    @classmethod
    def of(
        cls, tallies: Sequence[Tally], train_size: float | None = None, level: float | None = None
    ) -> Score:
        dims, energies, corrects, totals, right = zip(*tallies, strict=True)
        rates = tuple(tally.correct / tally.total for tally in tallies)
        energy = None if None in energies else sum(energies) / len(energies)
        # Each split may need another number of dimensions for its energy, or have another rank.
        median, differ = sorted(dims)[len(dims) // 2], len(set(dims)) > 1
        return cls(
            median, energy, sum(corrects), sum(totals), rates, train_size, differ, level, right
        )

    def in_words(self) -> str:
        return f"{self.correct} of {self.total} right at {self.dims} dims, {self.rate:.1%}"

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


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """One recogniser's scores over a sweep."""

    experiment: Experiment
    chain: Chain  # as it was asked for
    steps: dict[str, Step]  # as it was run, by their roles
    scores: tuple[Score, ...]

    _printout = "output.evaluation:evaluation_printout"
    _plots: ClassVar = {"rates": "output.plots:rate_plot"}

    def _summary(self) -> str:
        several = f", the last of {len(self.scores)} scores" * (len(self.scores) > 1)
        return f"{self.scores[-1].in_words()}{several}"

    @property
    def best(self) -> Score:
        """The top score with the fewest dims. It is picked on the test set, so it flatters."""
        return max(self.scores, key=lambda score: score.rate)

    @property
    def curves(self) -> list[list[Score]]:
        """The scores over the dims, for each training size and each level of corruption."""
        return [list(its) for _, its in groupby(self.scores, lambda s: (s.train_size, s.level))]

    def is_at_edge(self, score: Score) -> bool:
        """Whether the best score of a sweep lies at an end, beyond which it might go on rising."""
        [its] = (curve for curve in self.curves if any(each is score for each in curve))
        if len(its) == 1:
            return False
        return score is its[-1] or (score is its[0] and score.dims > 1 and score.rate > its[1].rate)

    @property
    def splits(self) -> list[tuple[Integers, Integers]]:
        """The indices of the training and of the test images, which `split=` takes again."""
        return self.experiment.drawn

    @property
    def n_duplicates(self) -> int:
        """How many test images, over all splits, have the very pixels of a training image."""
        return self.experiment.count_duplicates()


def evaluate(
    faces: FaceSet,
    test_faces: FaceSet | None = None,
    *,
    split: Any = None,
    repeats: int | None = None,
    seed: int | None = None,
    corrupt: str | None = None,
    **recogniser: Any,
) -> Evaluation:
    """Fit a `Recogniser` with these keywords to one side of each split, and name the other.

    The default split is first:5; given `test_faces`, all of `faces` train.
    The default `dims` are 10..100, shrunk to fit the rank of the training images.
    """
    experiment = plan_experiment(faces, test_faces, split, repeats, seed, corrupt)
    return sweep(experiment, experiment.resolve(recogniser))


def sweep(experiment: Experiment, chain: Chain) -> Evaluation:
    """Score the chain at each of its dims."""
    people, faceless = experiment.faces.person_numbers, experiment.faces.faceless
    # One image of each person gives fewer dimensions than a sweep of sizes would ask for.
    sweeps_size = experiment.rule.sweeps_size
    dims = chain.dims.lenient if sweeps_size else chain.dims

    def tally(split: Split, fit: Fit, probes: Samples) -> list[Tally]:
        rights = (fit.answers(probes) == people[split.test]) & ~faceless[split.test]
        return [Tally.of(fit, *each) for each in zip(fit.counts, rights, strict=True)]

    if chain.method.nested or not dims.counts:
        results, steps = experiment.run(chain.at(dims), tally)
    else:  # Its first components depend on how many there are, so each size has a fit of its own.
        results = [[] for _ in experiment.splits]
        for count in track(dims.counts, "Dimensions"):
            one_size = chain.at(dims._replace(counts=(count,)))
            more, steps = quietly(partial(experiment.run, score=tally), one_size)
            results = [so_far + new for so_far, new in zip(results, more, strict=True)]

    groups: dict[tuple[float | None, float | None], list[list[Tally]]] = {}
    for split, tallies in zip(experiment.splits, results, strict=True):
        groups.setdefault((split.size if sweeps_size else None, split.level), []).append(tallies)
    scores = [
        Score.of(row, *key) for key, splits in groups.items() for row in _aligned(splits, dims)
    ]
    return Evaluation(experiment, chain, steps, tuple(dict.fromkeys(scores)))


def _aligned(splits: list[list[Tally]], dims: Dims) -> list[Sequence[Tally]]:
    """Return the splits' tallies row by row. Duplicates can lower a split's rank, and its sweep."""
    if dims.shares or all(len(tallies) == 1 for tallies in splits):
        return list(zip(*splits, strict=False))
    by_dims = [{tally.dims: tally for tally in tallies} for tallies in splits]
    shared = [count for count in by_dims[0] if all(count in each for each in by_dims)]
    rows: list[Sequence[Tally]] = [[each[count] for each in by_dims] for count in shared]
    all_they_have = [tallies[-1] for tallies in splits]
    if dims.at_most and Score.of(all_they_have).dims not in shared:
        rows.append(all_they_have)
    return rows
