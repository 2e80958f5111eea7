"""Everything that a report shows."""

from typing import NamedTuple

import numpy as np

from eigenfaces.errors import DataError
from eigenfaces.experiments.analysis import Analysis, analyze
from eigenfaces.experiments.evaluation import Evaluation, sweep
from eigenfaces.experiments.training import train_on
from eigenfaces.recognition.dimensions import Wanted, ten_steps_to
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.plugins import load_method
from eigenfaces.recognition.reconstruction import Reconstruction, reconstruct
from eigenfaces.recognition.settings import Settings

_REBUILT_DIMS = [1, 5, 10, 20, 50, 100, 200]


class Study(NamedTuple):
    evaluation: Evaluation  # with a sweep to plot, even if one result was asked for
    analysis: Analysis
    model: Model  # of the first split
    reconstructions: list[Reconstruction]  # of a training face, then of a test face
    has_open_set: bool  # whether the experiment allows the refits that `analysis.open_set` takes


def study_of(evaluation: Evaluation) -> Study:
    analysis, experiment = analyze(evaluation), evaluation.experiment
    split = experiment.splits[0]
    first = experiment._replace(splits=[split])
    model = experiment.model or train_on(first, evaluation.settings, evaluation.wanted)

    wanted = Wanted(_REBUILT_DIMS, or_fewer=True)
    plain = train_on(first, Settings(), wanted)
    places = np.arange(len(experiment.faces))
    faces = [experiment.faces.select(places == each[0]) for each in (split.train, split.test)]
    rebuilt = [reconstruct(plain, face, dims=plain.choose_dims(wanted))[0] for face in faces]
    if len(evaluation.scores) == 1 and load_method(evaluation.settings.method).reduces:
        steps = Wanted(ten_steps_to(evaluation.best.dims), or_fewer=True)
        evaluation = sweep(experiment, evaluation.settings, steps)
    return Study(evaluation, analysis, model, rebuilt, _has_open_set(analysis))


def _has_open_set(analysis: Analysis) -> bool:
    try:
        return analysis.open_set.n_impostors > 0
    except DataError:
        return False
