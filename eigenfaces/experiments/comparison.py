"""Several recognisers on the same splits, each tested against the first."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.choices import (
    AUTO,
    DEFAULT_STEPS,
    KERNELS,
    METRICS,
    PRESETS,
    STEPS,
    is_auto,
    parse_setting,
)
from eigenfaces.errors import UsageError
from eigenfaces.estimator import defaults_of
from eigenfaces.experiments import statistics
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
    """One recogniser's result, at one training size and one level of corruption."""

    name: str
    evaluation: Evaluation = field(repr=False)  # with the scores of this size and level
    score: Score
    p_value: float | None  # of the difference from the first recogniser

    @property
    def train_size(self) -> float | None:
        """The training images of each person, or their share, where the split says."""
        return self.score.train_size or self.evaluation.experiment.splits[0].size

    def curve(self) -> Evaluation:
        """Score the recogniser at each of its dims, fitting it again if only one was tried."""
        whole = self.evaluation
        if len(whole.scores) > 1:
            return whole
        again = sweep(whole.experiment, whole.recogniser, or_fewer=True)
        key = self.score.train_size, self.score.level
        return replace(
            again, scores=tuple(s for s in again.scores if (s.train_size, s.level) == key)
        )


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
) -> list[Entry]:
    """Run `Recogniser`s, or those named like `"fisherfaces+pca=40"` or `"lbp+cosine+40"`.

    What one leaves unsaid comes from the `shared` keywords, and a list among those tries each of
    its values. Each keeps the largest of `dims`, or all it has if fewer, so nothing is picked on
    the test set unless the `best` is asked for. `curves` tries the default dims if none are given.
    """
    if best and is_auto(shared.get("dims")):
        raise UsageError("--best and --dims auto both pick the dims. Give only one.")
    experiment = plan_experiment(faces, test_faces, split, repeats, seed, corrupt)
    choices, shared = _choices(shared)
    if recognisers is None:
        has_two_each = min(each.trains.sum() for each in experiment.splits) > len(faces.people)
        standard = [name for name in STANDARD if has_two_each or name != "fisherfaces"]
        recognisers = {"": Recogniser()} if choices else standard
    if isinstance(recognisers, str):
        recognisers = [recognisers]
    named = (
        recognisers.items()
        if isinstance(recognisers, Mapping)
        else [(_name(each), each) for each in recognisers]
    )
    chains = [chain for name, each in named for chain in _variants(name, each, shared, choices)]
    if len(chains) < 2:
        raise UsageError(
            "A comparison needs two recognisers. Name more, like eigenfaces fisherfaces."
        )
    for key in [
        *shared.get("set", {}),
        *(key for key in choices if key not in defaults_of(Recogniser)),
    ]:
        if not any(key in (chain.set or {}) for _, chain, _ in chains):
            raise UsageError(f"None of the recognisers has the parameter {key!r}. Check --set.")
    for key in {"metric", "neighbors"} & {*shared, *choices}:
        if not any(key in chain.asked() for _, chain, _ in chains):
            raise UsageError(f"None of the recognisers' classifiers takes --{key}. Leave it out.")

    entries: list[Entry] = []
    baselines: list[Score] = []
    for name, chain, or_fewer in track(chains, "Recognisers"):
        last_only = not (best or curves) and chain.dims is None and chain.energy is None
        whole = sweep(experiment, chain, or_fewer=or_fewer, last_only=last_only)
        scores = [max(its, key=lambda s: s.rate) if best else its[-1] for its in whole.curves]
        baselines = baselines or scores
        for its, score, baseline in zip(whole.curves, scores, baselines, strict=True):
            p_value = None if score is baseline else _p_value(experiment, baseline, score)
            entries.append(Entry(name, replace(whole, scores=tuple(its)), score, p_value))
    return entries


def _choices(shared: dict[str, Any]) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """Part the options and parameters that have a list of values from those that have one."""
    given = {key: value for key, value in shared.items() if value is not None}
    params = given.pop("set", {})
    choices = {
        key: value
        for key, value in (given | params).items()
        if isinstance(value, list) and key not in ("dims", "energy")
    }
    single = {key: value for key, value in given.items() if key not in choices}
    single["set"] = {key: value for key, value in params.items() if key not in choices}
    return choices, Recogniser(**single).asked()


def _variants(
    name: str, given: object, shared: dict[str, Any], choices: dict[str, list[Any]]
) -> Iterator[tuple[str, Recogniser, bool]]:
    """Yield a name, a recogniser, and whether fewer dims will do, for each choice that applies."""
    own = _parse(given) if isinstance(given, str) else _keywords(given)
    seen = set()
    for values in product(*choices.values()):
        picks = {
            key: value
            for key, value in zip(choices, values, strict=True)
            if key not in own | own.get("set", {})
        }
        options = {key: value for key, value in picks.items() if key in defaults_of(Recogniser)}
        params = shared["set"] | {key: value for key, value in picks.items() if key not in options}
        chain = _with_shared(own, shared | Recogniser(**options).asked() | {"set": params})
        applied = {"preset", *chain.asked(), *(chain.set or {})}
        words = [name, *(_word(key, value) for key, value in picks.items() if key in applied)]
        if (whole_name := "+".join(filter(None, words))) not in seen:
            seen.add(whole_name)
            yield whole_name, chain, "dims" not in own


def _word(key: str, value: Any) -> str:
    if key in _WORDS:
        return value if isinstance(value, str) else name_of(key, value)
    return f"{key}{'' if key in ('skip', 'neighbors') else '='}{value}"


def _keywords(given: object) -> dict[str, Any]:
    if isinstance(given, Recogniser):
        return given.asked()
    return {"method" if hasattr(given, "transform") else "classifier": given}


def _name(given: object) -> str:
    if isinstance(given, str):
        return given
    return "+".join(_word(*each) for each in _keywords(given).items()) or "eigenfaces"


def _parse(name: str) -> dict[str, Any]:
    own: dict[str, Any] = {}
    for word in re.split(r"\s*(?<!\de)\+\s*", name.strip()):
        value: object = word.lower()
        key = next((option for option, words in _WORDS.items() if value in words), None)
        if key is None and word.isdecimal():
            key = "dims"
        elif numbered := re.fullmatch(r"(skip|neighbors)(\d{1,9})", word.lower()):
            key, value = numbered[1], int(numbered[2])
        elif value == AUTO:
            key = "dims"
        elif value == "normalize":
            key, value = "normalize", True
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
                "and any of skip3, neighbors3, no-center, normalize and NAME=VALUE."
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
