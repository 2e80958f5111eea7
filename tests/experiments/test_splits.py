import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from eigenfaces import DataError, FaceSet, evaluate
from eigenfaces.experiments.planning import plan_experiment


@pytest.fixture(params=range(5))
def uneven(request):
    """Five people with 4 to 9 images each, in no order."""
    rng = np.random.default_rng(request.param)
    labels = rng.permutation(np.repeat(list("abcde"), rng.integers(4, 10, 5)))
    return FaceSet(rng.integers(0, 256, (len(labels), 4, 4), np.uint8), labels, labels)


def splits(faces, split, repeats=1, seed=0):
    return plan_experiment(faces, None, split, repeats, seed).splits


def test_random_splits_train_on_that_many_of_everyone_and_follow_the_seed(uneven):
    drawn = splits(uneven, "random:3", 6)
    for split in drawn:
        assert_array_equal(np.bincount(uneven.person_numbers[split.trains]), 3)
        assert_array_equal(split.tests, ~split.trains)
    assert len({split.trains.tobytes() for split in drawn}) == 6
    assert_array_equal(splits(uneven, "random:3")[0].trains, drawn[0].trains)
    assert (splits(uneven, "random:3", seed=1)[0].trains != drawn[0].trains).any()


def test_a_seed_draws_the_same_split_in_every_release(orl):
    assert splits(orl, "random:5")[0].train[:5].tolist() == [2, 3, 5, 7, 8]


@pytest.mark.parametrize("n_folds", [2, 3, 7])
def test_folds_are_stratified_and_test_every_image_once(uneven, n_folds):
    tests = np.array([split.tests for split in splits(uneven, f"kfold:{n_folds}")])
    assert_array_equal(tests.sum(axis=0), 1)
    assert np.ptp(tests.sum(axis=1)) <= 1
    for person in uneven.people:
        assert np.ptp(tests[:, uneven.labels == person].sum(axis=1)) <= 1


def test_a_sweep_of_sizes_keeps_what_dims_each_size_has(orl):
    scores = evaluate(orl, split="first:1..5", dims=40).scores
    assert [(s.train_size, s.dims, s.total) for s in scores[:2]] == [(1, 39, 360), (2, 40, 320)]
    assert scores[-1].correct == 177


def test_several_splits_sum_their_counts_and_spread_their_rates(orl):
    [score] = evaluate(orl, split="random:5", repeats=4, energy=0.9).scores
    assert (score.total, score.interval) == (800, None)
    assert (score.mean, score.std) == pytest.approx((score.rate, np.std(score.rates, ddof=1)))


def test_index_files_count_from_one(orl, tmp_path):
    numbers = np.arange(1, 401)
    (tmp_path / "splits").mkdir()
    for name, trains in ("10.mat", numbers % 2 == 1), ("2.mat", (numbers - 1) % 10 < 5):
        savemat(f"splits/{name}", {"trainIdx": numbers[trains] * 1.0, "testIdx": numbers[~trains]})
    assert evaluate(orl, split="splits", dims=36).best.rates == (177 / 200, 190 / 200)


@pytest.mark.parametrize(
    ("train", "test", "cause"),
    [
        ([0, 7, 14], [1], "from 1 to 21"),
        ([1, 8, 15], [22], "from 1 to 21"),
        ([1, 8, 15], [1, 2], "apart"),
        ([1, 8], [15], "s10 would be tested"),
    ],
)
def test_index_files_that_do_not_fit(tiny, train, test, cause):
    savemat("split.mat", {"trainIdx": train, "testIdx": test})
    with pytest.raises(DataError, match=cause):
        evaluate(tiny, split="split.mat")
