"""Turns names like `lbp+cosine+40`, and options that hold lists, into recognisers to compare."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from eigenfaces.choices import (
    AUTO,
    DEFAULT_STEPS,
    KERNELS,
    METRICS,
    PRESETS,
    STEPS,
    parse_setting,
)
from eigenfaces.errors import UsageError
from eigenfaces.estimator import defaults_of
from eigenfaces.recogniser import Recogniser
from eigenfaces.steps import OPTIONS, find_step, load_step, name_of, params_of

_WORDS: dict[str, Container[object]] = {
    "preset": PRESETS,
    **STEPS,
    "metric": METRICS,
    "kernel": KERNELS,
}


def variants(
    recognisers: Sequence[Any] | Mapping[str, Any] | None,
    keywords: dict[str, Any],
    standard: Sequence[str],
) -> list[tuple[str, Recogniser, bool]]:
    """Return each one's name, the recogniser, and whether fewer dims than are asked for will do."""
    choices, shared = _choices(keywords)
    if recognisers is None:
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

    return chains


def _choices(shared: dict[str, Any]) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    """Separate the options and parameters that have a list of values from those that have one."""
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
