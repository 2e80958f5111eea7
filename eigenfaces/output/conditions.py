"""Says what a result was computed from: the data, the splits and the recogniser."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.choices import CORRUPTIONS, METRICS, is_auto
from eigenfaces.datasets.duplicates import people_sharing_images
from eigenfaces.errors import first_few
from eigenfaces.estimator import defaults_of
from eigenfaces.output.text import counted
from eigenfaces.steps import OPTION_DEFAULTS, OPTIONS, Step, is_ours, name_of, settings_of

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.experiments.evaluation import Evaluation, Score
    from eigenfaces.experiments.experiment import Experiment

_TUNING_NOTE = "the recipe was tuned with test images of ORL and other public sets in view"
_UNUSED_BY_KERNEL = {"rbf": ["degree"], "linear": ["degree", "gamma"]}


def dataset_record(faces: FaceSet) -> dict[str, object]:
    return {
        "source": faces.source,
        "people": len(faces.people),
        "images": len(faces),
        "width": faces.width,
        "height": faces.height,
    }


def dataset_text(faces: FaceSet) -> str:
    people = counted(len(faces.people), "person", "people")
    return (
        f"{faces.source}, {people}, {counted(len(faces), 'image')} of {faces.width}x{faces.height}"
    )


def shared_images(faces: FaceSet) -> dict[str, str]:
    """The caveat, if there is need of one, that identical pixels carry different names."""
    if not (groups := people_sharing_images(faces)):
        return {}
    people = first_few([" = ".join(group) for group in groups], 6)
    return {
        "Same image": f"identical images carry different people's names ({people}), "
        "which caps the rate"
    }


def size_text(size: float) -> str:
    return f"{size:g}" if size >= 1 else f"{100 * size:g}%"


def case_text(experiment: Experiment, score: Score) -> str:
    """Name a score's training size and level of corruption, where they are swept."""
    parts = []
    if size := score.train_size:
        parts.append(counted(int(size), "image") if size >= 1 else size_text(size))
    if experiment.corruption and experiment.sweeps_level:
        parts.append(f"{experiment.corruption.kind} {score.level:g}")
    return ", ".join(parts)


def training_text(experiment: Experiment) -> str:
    """Which images the first split trains on."""
    rule = experiment.rule
    first, last = rule.numbers[0], rule.numbers[-1]
    if len(rule.numbers) == last - first + 1 > 1:
        size = f"{first} to {last} images"
    else:
        noun = "of the images" if last < 1 else "image" if last == 1 else "images"
        size = f"{', '.join(map(size_text, rule.numbers))} {noun}"
    text = {
        "first": f"each person's first {size}",
        "random": f"{size} of each person, drawn with seed {experiment.seed}",
        "odd": "each person's odd images",
        "kfold": f"all but one of {first} folds, drawn with seed {experiment.seed}",
        "loo": "all images but one",
        "files": f"the images listed in {rule.text}",
        "given": "the images that were given",
        "all": "every image",
    }[rule.kind]
    return text if rule.sweeps_size else f"{text} ({experiment.splits[0].trains.sum()})"


def protocol_text(experiment: Experiment) -> str:
    first, n_splits = experiment.splits[0], experiment.n_splits
    n_test = first.tests.sum()
    if experiment.fitted:
        return f"a model that holds {first.trains.sum()} images, tested on {n_test} others"
    rest = "the test data" if experiment.rule.kind == "all" else "the rest"
    count = "" if experiment.rule.sweeps_size else f" ({n_test})"
    again = f"; {n_splits} splits, each with its own fit" if n_splits > 1 else ""
    return f"train on {training_text(experiment)}, test on {rest}{count}{again}"


def settings_record(steps: Mapping[str, Step]) -> dict[str, object]:
    """Return each step's name, and every parameter under the name that --set takes for it."""
    record: dict[str, object] = {role: name_of(role, step) for role, step in steps.items()}
    record |= {
        name: default if is_ours(steps[OPTIONS[name]]) else None
        for name, default in OPTION_DEFAULTS.items()
    }
    settings = {role: settings_of(step) for role, step in steps.items()}
    for role, its in settings.items():
        for name, value in its.items():
            is_shared = sum(name in each for each in settings.values()) > 1
            is_taken = name in (*steps, *OPTIONS, "split", "repeats", "seed")
            key = (
                name
                if OPTIONS.get(name) == role or not (is_shared or is_taken)
                else f"{role}.{name}"
            )
            value = value.item() if isinstance(value, np.generic) else value
            is_plain = isinstance(value, str | int | None) or (
                isinstance(value, float) and np.isfinite(value)
            )
            record[key] = value if is_plain else _spelled(value)
    return record


def recogniser_text(steps: Mapping[str, Step]) -> str:
    features, method, classifier = steps.values()
    text = _step_text(method)
    if name_of("features", features) != "pixels" or features.normalize:
        text += f" of {_step_text(features)}"
    if is_ours(method) and hasattr(method, "center"):
        text += f", mean {'removed' if method.center else 'kept in'}"
        text += f", first {counted(method.skip, 'component')} skipped" if method.skip else ""
    if name_of("classifier", classifier) != "nearest":
        return f"{text}; {_step_text(classifier)}"
    votes = classifier.neighbors
    voters = "nearest neighbour" if votes == 1 else f"vote of {votes} neighbours"
    by_columns = classifier.block > 1 and classifier.metric == "sqeuclidean"
    metric = "the sum of the columns' distances" if by_columns else METRICS[classifier.metric]
    return f"{text}; {voters} by {metric}"


def _step_text(step: Step) -> str:
    """Name a step with its parameters: all of ours, and of another's those that were changed."""
    settings = settings_of(step)
    if is_ours(step):
        unused = ["skip", "center", *_UNUSED_BY_KERNEL.get(settings.get("kernel", ""), ())]
        shown = {
            name: "auto" if value is None else value
            for name, value in settings.items()
            if name not in unused and (name != "normalize" or value)
        }
    else:
        defaults = defaults_of(type(step))
        shown = {
            name: value
            for name, value in settings.items()
            if _spelled(value) != _spelled(defaults.get(name))
        }
    title = step.title if is_ours(step) else type(step).__name__
    params = ", ".join(f"{name}={_spelled(value)}" for name, value in shown.items())
    return f"{title} ({params})" if params else str(title)


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return " ".join(str(getattr(value, "__name__", value)).split())


def heading(evaluation: Evaluation, sets: list[FaceSet]) -> dict[str, str]:
    """The lines above a result. `sets` are the data as it was read, then any test data."""
    lines = dict(zip(("Data", "Test data"), map(dataset_text, sets), strict=False))
    lines["Protocol"] = protocol_text(evaluation.experiment)
    if corruption := evaluation.experiment.corruption:
        levels = ", ".join(f"{level:g}" for level in corruption.levels)
        lines["Spoiled"] = f"test images only; {CORRUPTIONS[corruption.kind][0]}: {levels}"
    lines["Method"] = recogniser_text(evaluation.steps)
    return lines


def faceless_tests(experiment: Experiment) -> list[str]:
    faces = experiment.faces
    if faces.finds is None:
        return []
    tested = np.any([split.tests for split in experiment.splits], axis=0)
    return list(dict.fromkeys(faces.names[tested & faces.faceless].tolist()))


def caveats(evaluation: Evaluation) -> dict[str, str]:
    """What must be said wherever the rates are given."""
    experiment, strangers = evaluation.experiment, evaluation.experiment.strangers
    names = first_few(strangers.people) if strangers else ""
    left_out = {
        "that the model was trained on": experiment.left_out_trained,
        f"of people it does not know ({names})": len(strangers or ()),
    }
    lines = {}
    if any(left_out.values()):
        parts = [f"{counted(count, 'image')} {why}" for why, count in left_out.items() if count]
        lines["Left out"] = ", and ".join(parts)
    if faceless := faceless_tests(experiment):
        lines["No face"] = f"none was found in {', '.join(faceless)}, which counts as wrong"
    if n_duplicates := evaluation.n_duplicates:
        copies = counted(n_duplicates, "test image")
        if (n_splits := evaluation.experiment.n_splits) > 1:
            copies = f"over all {n_splits} splits, {copies}"
        lines["Duplicates"] = f"{copies} identical to a training image, which flatters the rate"
    lines |= shared_images(evaluation.experiment.faces)
    if is_auto(evaluation.recogniser.dims) and not evaluation.experiment.fitted:
        median = "; the median is shown" if evaluation.experiment.n_splits > 1 else ""
        lines["Dims"] = f"chosen by cross-validation in each split's training images{median}"
    elif any(score.dims_differ for score in evaluation.scores):
        lines["Dims"] = "where the splits keep different numbers of dims, the median is shown"
    if any(is_ours(step) and step.is_tuned for step in evaluation.steps.values()):
        lines["Note"] = _TUNING_NOTE
    return lines


def document(evaluation: Evaluation, sets: list[FaceSet]) -> dict[str, Any]:
    """The same as `heading`, for JSON."""
    experiment = evaluation.experiment
    protocol = {
        "split": experiment.rule.text,
        "repeats": experiment.repeats,
        "seed": experiment.seed,
        "corrupt": experiment.corruption and experiment.corruption.kind,
    }
    return {
        "dataset": dataset_record(sets[0]),
        "test_dataset": dataset_record(sets[1]) if sets[1:] else None,
        "settings": protocol | settings_record(evaluation.steps),
        "splits": experiment.n_splits,
        "train_images": int(experiment.splits[0].trains.sum()),
        "no_face": faceless_tests(experiment),
        "duplicates_across_split": evaluation.n_duplicates,
        "left_out": {
            "trained_on": experiment.left_out_trained,
            "unknown_people": len(experiment.strangers or ()),
        },
    }
