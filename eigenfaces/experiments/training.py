"""Trains a model on the training side of a split."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from eigenfaces.choices import DEFAULT_FALSE_ACCEPT, parse_false_accept
from eigenfaces.errors import UsageError
from eigenfaces.experiments.experiment import Experiment, plan_experiment
from eigenfaces.recognition.dimensions import Wanted
from eigenfaces.recognition.model import Model, build_model
from eigenfaces.recognition.presets import Recogniser
from eigenfaces.recognition.settings import Settings, choose_settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from eigenfaces.choices import Dims, Energy
    from eigenfaces.datasets.faces import FaceSet


def train(
    faces: FaceSet,
    *,
    dims: Dims | None = None,
    energy: Energy | None = None,
    split: str | None = None,
    seed: int | None = None,
    false_accept: float = DEFAULT_FALSE_ACCEPT,
    **recogniser: Unpack[Recogniser],
) -> Model:
    """Build the basis and the gallery from the images that `split` (first:5) trains on.

    The model keeps the largest of `dims`, or enough for the largest `energy`; by default 100
    dimensions, or all there are if fewer. `false_accept` is what `identify` will use unless told.
    """
    experiment = plan_experiment(faces, None, split, None, seed, must_test=False)
    settings, wanted = choose_settings(recogniser), Wanted.parse(dims, energy)
    return train_on(experiment, settings, wanted, parse_false_accept(false_accept))


def train_on(
    experiment: Experiment,
    settings: Settings,
    wanted: Wanted,
    false_accept: float = DEFAULT_FALSE_ACCEPT,
) -> Model:
    if len(experiment.splits) > 1:
        raise UsageError(
            f"--split {experiment.rule.text} makes {len(experiment.splits)} splits, and a model "
            "needs one. Use first:5, odd, random:5, one index file, or all."
        )
    experiment.check_neighbors(settings)
    trains = experiment.splits[0].trains
    gallery = experiment.faces if trains.all() else experiment.faces.select(trains)
    model = build_model(gallery, experiment.rule.text, settings, wanted)
    return replace(model, false_accept=false_accept)
