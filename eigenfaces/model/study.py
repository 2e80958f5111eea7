"""Everything that a report shows."""

from typing import NamedTuple

import numpy as np

from eigenfaces.experiments.analysis import Analysis, analyze
from eigenfaces.experiments.evaluation import Evaluation, sweep
from eigenfaces.model.model import Model
from eigenfaces.model.reconstruction import Reconstruction, reconstruct, ten_steps_to
from eigenfaces.model.training import fit_model
from eigenfaces.recogniser import Recogniser

_REBUILT_DIMS = [1, 5, 10, 20, 50, 100, 200]


class Study(NamedTuple):
    evaluation: Evaluation  # with a sweep to plot, even if one result was asked for
    analysis: Analysis
    model: Model  # of the first split
    reconstructions: list[Reconstruction]  # of a training face, then of a test face


def study_of(evaluation: Evaluation, model: Model | None) -> Study:
    analysis, experiment, recogniser = (
        analyze(evaluation),
        evaluation.experiment,
        evaluation.recogniser,
    )
    split = experiment.splits[0]
    first = experiment._replace(splits=[split])
    model = model or fit_model(first, recogniser)

    plain = fit_model(first, Recogniser(dims=_REBUILT_DIMS), or_fewer=True)
    indices = np.arange(len(experiment.faces))
    faces = [experiment.faces.select(indices == each[0]) for each in (split.train, split.test)]
    rebuilt = [reconstruct(plain, face, dims=plain.recogniser.sweep_)[0] for face in faces]
    if len(evaluation.scores) == 1 and model.recogniser.reduces_:
        steps = recogniser.but(dims=ten_steps_to(evaluation.best.dims), energy=None)
        evaluation = sweep(experiment, steps, or_fewer=True)
    return Study(evaluation, analysis, model, rebuilt)
