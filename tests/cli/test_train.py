import shlex
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces.choices import STEPS


def test_summary(cli):
    text = cli("train").out
    assert "100 of 199 eigenfaces" in text
    assert "200 images, to test on; --split all" in text
    document = cli.json("train", "--dims", "10..40")
    assert document["dims"] == len(document["eigenvalues"]) == 40
    assert document["eigenvalues"][0] == pytest.approx(3058592.8457)


def test_small_data_keeps_all_there_is(cli, tiny_folder):
    assert cli.json("train", "--data", tiny_folder, "--split", "all")["dims"] == 20


def test_the_suggested_commands_run(cli, tiny, save_images):
    folder = save_images(tiny.images, tiny.names, "my faces")
    text = cli("train", "--data", folder, "-o", "my model.npz").out
    commands = text.partition("Next:\n")[2].splitlines()
    assert len(commands) >= 2
    for command in commands:
        cli(*shlex.split(command.replace("PHOTO", "'my faces'"))[1:])


def test_exported_matrices_fit_the_images(cli, tiny, tiny_folder):
    cli("train", "--data", tiny_folder, "--skip", 1, "--dims", 4, "--export", "csv")

    def read(name, **columns):
        return np.loadtxt(f"csv/{name}.csv", delimiter=",", skiprows=1, encoding="utf-8", **columns)

    trains = np.arange(21) % 7 < 5
    assert_allclose(read("mean"), tiny.rows[trains].mean(axis=0))
    projections = (tiny.rows - read("mean")) @ read("kl_matrix")
    assert_allclose(read("train_projections", usecols=range(2, 6)), projections[trains], atol=1e-9)
    assert_allclose(read("test_projections", usecols=range(2, 6)), projections[~trains], atol=1e-9)
    assert_allclose(read("eigenvalues")[1:5], projections[trains].var(axis=0))


def test_a_test_set_counts_as_held_out(cli, tiny, save_images):
    trains = np.arange(len(tiny)) % 7 < 5
    for folder, chosen in ("tr", trains), ("te", ~trains):
        save_images(tiny.images[chosen], tiny.names[chosen], folder)
    assert cli.json("train", "--data", "tr", "--test-data", "te")["held_out"] == 6


def test_a_model_claims_no_seed(cli, tiny_folder):
    cli("train", "--data", tiny_folder, "--split", "random:5", "--seed", 3)
    assert (
        cli.json("evaluate", "--data", tiny_folder, "--model", "model.npz")["settings"]["seed"]
        is None
    )


@pytest.mark.parametrize(
    "options", [*(f"--method {name}" for name in STEPS["method"]), "--preset accurate"]
)
def test_every_recogniser_exports_its_projections(cli, tiny_folder, options):
    cli("train", "--data", tiny_folder, *options.split(), "--export", "csv")
    assert len(Path("csv/test_projections.csv").read_text("utf-8").splitlines()) == 7
