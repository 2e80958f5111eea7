"""Images and the splits drawn from them: what any recogniser can be tried on."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from eigenfaces.choices import DEFAULT_SPLIT, Corruption, SplitRule, parse_corruption, parse_split
from eigenfaces.datasets.faces import FaceSet, check_is_a_set
from eigenfaces.datasets.names import natural_key, portable, spelled_as
from eigenfaces.dims import Dims
from eigenfaces.errors import DataError, UsageError, first_few
from eigenfaces.estimator import Layout
from eigenfaces.experiments.shortcuts import do_fits, fitter_for
from eigenfaces.experiments.splits import Split, given_splits, make_splits
from eigenfaces.recipe import Keywords, resolve

if TYPE_CHECKING:
    from eigenfaces.arrays import Integers, Samples
    from eigenfaces.chain import Chain, Fit
    from eigenfaces.estimator import Step

Result = TypeVar("Result")


class Experiment(NamedTuple):
    faces: FaceSet  # with a test set or a model, both sets together
    rule: SplitRule
    splits: list[Split]
    repeats: int = 1
    seed: int | None = 0  # unknown for a model
    fitted: Fit | None = None  # a model's, which stands in for fitting
    left_out_trained: int = 0  # a model's own images, which it is not tried on
    strangers: FaceSet | None = None  # test images of people who are not trained on
    corruption: Corruption | None = None
    clean_splits: Sequence[Split] = ()  # as they were before it
    sets: Sequence[FaceSet] = ()  # the data as it was given, and then any test data

    @property
    def held_out(self) -> FaceSet:
        """The images that the first split tests on."""
        return self.faces.select(self.splits[0].tests)

    @property
    def n_splits(self) -> int:
        """How many were drawn. With corruption, each is run once for each level."""
        return len(self.clean_splits or self.splits)

    @property
    def drawn(self) -> list[tuple[Integers, Integers]]:
        """Each split's training and test indices, among the unspoiled faces."""
        return [(split.train, split.test) for split in self.clean_splits or self.splits]

    @property
    def sweeps_level(self) -> bool:
        return self.corruption is not None and len(self.corruption.levels) > 1

    def corrupted(self, corrupt: str | None, seed: int | None) -> Experiment:
        if corrupt is None:
            return self
        from eigenfaces.experiments.corruption import with_spoiled_tests

        corruption = parse_corruption(corrupt)
        faces, splits = with_spoiled_tests(self.faces, self.splits, corruption, int(seed or 0))
        return self._replace(
            faces=faces, splits=splits, corruption=corruption, clean_splits=self.splits
        )

    def portable(self) -> Experiment:
        rule = self.rule._replace(text=portable(self.rule.text))
        return self._replace(
            faces=self.faces.portable(), rule=rule, sets=[each.portable() for each in self.sets]
        )

    def resolve(self, keywords: Keywords) -> Chain:
        """Return the chain that the keywords ask for. With a model, only the dims are open."""
        if self.fitted:
            return self.fitted.chain.at(Dims.of(keywords.get("dims"), keywords.get("energy")))
        return resolve(keywords, Layout.of(self.faces.images[self.splits[0].train[0]]), self.seed)

    def run(
        self, chain: Chain, score: Callable[[Split, Fit, Samples], Result]
    ) -> tuple[list[Result], dict[str, Step]]:
        """Fit the chain afresh to each split, and score it on the test images' projections.

        Return the scores, and the steps with None for a parameter that the fits differ in.
        """
        images, people = self.faces.images, self.faces.person_numbers
        if self.fitted:
            fit = self.fitted.at(chain.dims)
            return [score(s, fit, fit.project(images[s.tests])) for s in self.splits], fit.steps

        subsets, settled = [split.trains for split in self.splits], []
        fitter = fitter_for(chain, images, people, subsets)

        def run_split(split: Split) -> Result:
            dims = chain.dims
            if dims.auto:
                from eigenfaces.experiments.tuning import cross_validate

                dims = cross_validate(dims, fitter, people, split.train)
            fit, probes = fitter(dims, split.train, split.test)
            settled.append({role: step.settled() for role, step in fit.steps.items()})
            return score(split, fit, probes)

        scores = do_fits(run_split, self.splits, "Splits", chain, np.any(subsets, axis=0).sum())
        return scores, {
            role: step.clone(**_agreed([each[role] for each in settled]))
            for role, step in chain.steps.items()
        }

    def count_duplicates(self) -> int:
        """Count, over all splits, the test images whose pixels are those of a training image."""
        return sum(
            int(split.tests[group].sum())
            for group in self.faces.duplicates
            for split in self.splits
            if split.trains[group].any()
        )

    def check_one_size(self) -> None:
        if self.sweeps_level:
            raise UsageError(
                "Only the rates of `evaluate` and `compare` can show several levels of "
                "--corrupt. Choose one."
            )
        if self.rule.sweeps_size:
            raise UsageError(
                f"--split {self.rule.text} sweeps the training size, which only the rates of "
                f"`evaluate` and `compare` can show. Choose one size, such as {self.rule.kind}:5."
            )


def plan_experiment(
    faces: FaceSet,
    test_faces: FaceSet | None = None,
    split: Any = None,
    repeats: int | None = None,
    seed: int | None = None,
    corrupt: str | None = None,
    *,
    must_test: bool = True,
) -> Experiment:
    """The default split is first:5. Given `test_faces`, all of `faces` train."""
    sets = [faces] if test_faces is None else [faces, test_faces]
    for each in sets:
        check_is_a_set(each)
    repeats, seed = 1 if repeats is None else int(repeats), int(seed or 0)
    split = ("all" if test_faces else DEFAULT_SPLIT) if split is None else split
    is_named = isinstance(split, str | os.PathLike)
    rule = parse_split(os.fspath(split)) if is_named else SplitRule("given", text="given")
    strangers = None
    if test_faces is None and not is_named and repeats == 1:
        splits = given_splits(faces, split)
    elif test_faces is None:
        splits = make_splits(faces, rule, repeats, seed, must_test)
    elif rule.kind == "all" and repeats == 1:
        test_faces = _matched_by_name(test_faces, faces)
        is_known = np.isin(test_faces.labels, faces.labels)
        strangers = test_faces.select(~is_known)
        faces, splits = joined(faces, test_faces.select(is_known))
    else:
        raise UsageError("With --test-data, all of --data trains. Leave out --split and --repeats.")
    if must_test and not strangers:
        check_there_is_a_choice(faces)
    if faces.finds is not None:
        faces.check_one_face_each(np.any([each.trains for each in splits], axis=0))
    return Experiment(faces, rule, splits, repeats, seed, strangers=strangers, sets=sets).corrupted(
        corrupt, seed
    )


def _agreed(params: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        name: value if all(each[name] is value or each[name] == value for each in params) else None
        for name, value in params[0].items()
    }


def _matched_by_name(test_faces: FaceSet, faces: FaceSet) -> FaceSet:
    test_faces.check_is_like(faces, "Fit both with --size.")
    labels = spelled_as(faces.people, test_faces.labels.tolist())
    if set(labels).isdisjoint(faces.people):
        strangers = sorted(set(labels), key=natural_key)
        raise DataError(
            f"{test_faces.source} has people ({first_few(strangers)}) who are not among those of "
            f"{faces.source} ({first_few(faces.people)}). "
            "Give each person one name in both."
        )
    return replace(test_faces, labels=np.array(labels))


def joined(gallery: FaceSet, probes: FaceSet) -> tuple[FaceSet, list[Split]]:
    trains = np.arange(len(gallery) + len(probes)) < len(gallery)
    return gallery.followed_by(probes), [Split(trains, ~trains)]


def check_there_is_a_choice(faces: FaceSet) -> None:
    if len(faces.people) < 2:
        raise DataError(
            f"Only one person from {faces.source} is trained on, so no answer could be wrong. "
            "Train on at least two people."
        )
