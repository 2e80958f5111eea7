import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

from eigenfaces import NearestNeighbour


@pytest.mark.parametrize("seed", range(4))
def test_votes_agree_with_scikit_learn_where_there_is_no_tie(seed):
    rng = np.random.default_rng(seed)
    gallery, probes, people = rng.normal(size=(90, 4)), rng.normal(size=(900, 4)), np.arange(90) % 2
    both = NearestNeighbour(5), KNeighborsClassifier(5)
    assert_array_equal(*(each.fit(gallery, people).predict(probes) for each in both))


def test_of_tied_people_the_nearest_wins():
    gallery, people = np.array([[1.0], [2], [3], [4], [5]]), np.array([0, 2, 1, 1, 2])
    assert NearestNeighbour(5).fit(gallery, people).predict([[0], [3.9]]).tolist() == [2, 1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("neighbors", [1, 4])
@pytest.mark.parametrize("metric", ["sqeuclidean", "mahalanobis"])
def test_a_shortlist_changes_no_answer(metric, neighbors, seed, request):
    rng, widths = np.random.default_rng(seed), [*range(1 + seed, 40)]
    points = rng.normal(size=(400, 39)) / np.arange(1, 40) * 10.0 ** rng.integers(-20, 20)
    points[200:250] = points[:50]  # Ties go to the first.
    nearest = NearestNeighbour(neighbors, metric=metric).fit(points[:300], np.arange(300) % 70)
    plain = nearest.sweep(points[240:], widths)
    request.getfixturevalue("all_is_large")
    assert np.array_equal(nearest.sweep(points[240:], widths), plain)
