"""Splits as lists, shares and indices; dims by cross-validation; spoiled test images."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_score

from eigenfaces import (
    DataError,
    Recogniser,
    UsageError,
    compare,
    evaluate,
    evaluate_model,
    load_faces,
    train,
)
from eigenfaces.choices import CORRUPTIONS


@pytest.fixture(scope="module")
def small():
    return load_faces(people="first:12", size="23x28")


def test_a_share_is_rounded_for_each_person(small):
    by_share, by_size = (evaluate(small, split=s, dims=9) for s in ("random:25%,.8", "random:3,8"))
    assert [s.correct for s in by_share.scores] == [s.correct for s in by_size.scores]
    assert [s.train_size for s in by_share.scores] == [0.25, 0.8]
    assert evaluate(small, split="first:99%").best.total == 12


def test_drawn_splits_can_be_read_back_and_used_again(small):
    drawn = evaluate(small, split="random:4", repeats=3, seed=5, dims=9)
    assert evaluate(small, split=drawn.splits, dims=9).scores == drawn.scores
    train, test = drawn.splits[0]
    for given in train, (train, test), np.isin(range(120), train):
        assert evaluate(small, split=given, dims=9).best.rate == drawn.best.rates[0]


def test_a_splitter_gives_scikit_learn_s_rates(small):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    expected = cross_val_score(Recogniser(dims=9), small.images, small.labels, cv=folds)
    assert evaluate(small, split=folds, dims=9).best.rates == pytest.approx(expected)


@pytest.mark.parametrize("given", [([0, 10], [10, 11]), [0, 120], [-1, 3], [0.5, 10]])
def test_indices_that_overlap_or_name_no_image_are_refused(small, given):
    with pytest.raises(DataError, match="the split"):
        evaluate(small, split=given)


@pytest.mark.parametrize("given", [0.8, GroupKFold(3)])
def test_what_gives_no_splits_is_refused(small, given):
    with pytest.raises(UsageError, match="gives no splits"):
        evaluate(small, split=given)


def test_a_model_meets_the_same_spoiled_images(small):
    fresh = evaluate(small, dims=20, corrupt="pixels:0.7").best
    assert evaluate_model(train(small), small, dims=20, corrupt="pixels:0.7").best == fresh


@pytest.mark.parametrize("method", ["eigenfaces", "fisherfaces", "2dpca", "kernel"])
def test_test_images_cannot_change_the_dims_that_auto_picks(small, method):
    trains = np.arange(120) % 10 < 5
    alone = Recogniser(method=method, dims="auto").fit(small.images[trains], small.labels[trains])
    for seed in range(3):
        images = small.images.copy()
        images[~trains] = np.random.default_rng(seed).permutation(images[~trains] >> seed)
        assert (
            evaluate(replace(small, images=images), method=method, dims="auto").best.dims
            == alone.dims_
        )


def test_auto_picks_what_a_plain_cross_validation_finds_best(small):
    folds = [(np.arange(120) % 5 != k, np.arange(120) % 5 == k) for k in range(5)]
    rates = {
        dims: cross_val_score(
            Recogniser(method="2dpca", dims=dims), small.images, small.labels, cv=folds
        )
        .mean()
        .round(9)
        for dims in range(10, 0, -1)
    }
    chosen = Recogniser(method="2dpca", dims="auto").fit(small.images, small.labels).dims_
    assert chosen == max(rates, key=rates.get)


@pytest.mark.parametrize("kind", CORRUPTIONS)
def test_only_test_images_are_spoiled(small, kind):
    level = 0.5 if CORRUPTIONS[kind][1] == 1 else 5
    options = {"split": "random:3", "repeats": 2, "dims": 9}
    result = evaluate(small, corrupt=f"{kind}:0,{level}", **options)
    assert result.scores[0].rates == evaluate(small, **options).best.rates
    assert (
        result.scores[1].rates == evaluate(small, corrupt=f"{kind}:{level}", **options).best.rates
    )

    images, split = result.experiment.faces.images, result.experiment.splits[-1]
    train, test = result.splits[-1]
    assert_array_equal(images[split.train], small.images[train])
    changed = (images[split.test] != small.images[test]).mean(axis=(1, 2))
    assert changed.min() > 0.4
    assert changed.max() < 0.53 or level > 1


def test_every_recogniser_meets_the_same_spoiled_images(small):
    entries = compare(small, ["eigenfaces", "rlda"], corrupt="block:0.3,0.6", seed=3)
    alone, other = (evaluate(small, method="rlda", corrupt="block:0.3,0.6", seed=s) for s in (3, 4))
    assert [entry.score for entry in entries[2:]] == [its[-1] for its in alone.curves]
    assert (alone.experiment.faces.images != other.experiment.faces.images).any()


@pytest.mark.parametrize("text", ["fog:1", "noise", "block:2", "noise:-1", "shift:1.5", "blur:nan"])
def test_a_malformed_corruption_is_refused(small, text):
    with pytest.raises(UsageError, match="corrupt"):
        evaluate(small, corrupt=text)
