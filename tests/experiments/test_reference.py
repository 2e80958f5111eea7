"""Answers computed apart from this project, in float64 with a plain SVD."""

import pytest
from numpy.testing import assert_allclose

from eigenfaces import evaluate, load_faces, train


def counts(evaluation):
    return [score.correct for score in evaluation.scores]


def test_first_five(orl):
    assert counts(evaluate(orl, dims="10..100:10,199")) == [
        *(168, 171, 175, 177, 177, 178, 177, 179, 176, 175, 180)
    ]


def test_default_sweep_and_its_best(orl):
    evaluation = evaluate(orl)
    assert [score.dims for score in evaluation.scores] == list(range(10, 101))
    assert (evaluation.best.dims, evaluation.best.correct, evaluation.best.total) == (78, 181, 200)


def test_eigenvalues(orl):
    eigenvalues = train(orl, energy=1).eigenvalues
    assert len(eigenvalues) == 199
    assert_allclose(eigenvalues[:3], [3058592.8457, 2039857.1931, 1164349.5473], 0, 5e-5)


def test_energy(orl):
    scores = evaluate(orl, energy=[0.8, 0.9, 0.95, 0.99]).scores
    assert [score.dims for score in scores] == [33, 71, 110, 170]


def test_skip(orl):
    assert counts(evaluate(orl, skip=3, dims=40)) == [165]


def test_first_32_people():
    faces = load_faces(people="first:32")
    evaluation = evaluate(faces, split="first:6", dims="1,2,3,5,10,20,50,100,170")
    assert counts(evaluation) == [15, 60, 88, 102, 121, 122, 121, 120, 120]
    assert evaluation.best.total == 128


def test_nine_face_exercise():
    faces = load_faces(people="s8,s10,s30")
    exercise = {"split": "first:3", "center": False}
    printed = [1.2112, 0.0316, 0.0289, 0.0109, 0.0065, 0.0039, 0.0031, 0.0022, 0.0016]
    assert train(faces, **exercise).eigenvalues * 9 / 1e9 == pytest.approx(printed, abs=5e-5)
    assert train(faces, energy=0.99, **exercise).dims == 5
    assert counts(evaluate(faces, dims="1..3", **exercise)) == [15, 19, 20]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"metric": "l1"}, [166, 170, 173, 174, 177, 177, 177, 172, 170, 169]),
        ({"metric": "cosine"}, [171, 176, 179, 180, 181, 182, 180, 181, 181, 181]),
        ({"split": "loo"}, [385, 389, 393, 393, 393, 391, 391, 391, 391, 392]),
    ],
)
def test_other_metrics_and_leave_one_out(orl, options, expected):
    assert counts(evaluate(orl, dims="10..100:10", **options)) == expected


def test_odd_images(orl):
    scores = evaluate(orl, split="odd", energy="0.8,0.85,0.9,0.95").scores
    assert [(s.dims, s.correct) for s in scores] == [(36, 190), (51, 190), (76, 188), (115, 188)]


def test_2dpca(orl):
    assert counts(evaluate(orl, method="2dpca", dims="1..8")) == [
        160,
        178,
        180,
        183,
        184,
        185,
        186,
        185,
    ]


def test_accurate_preset(orl):
    [first_five] = evaluate(orl, preset="accurate").scores
    [random] = evaluate(orl, preset="accurate", split="random:5", repeats=50).scores
    assert first_five.rate >= 0.99
    assert random.rate >= 0.995


@pytest.mark.parametrize(("pca", "expected"), [(None, 163), (40, 175), (100, 177)])
def test_fisherfaces(orl, pca, expected):
    assert counts(evaluate(orl, method="fisherfaces", dims=39, set={"pca": pca})) == [expected]


def test_rlda(orl):
    assert counts(evaluate(orl, method="rlda", dims=39)) == [183]


def test_no_less_accurate_than_opencv(orl):
    assert evaluate(orl, features="lbp", method="none", metric="chi2").best.rate >= 0.92
