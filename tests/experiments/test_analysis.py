import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import metrics

from eigenfaces import analyze, evaluate, load_faces, train

TESTS = np.arange(400) % 10 >= 5
TRUTH = np.repeat(np.arange(40), 5)


@pytest.fixture(scope="module")
def analysis(orl):
    return analyze(evaluate(orl, dims="10..40"))


def distances_to_people(faces, orl, dims):
    model = train(faces, dims=dims)
    distances = cdist(model.project(orl.select(TESTS)), model.projections, "sqeuclidean")
    return distances.reshape(200, -1, 5).min(axis=2)


@pytest.fixture(scope="module")
def to_people(orl):
    return distances_to_people(orl, orl, 40)


def test_confusion_and_mistakes(analysis, to_people, orl):
    assert_array_equal(
        analysis.confusion(), metrics.confusion_matrix(TRUTH, to_people.argmin(axis=1))
    )
    mistakes = analysis.mistakes()
    assert len(mistakes) == 200 - 177
    for image, taken_for, _ in mistakes:
        assert TESTS[image] != TESTS[taken_for]
        assert orl.labels[image] != orl.labels[taken_for]


def test_cmc(analysis, to_people):
    expected = [metrics.top_k_accuracy_score(TRUTH, -to_people, k=k) for k in range(1, 11)]
    assert_allclose(analysis.cmc()[:10], expected)


def test_verification(analysis, to_people):
    is_own = TRUTH[:, None] == np.arange(40)
    false, true, _ = metrics.roc_curve(is_own.ravel(), -to_people.ravel(), drop_intermediate=False)
    curve = analysis.verification()
    for rate in 0, 0.001, 0.01, 0.1:
        assert curve.true_rate_at(rate) == true[false <= rate].max()
    crossing = np.abs(false - (1 - true)).argmin()
    assert curve.equal_error_rate == pytest.approx(false[crossing], abs=0.005)


def test_open_set(analysis, orl):
    known, strangers = [], []
    for group in range(5):
        people = np.flatnonzero(np.arange(40) % 5 != group)
        to_people = distances_to_people(orl.select(np.isin(orl.person_numbers, people)), orl, 40)
        nearest, is_right = to_people.min(axis=1), people[to_people.argmin(axis=1)] == TRUTH
        known += list(np.where(is_right, nearest, np.inf)[group != TRUTH % 5])
        strangers += list(nearest[group == TRUTH % 5])
    eleventh_stranger = sorted(strangers)[10]
    assert analysis.open_set.true_rate_at(0.05) == np.mean(np.array(known) < eleventh_stranger)


def test_under_leave_one_out_every_image_plays_a_stranger_in_any_order():
    faces = load_faces(people="first:10", size="12x14")
    interleaved = faces.select(np.arange(100).reshape(10, 10).T.ravel())
    one, other = (
        analyze(evaluate(each, split="loo", dims=10)).open_set for each in (faces, interleaved)
    )
    assert one.n_impostors == 100
    assert_allclose(one.true_rates, other.true_rates)
