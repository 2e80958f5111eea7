import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import Recogniser, evaluate, load_faces
from eigenfaces.experiments.sharing import short_rows


@pytest.mark.parametrize("seed", range(10))
def test_short_rows_keep_lengths_and_products(seed):
    rng = np.random.default_rng(seed)
    rows, trained = rng.integers(0, 256, (30, 200), np.uint8), np.sort(rng.permutation(30)[:20])
    rows[trained[5]] = rows[trained[1]]
    short, wide = short_rows(rows, trained), rows.astype(float)
    assert short.shape == (30, 20)
    assert_allclose(short @ short[trained].T, wide @ wide[trained].T, rtol=1e-12)
    assert_allclose(np.square(short).sum(axis=1), np.square(wide).sum(axis=1), rtol=1e-12)

    rows[np.setdiff1d(range(30), trained)] = 7
    assert_array_equal(short_rows(rows, trained)[trained], short[trained])


def test_rows_that_depend_on_others_are_left_as_they_are():
    rows = np.random.default_rng(0).integers(0, 100, (9, 200), np.uint8)
    rows[4] = rows[0] + rows[1]
    assert short_rows(rows, np.arange(9)) is rows


@pytest.mark.parametrize(
    "method", ["eigenfaces", "fisherfaces", "rlda", "kernel", "robust", "none"]
)
def test_shared_work_gives_the_rates_of_plain_fits(method):
    faces = load_faces(people="first:15", size="23x28")
    evaluation = evaluate(faces, method=method, split="random:3", repeats=4, neighbors=3)
    plain = [
        Recogniser(method=method, neighbors=3)
        .fit(faces.images[split.train], faces.labels[split.train])
        .score(faces.images[split.test], faces.labels[split.test])
        for split in evaluation.experiment.splits
    ]
    assert list(evaluation.scores[-1].rates) == plain
