from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from eigenfaces import train


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image, float)


def eigenface_numbers():
    return sorted(int(path.stem[-3:]) for path in Path("basis").glob("eigenface-*.png"))


def test_pictures_show_the_basis_with_zero_as_mid_grey(cli, orl):
    cli("show-basis")
    model = train(orl)
    assert eigenface_numbers() == list(range(1, 17))
    assert_allclose(picture("basis/mean.png").ravel(), model.mean, atol=0.5)
    axis = model.basis[1].reshape(112, 92)
    assert_allclose(picture("basis/eigenface-002.png"), 128 + 127 * axis / axis.max(), atol=0.5)
    assert picture("basis/contact-sheet.png").size > 17 * 112 * 92
    assert picture("basis/spectrum.png").std() > 0


def test_a_model_gives_the_pictures_that_its_data_gives(cli, tiny_folder):
    cli("train", "--data", tiny_folder)
    cli("show-basis", "--model", "model.npz", "-o", "from-model")
    cli("show-basis", "--data", tiny_folder)
    assert eigenface_numbers() == list(range(1, 15))
    for path in Path("basis").iterdir():
        assert_allclose(picture(Path("from-model", path.name)), picture(path), atol=1)


def test_a_second_run_removes_only_its_own_leftovers(cli, tiny_folder):
    cli("show-basis", "--data", tiny_folder)
    Path("basis/notes.png").touch()
    cli("show-basis", "--data", tiny_folder, "--count", 2, "--skip", 3)
    assert eigenface_numbers() == [4, 5]
    assert Path("basis/notes.png").exists()


def test_mean_face_is_drawn_when_the_mean_is_kept_in(cli, tiny, tiny_folder):
    cli("show-basis", "--data", tiny_folder, "--no-center", "--split", "all", "--count", 1)
    assert_allclose(picture("basis/mean.png"), tiny.images.mean(axis=0), atol=0.5)


@pytest.mark.parametrize("name", ["IMG_{:04}.png", "{}.png", "ann_sad_{}.png"])
def test_images_need_no_labels_and_25_make_a_square(cli, orl, save_images, name):
    folder = save_images(orl.images[:90:3], [name.format(3 * n + 7) for n in range(30)])
    options = [] if name[0] != "a" else ["--split", "all"]
    assert cli.json("show-basis", "--data", folder, "--count", 25, *options)["train_images"] == 30
    is_blank = picture("basis/contact-sheet.png") == 255
    top = np.argmin(is_blank.all(axis=1))
    assert np.diff(is_blank[top : top + 112].all(axis=0)).sum() == 2 * 5
    assert len(is_blank) == 1200  # enough for a slide
    assert np.diff((~is_blank).mean(axis=1) > 0.6).sum() == 2 * 5


def test_names_of_several_kinds_need_no_labels(cli, orl, save_images):
    names = [("a{}.png", "face_{}.png", "{}_x.png")[n % 3].format(n) for n in range(30)]
    assert cli.json("show-basis", "--data", save_images(orl.images[:30], names))["rank"] == 29


def test_arrays_need_no_labels_but_fisherfaces_do(cli, orl):
    np.save("faces.npy", orl.images[:30])
    assert cli.json("show-basis", "--data", "faces.npy")["rank"] == 29
    assert "no labels" in cli.refuses("show-basis", "--data", "faces.npy", "--method", "rlda")
