"""Several recognisers on the same splits, each tested against the first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from eigenfaces.choices import KERNELS
from eigenfaces.errors import UsageError
from eigenfaces.experiments import statistics
from eigenfaces.experiments.analysis import Analysis, analyze_experiment
from eigenfaces.experiments.evaluation import Evaluation, Score, sweep
from eigenfaces.experiments.experiment import Experiment, plan_experiment
from eigenfaces.progress import track
from eigenfaces.recognition.dimensions import Wanted
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.plugins import FEATURES, METHODS, load_method
from eigenfaces.recognition.presets import PRESETS, Recogniser
from eigenfaces.recognition.settings import Settings, choose_settings, spelled_out

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from eigenfaces.choices import Dims, Energy
    from eigenfaces.datasets.faces import FaceSet

STANDARD = ("eigenfaces", "fisherfaces", "2dpca", "kernel", "none", "lbp+none+chi2", "accurate")

_WORDS = {
    "preset": PRESETS,
    "features": FEATURES,
    "method": METHODS,
    "metric": METRICS,
    "kernel": KERNELS,
}


@dataclass(frozen=True)
class Entry:
    name: str
    evaluation: Evaluation
    p_value: float | None  # of the difference from the first entry

    @property
    def score(self) -> Score:
        return self.evaluation.scores[0]

    def curve(self) -> Evaluation:
        """Score the recogniser at each of the dims asked for, and not only at the largest."""
        return sweep(self.evaluation.experiment, self.evaluation.settings, self.evaluation.wanted)


def compare(
    faces: FaceSet,
    recognisers: Sequence[str] = STANDARD,
    test_faces: FaceSet | None = None,
    *,
    dims: Dims | None = None,
    energy: Energy | None = None,
    split: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    **shared: Unpack[Recogniser],
) -> list[Entry]:
    """Run recognisers named like `"fisherfaces"` or `"lbp+eigenfaces+cosine+40"`.

    Each keeps the largest of `dims`, or all it has if fewer, so nothing is picked on the test set.
    """
    if isinstance(recognisers, str) or len(recognisers) < 2:
        raise UsageError(
            "A comparison needs two recognisers. Name more, like eigenfaces fisherfaces."
        )
    wanted = Wanted.parse(dims, energy)._replace(or_fewer=True)
    recipes = [_parse_recogniser(name, shared, wanted) for name in recognisers]
    experiment = plan_experiment(faces, test_faces, split, repeats, seed)

    entries: list[Entry] = []
    for name, recipe in track(list(zip(recognisers, recipes, strict=True)), "Recognisers"):
        analysis = analyze_experiment(experiment, *recipe)
        if not entries:
            baseline = analysis
        p_value = _p_value(experiment, baseline, analysis) if entries else None
        entries.append(Entry(name, analysis.evaluation, p_value))
    return entries


def _parse_recogniser(name: str, shared: Recogniser, wanted: Wanted) -> tuple[Settings, Wanted]:
    own: dict[str, Any] = {}
    for word in re.split(r"\s*\+\s*", name.strip().lower()):
        option = next((option for option, words in _WORDS.items() if word in words), None)
        if option is None and word.isdecimal():
            wanted = Wanted.parse(word, None)
        elif numbered := re.fullmatch(r"(skip|neighbors)(\d{1,9})", word):
            own[numbered[1]] = int(numbered[2])
        elif word == "no-center":
            own["center"] = False
        elif option is None or own.setdefault(option, word) != word:
            raise UsageError(
                f"The recogniser {name!r} is not understood at {word!r}. Join at most one each of "
                "features, method, metric and dims with +, like lbp+eigenfaces+cosine+40, "
                "and any of skip3, neighbors3 and no-center."
            )
    if "kernel" in own:
        own.setdefault("method", "kernel")
    # What the name does not say comes from the options, where it applies.
    asked = spelled_out(shared) | spelled_out(cast(Recogniser, own))
    method = asked.get("method", "eigenfaces")
    if method != "kernel":
        asked.pop("kernel", None)
    if not load_method(method).reduces and "skip" not in own:
        asked.pop("skip", None)
    return choose_settings(cast(Recogniser, asked)), wanted


def _p_value(experiment: Experiment, first: Analysis, second: Analysis) -> float:
    [one], [other] = first.evaluation.scores, second.evaluation.scores
    if one.interval:
        only_first, only_second = first.right & ~second.right, second.right & ~first.right
        return statistics.mcnemar_p(int(only_first.sum()), int(only_second.sum()))
    differences = [b - a for a, b in zip(one.rates, other.rates, strict=True)]
    n_train = sum(int(split.trains.sum()) for split in experiment.splits)
    return statistics.resampled_t_p(differences, one.total / n_train, len(differences) / one.total)
