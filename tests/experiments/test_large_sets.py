"""The routes that thousands of images take give the answers of the plain ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import DataError, evaluate, evaluate_model, load_faces, load_model, train

RECIPES = [
    {"dims": "1..20"},
    {"dims": 12, "skip": 3, "center": False},
    {"energy": "0.5,0.7"},
    {"dims": "1..20", "split": "random:5", "repeats": 3},
    {"dims": "1..20", "method": "kernel"},
    {"dims": "1..4", "method": "fisherfaces"},
    {"dims": "1..20", "features": "lbp", "metric": "l1", "neighbors": 3},
    {"method": "none", "metric": "cosine"},
    {"dims": 20, "preset": "accurate"},
]


@pytest.mark.parametrize("size", ["23x28", "12x14"], ids=["Gram", "scatter"])
@pytest.mark.parametrize("recipe", RECIPES, ids=str)
def test_the_same_scores(recipe, size, request):
    faces = load_faces(size=size)
    plain = evaluate(faces, **recipe).scores
    request.getfixturevalue("all_is_large")
    large = evaluate(faces, **recipe).scores
    assert [(s.dims, s.correct) for s in large] == [(s.dims, s.correct) for s in plain]
    assert_allclose([s.energy for s in large], [s.energy for s in plain], rtol=1e-10)


def test_the_same_model(orl, request):
    plain = train(orl, dims=20)
    request.getfixturevalue("all_is_large")
    large = train(orl, dims=20)
    assert (plain.spectrum.rank, large.spectrum.rank) == (199, None)
    assert_allclose(large.eigenvalues, plain.eigenvalues, rtol=1e-10)
    # An axis is right to the root of its eigenvalue's error.
    assert_allclose(large.basis, plain.basis, atol=1e-6)
    assert_allclose(large.projections, large.project(large.gallery), atol=1e-8)
    distances = (model.thresholds.stranger_scores for model in (large, plain))
    assert_allclose(*distances, rtol=1e-6)


@pytest.mark.usefixtures("all_is_large")
def test_a_saved_model_knows_the_energy_of_what_was_not_solved(cli, orl):
    printed = cli.json("train", "--dims", 20)
    model = load_model("model.npz")
    assert (printed["rank"], round(printed["energy"], 2)) == (None, 0.73)
    assert model.energy == printed["energy"]
    assert evaluate_model(model, orl, energy=0.62).best.dims == 10
    with pytest.raises(DataError, match=r"energy=0.9: the model has 20"):
        evaluate_model(model, orl, energy=0.9)
    assert cli.json("show-basis", "--model", "model.npz")["dims"] == 16


@pytest.mark.usefixtures("all_is_large")
def test_an_export_has_every_eigenvalue(cli):
    assert cli.json("train", "--dims", 20, "--export", "csv")["rank"] == 199
    assert len(np.loadtxt("csv/eigenvalues.csv", skiprows=1, encoding="utf-8-sig")) == 199
