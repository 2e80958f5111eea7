"""Says what a result was computed from: the data, the splits and the recogniser."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from eigenfaces.datasets.duplicates import people_sharing_images
from eigenfaces.errors import first_few
from eigenfaces.output.text import counted
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.plugins import load_features, load_method

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.experiments.evaluation import Evaluation
    from eigenfaces.experiments.experiment import Experiment
    from eigenfaces.recognition.settings import Settings

_TUNING_NOTE = "the accurate recipe was tuned with test images of ORL, Yale A and Yale B in view"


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


def training_text(experiment: Experiment) -> str:
    """Which images the first split trains on."""
    rule = experiment.rule
    size = counted(rule.numbers[-1], "image")
    if rule.sweeps_size:
        size = f"{rule.numbers[0]} to {size}"
    text = {
        "first": f"each person's first {size}",
        "random": f"{size} of each person, drawn with seed {experiment.seed}",
        "odd": "each person's odd images",
        "kfold": f"all but one of {rule.numbers[0]} folds, drawn with seed {experiment.seed}",
        "loo": "all images but one",
        "files": f"the images listed in {rule.text}",
        "all": "every image",
    }[rule.kind]
    return text if rule.sweeps_size else f"{text} ({experiment.splits[0].trains.sum()})"


def protocol_text(experiment: Experiment) -> str:
    first, n_splits = experiment.splits[0], len(experiment.splits)
    n_test = first.tests.sum()
    if experiment.model:
        return f"a model that holds {first.trains.sum()} images, tested on {n_test} others"
    rest = "the test data" if experiment.rule.kind == "all" else "the rest"
    count = "" if experiment.rule.sweeps_size else f" ({n_test})"
    again = f"; {n_splits} splits, each with its own fit" if n_splits > 1 else ""
    return f"train on {training_text(experiment)}, test on {rest}{count}{again}"


def method_text(settings: Settings) -> str:
    method = load_method(settings.method)
    text = f"{method.title} ({settings.kernel})" if settings.method == "kernel" else method.title
    if settings.features != "pixels":
        text += f" of {load_features(settings.features).title}"
    if method.reduces:
        text += f", mean {'removed' if settings.center else 'kept in'}"
    if settings.skip:
        text += f", first {counted(settings.skip, 'component')} skipped"
    return text


def recogniser_text(settings: Settings) -> str:
    votes = settings.neighbors
    voters = "nearest neighbour" if votes == 1 else f"vote of {votes} neighbours"
    by_columns = load_method(settings.method).keeps_lines and settings.metric == "sqeuclidean"
    metric = "the sum of the columns' distances" if by_columns else METRICS[settings.metric].title
    return f"{method_text(settings)}; {voters} by {metric}"


def heading(evaluation: Evaluation, sets: list[FaceSet]) -> dict[str, str]:
    """The lines above a result. `sets` are the data as it was read, then any test data."""
    lines = dict(zip(("Data", "Test data"), map(dataset_text, sets), strict=False))
    lines["Protocol"] = protocol_text(evaluation.experiment)
    lines["Method"] = recogniser_text(evaluation.settings)
    return lines | caveats(evaluation)


def caveats(evaluation: Evaluation) -> dict[str, str]:
    """What must be said wherever the rates are given."""
    left_out = {
        "that the model was trained on": evaluation.experiment.left_out_trained,
        "of people it does not know": evaluation.experiment.left_out_strangers,
    }
    lines = {}
    if any(left_out.values()):
        parts = [f"{counted(count, 'image')} {why}" for why, count in left_out.items() if count]
        lines["Left out"] = ", and ".join(parts)
    if evaluation.n_duplicates:
        copies = counted(evaluation.n_duplicates, "test image")
        if (n_splits := len(evaluation.experiment.splits)) > 1:
            copies = f"over all {n_splits} splits, {copies}"
        lines["Duplicates"] = f"{copies} identical to a training image, which flatters the rate"
    lines |= shared_images(evaluation.experiment.faces)
    if any(score.dims_differ for score in evaluation.scores):
        lines["Dims"] = "where the splits keep different numbers of dims, the median is shown"
    settings = evaluation.settings
    if load_features(settings.features).is_tuned or load_method(settings.method).is_tuned:
        lines["Note"] = _TUNING_NOTE
    return lines


def document(evaluation: Evaluation, sets: list[FaceSet]) -> dict[str, Any]:
    """The same as `heading`, for JSON."""
    experiment = evaluation.experiment
    protocol = {
        "split": experiment.rule.text,
        "repeats": experiment.repeats,
        "seed": experiment.seed,
    }
    return {
        "dataset": dataset_record(sets[0]),
        "test_dataset": dataset_record(sets[1]) if sets[1:] else None,
        "settings": protocol | asdict(evaluation.settings),
        "splits": len(experiment.splits),
        "train_images": int(experiment.splits[0].trains.sum()),
        "duplicates_across_split": evaluation.n_duplicates,
        "left_out": {
            "trained_on": experiment.left_out_trained,
            "unknown_people": experiment.left_out_strangers,
        },
    }
