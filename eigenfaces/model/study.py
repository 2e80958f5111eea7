"""Everything that a report shows, from as few fits as will do."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigenfaces.chain import Chain
from eigenfaces.dims import Dims, ten_steps_to
from eigenfaces.errors import EigenfacesError
from eigenfaces.experiments.analysis import Analysis, analyze_experiment, with_open_set
from eigenfaces.experiments.evaluation import Evaluation, sweep
from eigenfaces.experiments.experiment import Experiment
from eigenfaces.experiments.rebuilding import has_plain_pixels
from eigenfaces.model import reconstruction
from eigenfaces.model.model import Model
from eigenfaces.model.training import fit_model

FEWEST_PEOPLE = 10  # for a curve of impostors
_REBUILT_DIMS = [1, 2, 5, 10, 20, 50]


class Study(NamedTuple):
    evaluation: Evaluation
    curve: Evaluation  # the same, or a sweep to plot if one result was asked for
    analysis: Analysis  # at the end of the sweep
    model: Model  # of the first split
    rebuilt: reconstruction.Reconstructions | None  # a training face and a test face


def study_of(
    experiment: Experiment, chain: Chain, model: Model | None, sections: Container[str]
) -> Study:
    experiment.check_one_size()
    faces, split, lenient = experiment.faces, experiment.splits[0], chain.at(chain.dims.lenient)
    model = model or fit_model(experiment._replace(splits=[split]), chain)
    # The model of an only split can be scored as it is, if it numbers the people alike.
    is_reusable = (
        not experiment.fitted
        and len(experiment.splits) == 1
        and chain.method.nested
        and np.array_equal(model.gallery.person_numbers, faces.person_numbers[split.train])
    )
    scored = experiment._replace(fitted=model.fit) if is_reusable else experiment
    model = replace(model, fit=model.fit.at(lenient.dims))  # It may keep more than are asked for.
    most = model.dims

    def described(evaluation: Evaluation) -> Evaluation:
        return replace(evaluation, experiment=experiment)

    evaluation = curve = described(sweep(scored, chain))
    analysis = analyze_experiment(scored, lenient)
    analysis = replace(analysis, evaluation=described(analysis.evaluation))
    if "open-set" in sections and len(faces.people) >= FEWEST_PEOPLE:
        with suppress(EigenfacesError):
            analysis = with_open_set(analysis)
    if "rates" in sections and len(evaluation.scores) == 1 and not chain.method.keeps_all:
        steps = Dims(tuple(ten_steps_to(evaluation.best.dims))).lenient
        curve = described(sweep(scored, chain.at(steps)))
    if (last := analysis.evaluation.best).dims > curve.scores[-1].dims:  # The splits' ranks differ.
        curve = replace(curve, scores=(*curve.scores, last))
    is_shown = "summary" in sections or "reconstructions" in sections
    has_eigenfaces = has_plain_pixels(model.fit) and model.fit.method.has_principal_axes
    if not (is_shown and has_eigenfaces and faces.are_images):
        return Study(evaluation, curve, analysis, model, None)

    dims = [*(count for count in _REBUILT_DIMS if count < most), most]
    tests = experiment.held_out
    shown = faces.select(slice(split.train[0], split.train[0] + 1)).followed_by(
        tests.select(slice(1))
    )
    rebuilt = reconstruction.reconstruct(model, shown, dims=dims)
    rebuilt.tests = tests
    return Study(evaluation, curve, analysis, model, rebuilt)
