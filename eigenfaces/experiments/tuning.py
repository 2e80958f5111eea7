"""Choices that are made by cross-validation inside a training set."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.arrays import grouped
from eigenfaces.dims import Dims
from eigenfaces.errors import DataError
from eigenfaces.experiments.shortcuts import Fitter, fitter_for

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenfaces.arrays import Integers
    from eigenfaces.chain import Chain, Fit

_FOLDS = 5


def tuned_fit(chain: Chain, images: NDArray[Any], people: Integers) -> Fit:
    """Fit the chain to all the images, having made the choices that it leaves open."""
    dims = chain.dims
    if dims.auto:
        fitter = fitter_for(chain, images, people, [np.ones(len(images), bool)])
        dims = cross_validate(dims, fitter, people, np.arange(len(images)))
    fit = chain.at(dims).fit(images, people)
    return fit._replace(chain=fit.chain.at(chain.dims))


def cross_validate(dims: Dims, fitter: Fitter, people: Integers, train: Integers) -> Dims:
    """Return the dims that name most of the training images, when each is held out in its turn.

    Of equally good dims it takes the largest, as a fold has fewer images to fit than the whole.
    """
    candidates = fitter(dims, train, train[:1])[0].counts
    # Each person's images are dealt into the folds in order. An only image is never held out.
    folds = np.full(len(train), -1)
    for its in grouped(people[train]):
        folds[its] = np.arange(len(its)) % _FOLDS if len(its) > 1 else -1
    n_right = np.zeros(len(candidates))
    for held in (folds == fold for fold in range(folds.max() + 1) if len(candidates) > 1):
        with suppress(DataError):  # The rest are too few to fit, so this fold has no say.
            fit, probes = fitter(Dims(tuple(candidates)).lenient, train[~held], train[held])
            right = (fit.answers(probes) == people[train[held]]).sum(axis=1)
            # A fold that has fewer dims than a candidate answers with all that it has.
            n_right += right.take(np.searchsorted(fit.counts, candidates), mode="clip")
    return Dims((candidates[int(np.flatnonzero(n_right == n_right.max())[-1])],)).lenient
