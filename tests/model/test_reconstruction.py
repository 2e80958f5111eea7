import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import reconstruct, train
from eigenfaces.model.reconstruction import error_curve


def test_reconstruction_errors_are_the_dropped_eigenvalues(tiny):
    model = train(tiny)
    results = reconstruct(model, model.gallery, dims=[1, 5, 14])
    errors = np.mean([result.squared_errors for result in results], axis=0)
    assert_allclose(errors, [model.eigenvalues[kept:].sum() for kept in (1, 5, 14)], atol=1e-6)
    assert_array_equal(results[3].images[-1], results[3].original)


@pytest.mark.parametrize("options", [{}, {"center": False}, {"skip": 2}], ids=str)
def test_the_error_curve_is_the_mean_of_each_face_s_error(tiny, options):
    model, tests = train(tiny, **options), tiny.select(np.arange(21) % 7 > 4)
    curve, dims = error_curve(model, tests), range(1, model.dims + 1)
    for errors, faces in (curve.train, model.gallery), (curve.test, tests):
        each = [result.mse for result in reconstruct(model, faces, dims=dims)]
        assert_allclose(errors, np.mean(each, axis=0), atol=1e-8)
    assert_allclose(curve.dropped, curve.train, atol=1e-8)


def test_several_photos_with_their_mse_and_a_plot(cli, tiny_folder):
    photos = "s1/1.pgm", tiny_folder / "s2", tiny_folder / "s10" / "7.*"
    printed = cli.json(
        "reconstruct", *photos, "--data", tiny_folder, "--dims", 3, "--plot", "e.svg"
    )
    assert [each["trained_on"] for each in printed["results"]] == [True] * 6 + [False] * 3
    assert [each["mse"] for each in printed["results"]] == [
        each["squared_error"] / 80 for each in printed["results"]
    ]
    [sets] = printed["sets"]
    assert sets["test_mse"] > sets["train_mse"] == pytest.approx(sets["dropped_eigenvalues_mse"])
    assert "--normalize" in cli.refuses("reconstruct", "--normalize", status=2)
