"""Everything that a report shows, from as few fits as will do."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigenfaces.dims import ten_steps_to
from eigenfaces.errors import EigenfacesError
from eigenfaces.experiments.analysis import Analysis, analyze_experiment, with_open_set
from eigenfaces.experiments.evaluation import Evaluation, sweep
from eigenfaces.experiments.experiment import Experiment
from eigenfaces.model import reconstruction
from eigenfaces.model.model import Model
from eigenfaces.model.thresholds import FEWEST_PEOPLE
from eigenfaces.model.training import fit_model
from eigenfaces.recogniser import Recogniser
from eigenfaces.steps import is_nested

_REBUILT_DIMS = [1, 2, 5, 10, 20, 50]


class Study(NamedTuple):
    evaluation: Evaluation
    curve: Evaluation  # the same, or a sweep to plot if one result was asked for
    analysis: Analysis  # at the end of the sweep
    model: Model  # of the first split
    rebuilt: list[reconstruction.Reconstruction]  # a training face and a test face, if it can
    errors: reconstruction.ErrorCurve | None


def study_of(
    experiment: Experiment, recogniser: Recogniser, model: Model | None, sections: Container[str]
) -> Study:
    experiment.check_one_size()
    faces, split = experiment.faces, experiment.splits[0]
    model = model or fit_model(experiment._replace(splits=[split]), recogniser)
    most = model.choose_dims(recogniser.dims, recogniser.energy, or_fewer=True)[-1]
    if most < model.dims:  # A saved model may keep more than are asked for.
        model = replace(model, recogniser=model.recogniser.cut_to(most))
    # The model of an only split can be scored as it is, if it numbers the people alike.
    is_reusable = (
        not experiment.fitted
        and len(experiment.splits) == 1
        and is_nested(model.recogniser.method_)
        and np.array_equal(model.gallery.person_numbers, faces.person_numbers[split.train])
    )
    scored = experiment._replace(fitted=model.recogniser) if is_reusable else experiment

    def described(evaluation: Evaluation) -> Evaluation:
        return replace(evaluation, experiment=experiment)

    evaluation = curve = described(sweep(scored, recogniser))
    analysis = analyze_experiment(scored, recogniser, or_fewer=True)
    analysis = replace(analysis, evaluation=described(analysis.evaluation))
    if "open-set" in sections and len(faces.people) >= FEWEST_PEOPLE:
        with suppress(EigenfacesError):
            analysis = with_open_set(analysis)
    if "rates" in sections and len(evaluation.scores) == 1 and model.recogniser.reduces_:
        steps = recogniser.but(dims=ten_steps_to(evaluation.best.dims), energy=None)
        curve = described(sweep(scored, steps, or_fewer=True))
    if (last := analysis.evaluation.best).dims > curve.scores[-1].dims:  # The splits' ranks differ.
        curve = replace(curve, scores=(*curve.scores, last))
    is_shown = "summary" in sections or "reconstructions" in sections
    if not (is_shown and reconstruction.can_rebuild(model)):
        return Study(evaluation, curve, analysis, model, [], None)

    dims = [*(count for count in _REBUILT_DIMS if count < most), most]
    tests = experiment.held_out
    shown = faces.select(slice(split.train[0], split.train[0] + 1)).followed_by(
        tests.select(slice(1))
    )
    rebuilt = reconstruction.reconstruct(model, shown, dims=dims)
    return Study(
        evaluation, curve, analysis, model, rebuilt, reconstruction.error_curve(model, tests)
    )
