"""Images and the splits drawn from them: what any recogniser can be tried on."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from eigenfaces.arrays import Integers
from eigenfaces.choices import DEFAULT_SPLIT, SplitRule, parse_split
from eigenfaces.datasets.names import natural_key, portable, spelled_as
from eigenfaces.errors import DataError, UsageError, first_few
from eigenfaces.experiments.overlap import mask_of_images_in
from eigenfaces.experiments.splits import Split, make_splits
from eigenfaces.recognition.plugins import load_method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.trial import Trial, run_trial, unreduced_trials

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recognition.dimensions import Wanted
    from eigenfaces.recognition.model import Model
    from eigenfaces.recognition.settings import Settings

Result = TypeVar("Result")


class Experiment(NamedTuple):
    faces: FaceSet  # with a test set or a model, both sets together
    rule: SplitRule
    splits: list[Split]
    repeats: int = 1
    seed: int | None = 0  # unknown for a model
    model: Model | None = None  # if given, it stands in for fitting
    # Images that a model is not tried on: its own, and those of people it does not know.
    left_out_trained: int = 0
    left_out_strangers: int = 0

    @property
    def held_out(self) -> FaceSet:
        """The images that the first split tests on."""
        return self.faces.select(self.splits[0].tests)

    def portable(self) -> Experiment:
        rule = self.rule._replace(text=portable(self.rule.text))
        return self._replace(faces=self.faces.portable(), rule=rule)

    def run(
        self, settings: Settings, wanted: Wanted, score: Callable[[Split, Trial], Result]
    ) -> list[Result]:
        """Fit the recogniser afresh to every split, and return each one's score."""
        if self.model:
            return [score(self.splits[0], self._model_trial(self.model, wanted))]
        self.check_neighbors(settings)
        reused = np.arange(len(self.faces)) if len(self.splits) > 1 else None
        pool = Pool(self.faces, settings.features, reused)

        trial_of: Callable[[Integers, Integers], Trial]
        if (
            not load_method(settings.method).reduces
            and pool.shares_products
            and len(self.splits) > 3
        ):
            trial_of = unreduced_trials(pool, settings, wanted)
        else:
            trial_of = partial(run_trial, pool, settings=settings, wanted=wanted)
        return pool.do_each(
            lambda split: score(split, trial_of(split.train, split.test)), self.splits, "Splits"
        )

    def check_neighbors(self, settings: Settings) -> None:
        if settings.neighbors > (n_train := int(self.splits[0].trains.sum())):
            raise DataError(
                f"--neighbors {settings.neighbors} is more than the {n_train} training images. "
                "Ask for fewer."
            )

    def check_one_size(self) -> None:
        if self.rule.sweeps_size:
            raise UsageError(
                f"--split {self.rule.text} sweeps the training size, which only the rates of "
                f"`evaluate` can show. Choose one size, such as {self.rule.kind}:5."
            )

    def _model_trial(self, model: Model, wanted: Wanted) -> Trial:
        sweep = model.choose_dims(wanted)
        probes = model.project(self.held_out)
        return Trial(model.matcher(), probes, sweep, model.energies)


def plan_experiment(
    faces: FaceSet,
    test_faces: FaceSet | None = None,
    split: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    *,
    must_test: bool = True,
) -> Experiment:
    """The default split is first:5. Given `test_faces`, all of `faces` train."""
    repeats, seed = 1 if repeats is None else int(repeats), int(seed or 0)
    rule = parse_split(
        ("all" if test_faces else DEFAULT_SPLIT) if split is None else os.fspath(split)
    )
    if test_faces is None:
        splits = make_splits(faces, rule, repeats, seed, must_test)
    elif rule.kind == "all" and repeats == 1:
        faces, splits = _joined(faces, _matched_by_name(test_faces, faces))
    else:
        raise UsageError("With --test-data, all of --data trains. Leave out --split and --repeats.")
    if must_test:
        _check_there_is_a_choice(faces)
    return Experiment(faces, rule, splits, repeats, seed)


def plan_for_model(model: Model, faces: FaceSet) -> Experiment:
    """Try a model on those of its people's faces that it was not trained on."""
    gallery = model.gallery
    model.check_size(faces)
    _check_there_is_a_choice(gallery)
    faces = replace(faces, labels=np.array(spelled_as(gallery.people, faces.labels.tolist())))
    trained = mask_of_images_in(gallery, faces)
    strangers = ~trained & ~np.isin(faces.labels, gallery.labels)
    probes = faces.select(~trained & ~strangers)
    if not probes:
        raise DataError(
            f"No image of {faces.source} is left to test: the model was trained on "
            f"{trained.sum()} of them, and {strangers.sum()} are of people it does not know. "
            f"Name other images of its people ({first_few(gallery.people)}) with --data, "
            "or train with a --split that holds some out."
        )
    both, splits = _joined(gallery, probes)
    return Experiment(
        both,
        SplitRule("model", text=model.split),
        splits,
        seed=None,
        model=model,
        left_out_trained=int(trained.sum()),
        left_out_strangers=int(strangers.sum()),
    )


def _matched_by_name(test_faces: FaceSet, faces: FaceSet) -> FaceSet:
    if test_faces.size != faces.size:
        raise DataError(
            f"The images of {faces.source} are {faces.width}x{faces.height}, but those of "
            f"{test_faces.source} are {test_faces.width}x{test_faces.height}. Fit both with --size."
        )
    labels = spelled_as(faces.people, test_faces.labels.tolist())
    if strangers := sorted(set(labels).difference(faces.people), key=natural_key):
        raise DataError(
            f"{test_faces.source} has people ({first_few(strangers)}) who are not among those of "
            f"{faces.source} ({first_few(faces.people)}). "
            "Give each person one name in both, or choose the shared ones with --people."
        )
    return replace(test_faces, labels=np.array(labels))


def _joined(gallery: FaceSet, probes: FaceSet) -> tuple[FaceSet, list[Split]]:
    trains = np.arange(len(gallery) + len(probes)) < len(gallery)
    return gallery.followed_by(probes), [Split(trains, ~trains)]


def _check_there_is_a_choice(faces: FaceSet) -> None:
    if len(faces.people) < 2:
        raise DataError(
            f"Only one person from {faces.source} is trained on, so no answer could be wrong. "
            "Train on at least two people."
        )
