"""Fisher's directions within the KL space: people far apart, each person's images close."""

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Integers
from eigenfaces.errors import DataError
from eigenfaces.recognition.fitting import Fit, Method, basis_arrays, count_axes
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need, Spectrum
from eigenfaces.whitening import class_means, whitening

SHRINKAGE = 0.3


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    people = pool.people[train]
    if people.min() == people.max():
        raise DataError("Fisherfaces tell people apart. Train on at least two.")
    route, kl_points = pool.solve_kl(train, settings.center)
    rank = count_axes(route.spectrum)
    points, _ = kl_points(train[:0], rank)

    # Once the scatter within people is I, Fisher's directions are the KL axes of their means.
    means, rows = class_means(points, people)
    whiten = whitening(points - means[rows], SHRINKAGE)
    weights = np.sqrt(np.bincount(rows) * len(means) / len(points))
    between = kl.solve((means - points.mean(axis=0)) * weights[:, None] @ whiten, False, need)
    directions = whiten @ between.transform(len(means) - 1).basis.T

    def shortcut(others: Integers, n: int) -> tuple[Floats, Floats]:
        return points @ directions[:, :n], kl_points(others, rank)[1] @ directions[:, :n]

    spectrum = Spectrum(between.spectrum.eigenvalues[: len(means) - 1], between.spectrum.rest)
    return Fit(spectrum, lambda n: basis_arrays(route.mixed(directions[:, :n])), shortcut)


METHOD = Method("Fisherfaces", fit)
