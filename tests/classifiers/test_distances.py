from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel

from eigenfaces.classifiers.distances import DISTANCES

PEERS = {
    "sqeuclidean": lambda p, g: cdist(p, g, "sqeuclidean"),
    "l1": lambda p, g: cdist(p, g, "cityblock"),
    "cosine": lambda p, g: cdist(p, g, "cosine"),
    "chi2": lambda p, g: -additive_chi2_kernel(p.copy(), g.copy()),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("metric", PEERS)
def test_each_step_of_a_sweep_is_the_plain_distance(metric, seed):
    rng = np.random.default_rng(seed)
    gallery, probes = rng.random((300, 700)), rng.random((9, 700))
    gallery[:, 5::3] = probes[:, 5::2] = 0
    stops = sorted([1, *rng.choice(range(2, 701), 3, replace=False)])
    steps = [slice(*ends) for ends in pairwise([0, *stops])]
    for stop, found in zip(stops, DISTANCES[metric](probes, gallery, steps), strict=True):
        assert_allclose(found, PEERS[metric](probes[:, :stop], gallery[:, :stop]), atol=1e-9)
