import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.io import loadmat

from eigenfaces import load_faces


def test_skipped_files_and_duplicates_are_listed_and_reported_with_the_rate(cli, tiny_folder):
    shutil.copy(tiny_folder / "s1/2.pgm", tiny_folder / "s1/7.pgm")
    (tiny_folder / "Thumbs.db").touch()
    document = cli.json("inspect", "--data", tiny_folder)
    assert document["dataset"]["images"] == 21
    assert document["skipped"] == ["Thumbs.db"]
    assert document["duplicates"] == [["s1/2.pgm", "s1/7.pgm"]]

    cli("train", "--data", tiny_folder)
    for source in [], ["--model", "model.npz"]:
        text = cli("evaluate", "--data", tiny_folder, *source).out
        assert "1 test image identical to a training image" in text
        assert " of 6 " in text


@pytest.mark.parametrize(
    "export", [["out"], ["out", "--image-format", "png"], ["out.npz"], ["out.MAT"]]
)
def test_an_export_reads_back_as_the_same_set(cli, tiny, save_images, same_set, export):
    folder = save_images(tiny.images, [name.replace("s", "人") for name in tiny.names])
    cli("inspect", "--data", folder, "--export", *export)
    faces = load_faces(export[0])
    same_set(faces, tiny)
    assert faces.people == ["人1", "人2", "人10"]


def test_mat_export_is_laid_out_for_matlab(cli, tiny, tiny_folder):
    cli("inspect", "--data", tiny_folder, "--export", "out.mat")
    variables = loadmat("out.mat")
    assert_array_equal(variables["fea"][4].reshape(10, 8, order="F"), tiny.images[4])
    assert_array_equal(variables["gnd"], np.repeat([[1], [2], [3]], 7, axis=0))


def test_a_label_never_leads_out_of_the_exported_folder(cli, tiny):
    np.savez("odd.npz", images=tiny.images, labels=np.repeat(["../up", "CON", "a:b"], 7))
    cli("inspect", "--data", "odd.npz", "--export", "out")
    assert {path.name for path in Path("out").iterdir()} == {"%2E.%2Fup", "%43ON", "a%3Ab"}


def test_an_export_never_mixes_with_other_files(cli, tiny_folder):
    assert "new folder" in cli.refuses("inspect", "--export", tiny_folder)


def test_the_sheet_shows_the_images(cli, save_images):
    images = [np.full((10, 8), grey, np.uint8) for grey in (33, 66, 99)]
    cli(
        "inspect",
        "--data",
        save_images(images, ["张三/1.png", "b/1.png", "b/2.png"]),
        "--sheet",
        "s.png",
    )
    with Image.open("s.png") as sheet:
        assert all(sheet.histogram()[grey] > 2000 for grey in (33, 66, 99))


def test_names_that_differ_only_in_case_get_a_folder_each(cli, tiny):
    np.savez("odd.npz", images=tiny.images, labels=np.repeat(["Ann", "ann", "ANN"], 7))
    cli("inspect", "--data", "odd.npz", "--export", "out")
    assert len({path.name.lower() for path in Path("out").iterdir()}) == 3
    assert_array_equal(load_faces("out").images, tiny.images)
