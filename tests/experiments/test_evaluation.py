from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from eigenfaces import DataError, FaceSet, evaluate, evaluate_model, train


def test_changing_a_test_image_changes_nothing_in_the_model(orl):
    images = orl.images.copy()
    images[5] = 255 - images[5]
    before, after = train(orl), train(replace(orl, images=images))
    for part in ("mean", "eigenvalues", "basis", "projections"):
        assert_array_equal(getattr(before, part), getattr(after, part))

    images[4] = 255 - images[4]
    assert not np.allclose(train(replace(orl, images=images)).basis, before.basis)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("side", [3, 9], ids=["scatter route", "Gram route"])
@pytest.mark.parametrize(("skip", "center"), [(0, True), (2, True), (1, False)])
def test_counts_are_those_of_the_textbook_recipe(seed, side, skip, center):
    images = np.random.default_rng(seed).integers(0, 256, (60, side, side), np.uint8)
    labels = np.repeat(list("abcd"), 15)
    faces = FaceSet(images, labels, labels)
    trains = np.arange(60) % 15 < 5
    rows = faces.rows - center * faces.rows[trains].mean(axis=0)
    axes = np.linalg.svd(rows[trains])[2]
    expected = []
    for dims in range(1, 7):
        points = rows @ axes[skip : skip + dims].T
        distances = np.square(points[~trains, None] - points[trains]).sum(axis=2)
        expected.append((labels[trains][distances.argmin(axis=1)] == labels[~trains]).sum())

    recipe = {"dims": "1..6", "skip": skip, "center": center}
    for result in evaluate(faces, **recipe), evaluate_model(train(faces, **recipe), faces):
        assert [score.correct for score in result.scores] == expected


@pytest.mark.parametrize(("split", "sweep"), [("first:2", range(1, 6)), ("first:5", range(10, 15))])
def test_default_sweep_shrinks_to_the_rank(tiny, split, sweep):
    assert [score.dims for score in evaluate(tiny, split=split).scores] == list(sweep)


def test_a_model_is_not_scored_on_its_own_images_even_if_renamed(tiny):
    model = train(tiny.select(tiny.labels != "s10"))
    shuffled = FaceSet(tiny.images[::-1], tiny.labels[::-1], tiny.names)
    result = evaluate_model(model, shuffled)
    assert (
        result.best.total,
        result.experiment.left_out_trained,
        len(result.experiment.strangers),
    ) == (4, 10, 7)


def test_a_model_with_nothing_left_to_test_is_refused(tiny):
    with pytest.raises(DataError, match="left to test"):
        evaluate_model(train(tiny, split="all"), tiny)


def test_identical_training_images_are_refused(tiny):
    with pytest.raises(DataError, match="all the same"):
        evaluate(replace(tiny, images=np.full_like(tiny.images, 77)))


def test_a_size_whose_splits_differ_in_rank_still_keeps_all_it_has(tiny):
    images = tiny.images.copy()
    images[1:4] = images[0]
    options = {"split": "random:2..3", "repeats": 8}
    both, alone = (
        evaluate(replace(tiny, images=images), dims=d, **options).scores for d in ("1,50", 50)
    )
    assert both[1::2] == alone
    assert any(score.dims_differ for score in alone)
