import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.neighbors import KNeighborsClassifier

from eigenfaces.recognition.distances import sweeper
from eigenfaces.recognition.matching import Matcher
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.settings import Settings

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
    for stop, found in zip(stops, sweeper(gallery, stops, METRICS[metric])(probes), strict=True):
        assert_allclose(found, PEERS[metric](probes[:, :stop], gallery[:, :stop]), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_votes_agree_with_scikit_learn_where_there_is_no_tie(seed):
    rng = np.random.default_rng(seed)
    gallery, probes, people = rng.normal(size=(90, 4)), rng.normal(size=(900, 4)), np.arange(90) % 2
    [chosen] = Matcher(Settings(neighbors=5), 4, gallery, people, np.ones(4)).sweep(probes, [4])
    assert_array_equal(people[chosen], KNeighborsClassifier(5).fit(gallery, people).predict(probes))


def test_of_tied_people_the_nearest_wins():
    gallery, people = np.array([[1.0], [2], [3], [4], [5]]), np.array([0, 2, 1, 1, 2])
    matcher = Matcher(Settings(neighbors=5), 1, gallery, people, np.ones(1))
    assert matcher.sweep(np.array([[0.0], [3.9]]), [1]).tolist() == [[1, 3]]
