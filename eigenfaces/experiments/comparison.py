"""Several recognisers on the same splits, each tested against the first."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eigenfaces.choices import DEFAULT_STEPS, KERNELS, METRICS, PRESETS, STEPS, parse_setting
from eigenfaces.errors import UsageError
from eigenfaces.experiments import statistics
from eigenfaces.experiments.analysis import Analysis, analyze_experiment
from eigenfaces.experiments.evaluation import Evaluation, Score, sweep
from eigenfaces.experiments.experiment import Experiment, plan_experiment
from eigenfaces.progress import track
from eigenfaces.recogniser import Recogniser
from eigenfaces.steps import OPTIONS, find_step, load_step, name_of, params_of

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

_WORDS: dict[str, Container[object]] = {
    "preset": PRESETS,
    **STEPS,
    "metric": METRICS,
    "kernel": KERNELS,
}


@dataclass(frozen=True)
class Entry:
    name: str
    evaluation: Evaluation
    or_fewer: bool
    p_value: float | None  # of the difference from the first entry

    @property
    def score(self) -> Score:
        return self.evaluation.scores[0]

    def curve(self) -> Evaluation:
        """Score the recogniser at each of the dims asked for, and not only at the largest."""
        return sweep(self.evaluation.experiment, self.evaluation.recogniser, or_fewer=self.or_fewer)


def compare(
    faces: FaceSet,
    recognisers: Sequence[str | Recogniser] | Mapping[str, str | Recogniser] = STANDARD,
    test_faces: FaceSet | None = None,
    *,
    split: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    **shared: Any,
) -> list[Entry]:
    """Run `Recogniser`s, or those named like `"fisherfaces+pca=40"` or `"lbp+cosine+40"`.

    What one leaves unsaid comes from the `shared` keywords, where they apply. Each keeps the
    largest of `dims`, or all it has if fewer, so nothing is picked on the test set.
    """
    if isinstance(recognisers, str) or len(recognisers) < 2:
        raise UsageError(
            "A comparison needs two recognisers. Name more, like eigenfaces fisherfaces."
        )
    experiment = plan_experiment(faces, test_faces, split, repeats, seed)
    if recognisers is STANDARD and experiment.splits[0].trains.sum() <= len(faces.people):
        recognisers = [name for name in STANDARD if name != "fisherfaces"]  # It needs two of each.
    given = list(recognisers.values() if isinstance(recognisers, Mapping) else recognisers)
    names = list(recognisers) if isinstance(recognisers, Mapping) else list(map(_name, given))
    owns = [_parse(each) if isinstance(each, str) else _keywords(each) for each in given]
    common = Recogniser(**shared).asked()
    chains = [_with_shared(own, common) for own in owns]
    for name in common.get("set", {}):
        if not any(name in (chain.set or {}) for chain in chains):
            raise UsageError(f"None of the recognisers has the parameter {name!r}. Check --set.")

    entries: list[Entry] = []
    for name, own, chain in track(list(zip(names, owns, chains, strict=True)), "Recognisers"):
        analysis = analyze_experiment(experiment, chain, or_fewer="dims" not in own)
        if not entries:
            baseline = analysis
        p_value = _p_value(experiment, baseline, analysis) if entries else None
        entries.append(Entry(name, analysis.evaluation, "dims" not in own, p_value))
    return entries


def _keywords(given: object) -> dict[str, Any]:
    if isinstance(given, Recogniser):
        return given.asked()
    return {"method" if hasattr(given, "transform") else "classifier": given}


def _name(given: object) -> str:
    if isinstance(given, str):
        return given
    words = [
        name_of(key, value)
        if key in STEPS and not isinstance(value, str)
        else f"{key}={value}"
        if key not in _WORDS
        else value
        for key, value in _keywords(given).items()
    ]
    return "+".join(words) or "eigenfaces"


def _parse(name: str) -> dict[str, Any]:
    own: dict[str, Any] = {}
    for word in re.split(r"\s*(?<!\de)\+\s*", name.strip()):
        value: object = word.lower()
        key = next((option for option, words in _WORDS.items() if value in words), None)
        if key is None and word.isdecimal():
            key = "dims"
        elif numbered := re.fullmatch(r"(skip|neighbors)(\d{1,9})", word.lower()):
            key, value = numbered[1], int(numbered[2])
        elif value == "no-center":
            key, value = "center", False
        elif "=" in word:
            own["set"] = own.get("set", {}) | dict([parse_setting(word)])
            continue
        elif ":" in word:
            key, value = (
                "method" if hasattr(load_step("method", word), "transform") else "classifier",
                word,
            )
        if key is None or own.setdefault(key, value) != value:
            raise UsageError(
                f"The recogniser {name!r} is not understood at {word!r}. Join at most one each of "
                "features, method, classifier, metric and dims with +, "
                "like lbp+eigenfaces+cosine+40, "
                "and any of skip3, neighbors3, no-center and NAME=VALUE."
            )
    if "kernel" in own:
        own.setdefault("method", "kernel")
    return Recogniser(**own).asked()


def _with_shared(own: dict[str, Any], shared: dict[str, Any]) -> Recogniser:
    asked = shared | own
    if "dims" in own or "energy" in own:
        asked |= {key: own.get(key) for key in ("dims", "energy")}
    has = {
        role: params_of(find_step(role, asked.get(role, name)))
        for role, name in DEFAULT_STEPS.items()
    }
    for name, role in OPTIONS.items():
        if name not in has[role] and name not in own:
            asked.pop(name, None)
    known = {
        key for role, params in has.items() for name in params for key in (name, f"{role}.{name}")
    }
    applying = {name: value for name, value in shared.get("set", {}).items() if name in known}
    recogniser = Recogniser(**asked | {"set": applying | own.get("set", {}) or None})
    recogniser.steps()  # A slip in the last name is reported before the first is run.
    return recogniser


def _p_value(experiment: Experiment, first: Analysis, second: Analysis) -> float:
    [one], [other] = first.evaluation.scores, second.evaluation.scores
    if one.interval:
        only_first, only_second = first.right & ~second.right, second.right & ~first.right
        return statistics.mcnemar_p(int(only_first.sum()), int(only_second.sum()))
    differences = [b - a for a, b in zip(one.rates, other.rates, strict=True)]
    n_train = sum(int(split.trains.sum()) for split in experiment.splits)
    return statistics.resampled_t_p(differences, one.total / n_train, len(differences) / one.total)
