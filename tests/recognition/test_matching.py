import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

from eigenfaces.recognition.matching import Matcher
from eigenfaces.recognition.settings import Settings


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
