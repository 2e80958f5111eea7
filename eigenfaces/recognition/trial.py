"""One recogniser, fitted to some images of a pool and ready to match others."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Integers, Samples
from eigenfaces.recognition.dimensions import Wanted
from eigenfaces.recognition.matching import Matcher, spread_of, without_skipped
from eigenfaces.recognition.plugins import load_method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings


class Trial(NamedTuple):
    matcher: Matcher
    probes: Samples
    sweep: list[int]
    energies: Floats  # in the first 1, 2 .. dimensions


def run_trial(
    pool: Pool, train: Integers, test: Integers, settings: Settings, wanted: Wanted
) -> Trial:
    method = load_method(settings.method)
    fit = method.fit(pool, train, settings, wanted.need(settings))
    sweep = wanted.settle(fit.spectrum, settings)
    n_components = settings.skip + sweep[-1]
    if fit.shortcut:
        both = fit.shortcut(test, n_components)
    else:
        arrays = fit.arrays(n_components)
        both = method.project(arrays, pool.rows[train]), method.project(arrays, pool.rows[test])
    gallery, probes = (without_skipped(points, settings, sweep[-1]) for points in both)
    matcher = Matcher(settings, sweep[-1], gallery, pool.people[train], spread_of(gallery))
    return Trial(matcher, probes, sweep, fit.spectrum.energies(settings.skip))


def unreduced_trials(
    pool: Pool, settings: Settings, wanted: Wanted
) -> Callable[[Integers, Integers], Trial]:
    """With no reduction, a distance is the same in every split. So measure every pair once."""
    everyone = np.arange(len(pool.rows))
    whole = run_trial(pool, everyone, everyone, settings, wanted)
    distances = whole.matcher.distances(whole.probes)

    def trial(train: Integers, test: Integers) -> Trial:
        matcher = whole.matcher._replace(points=None, people=pool.people[train])
        return whole._replace(matcher=matcher, probes=distances[test][:, train])

    return trial
