"""Several recognisers on the same splits, each tested against the first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from eigenfaces.choices import is_auto
from eigenfaces.dims import Dims
from eigenfaces.errors import NoEnergyError, UsageError, first_few
from eigenfaces.experiments import statistics
from eigenfaces.experiments.evaluation import Evaluation, Score, sweep
from eigenfaces.experiments.experiment import Experiment, plan_experiment
from eigenfaces.experiments.variants import Variant, variants
from eigenfaces.progress import track
from eigenfaces.result import Result

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet

STANDARD = (
    "eigenfaces",
    "fisherfaces",
    "rlda",
    "2dpca",
    "kernel",
    "none",
    "lbp+none+chi2",
    "accurate",
)
_FOR_IMAGES = ("2dpca", "lbp+none+chi2", "accurate")


@dataclass(frozen=True)
class Entry:
    """One recogniser's result, at one training size and one level of corruption."""

    name: str
    evaluation: Evaluation = field(repr=False)  # with the scores of this size and level
    score: Score
    p_value: float | None  # of the difference from the first recogniser
    ignores_energy: bool = False  # so that it keeps its default dims

    @property
    def train_size(self) -> float | None:
        """The training images of each person, or their share, where the split says."""
        return self.score.train_size or self.evaluation.experiment.splits[0].size

    def curve(self) -> Evaluation:
        """Score the recogniser at each of its dims, fitting it again if only one was tried."""
        whole = self.evaluation
        if len(whole.scores) > 1:
            return whole
        again = sweep(whole.experiment, whole.chain)
        key = self.score.train_size, self.score.level
        return replace(
            again, scores=tuple(s for s in again.scores if (s.train_size, s.level) == key)
        )


class Comparison(Result, list[Entry]):
    """A list with an entry for each recogniser, training size and level."""

    best = curves = False  # as they were asked for

    _printout = "output.comparison:comparison_printout"
    _plots: ClassVar = {"rates": "output.comparison_plots:comparison_plot"}

    def _summary(self) -> str:
        rates = first_few([f"{entry.name} {entry.score.rate:.1%}" for entry in self], 8)
        return rates + "; dims picked on the test set" * self.best


def compare(
    faces: FaceSet,
    recognisers: Sequence[Any] | Mapping[str, Any] | None = None,
    test_faces: FaceSet | None = None,
    *,
    split: Any = None,
    repeats: int | None = None,
    seed: int | None = None,
    corrupt: str | None = None,
    best: bool = False,
    curves: bool = False,
    **shared: Any,
) -> Comparison:
    """Run `Recogniser`s, or those named like `"fisherfaces+pca=40"` or `"lbp+cosine+40"`.

    What one leaves unsaid comes from the `shared` keywords, and a list among those tries each of
    its values. Each keeps the largest of `dims`, or all it has if fewer, so nothing is picked on
    the test set unless the `best` is asked for. `curves` tries the default dims if none are given.
    """
    if best and is_auto(shared.get("dims")):
        raise UsageError("--best and --dims auto both pick the dims. Give only one.")
    experiment = plan_experiment(faces, test_faces, split, repeats, seed, corrupt)
    has_two_each = min(each.trains.sum() for each in experiment.splits) > len(faces.people)
    standard = [name for name in STANDARD if has_two_each or name != "fisherfaces"]
    standard = [name for name in standard if faces.are_images or name not in _FOR_IMAGES]
    runs = variants(recognisers, shared, standard)
    for run in runs:  # A slip in the last name is reported before the first is run.
        experiment.resolve(run.keywords)

    entries = Comparison()
    entries.best, entries.curves = best, curves
    baselines: list[Score] = []
    wholes = [
        each
        for run in track(runs, "Recognisers")
        for each in _sweeps(experiment, run, best or curves)
    ]
    if shared.get("energy") is not None and not any(whole.chain.dims.shares for _, whole in wholes):
        raise UsageError("None of the recognisers takes --energy. Leave it out.")
    for name, whole in wholes:
        scores = [max(its, key=lambda s: s.rate) if best else its[-1] for its in whole.curves]
        baselines = baselines or scores
        for its, score, baseline in zip(whole.curves, scores, baselines, strict=True):
            p_value = None if score is baseline else _p_value(experiment, baseline, score)
            ignores = shared.get("energy") is not None and whole.chain.dims == Dims()
            entries.append(Entry(name, replace(whole, scores=tuple(its)), score, p_value, ignores))
    return entries


def _sweeps(experiment: Experiment, run: Variant, whole: bool) -> list[tuple[str, Evaluation]]:
    """Return a recogniser's result, or one for each share of the energy."""
    chain = experiment.resolve(run.keywords)

    def at(dims: Dims) -> Evaluation:
        result = sweep(experiment, chain.at(dims._replace(only_last=not whole)))
        return replace(result, chain=chain.at(dims))

    dims = Dims.of(**run.shared_dims).lenient if run.shared_dims else chain.dims
    try:
        if whole or len(dims.shares) < 2:
            return [(run.name, at(dims))]
        return [
            (f"{run.name}+energy={share:g}", at(dims._replace(shares=(share,))))
            for share in dims.shares
        ]
    except NoEnergyError:
        if not run.shared_dims:
            raise
        return [(run.name, at(chain.dims))]


def _p_value(experiment: Experiment, one: Score, other: Score) -> float:
    if one.interval:
        first, second = np.concatenate(one.right), np.concatenate(other.right)
        p_value = statistics.mcnemar_p(int((first & ~second).sum()), int((second & ~first).sum()))
    else:
        differences = [b - a for a, b in zip(one.rates, other.rates, strict=True)]
        its = [
            s
            for s in experiment.splits
            if one.train_size in (None, s.size) and s.level == one.level
        ]
        n_train = sum(int(split.trains.sum()) for split in its)
        p_value = statistics.resampled_t_p(differences, one.total / n_train, len(its) / one.total)
    return max(p_value, statistics.LEAST_P)
