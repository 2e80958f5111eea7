"""Real values, colour and feature vectors: nothing is lost, and every recogniser sees them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.io import savemat

import eigenfaces as ef
from eigenfaces.choices import STEPS

RECOGNISERS = [
    *({role: name} for role, names in STEPS.items() for name in names),
    *({"method": "none", "metric": name} for name in ("l1", "cosine")),
    {"preset": "accurate"},
]
FOR_IMAGES = {*STEPS["features"], "2dpca", "robust", "accurate"} - {"pixels"}
TINT = np.array([1, 0.8, 0.5])


@pytest.fixture(scope="module")
def grey():
    return ef.load_faces(people="first:6", size="16x20")


@pytest.fixture(scope="module")
def kinds(grey):
    rng, levels = np.random.default_rng(0), grey.images.astype(float)
    arrays = {
        "fractions": (levels + rng.random(levels.shape) / 2).astype(np.float32),
        "centred": levels - levels.mean(axis=0),
        "unit length": levels / np.linalg.norm(levels, axis=(1, 2), keepdims=True),
        "12 bits": grey.images.astype(np.uint16) * 16,
        "colour": (levels[..., None] * TINT).astype(np.uint8),
        "vectors": grey.rows @ rng.normal(size=(320, 67)) / 1000,
    }
    return {kind: ef.FaceSet(array, grey.labels) for kind, array in arrays.items()}


@pytest.mark.parametrize("dtype", [bool, "i1", "u2", ">i4", "i8", "f2", "f4", ">f8"])
@pytest.mark.parametrize("shape", [(5, 7), (5, 4, 3), (5, 4, 2, 3)])
@pytest.mark.parametrize("low", [-90, 2])
def test_an_array_loses_nothing(dtype, shape, low):
    array = np.random.default_rng(0).uniform(low, 120, shape).astype(dtype)
    faces = ef.FaceSet(array, range(5))
    assert_array_equal(faces.images, array * 255 if dtype is bool and array.ndim > 2 else array)
    assert (faces.people, faces.names[0]) == (list("01234"), "image 1")


def test_0_to_1_goes_on_0_to_255_once_and_unrounded(grey):
    assert_array_equal(ef.FaceSet(grey.images / np.float32(255), grey.labels).images, grey.images)
    array = grey.images / 300
    array[0] /= 1000
    faces = ef.FaceSet(array, grey.labels)
    assert array.max() < 1
    assert_allclose(faces.images, array * 255)
    assert_allclose(faces.select(slice(1)).images, array[:1] * 255)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_the_first_value_that_is_no_number_is_named(bad):
    array = np.ones((4, 5, 6))
    array[2, 3, 1] = array[3, 0, 0] = bad
    with pytest.raises(ef.DataError, match=f"image 3 has {bad} at row 4, column 2"):
        ef.FaceSet(array, range(4))


@pytest.mark.parametrize("is_large", [False, True])
def test_eigenvalues_are_those_of_the_values(kinds, request, is_large):
    if is_large:
        request.getfixturevalue("all_is_large")
    for faces in kinds.values():
        rows = faces.rows - faces.rows.mean(axis=0, dtype=float)
        expected = np.linalg.svd(rows, compute_uv=False)[:3] ** 2 / len(rows)
        assert_allclose(ef.train(faces, split="all", dims=3).eigenvalues, expected, rtol=1e-9)


@pytest.mark.parametrize("keywords", RECOGNISERS, ids=str)
def test_every_recogniser_takes_every_kind_and_stores_it_whole(kinds, keywords):
    for kind, faces in kinds.items():
        if kind == "vectors" and FOR_IMAGES & {*keywords.values()}:
            with pytest.raises(ef.UsageError, match=r"(?i)feature vectors"):
                ef.evaluate(faces, **keywords)
            continue
        ef.save_model(ef.train(faces, **keywords), "model.npz")
        model = ef.load_model("model.npz")
        assert_array_equal(model.gallery.images, faces.images[np.arange(60) % 10 < 5], strict=True)
        score = ef.evaluate(faces, dims=model.dims, **keywords).best
        assert score.rate > 0.6, kind
        assert ef.evaluate_model(model, faces, dims=model.dims).best.correct == score.correct, kind
        assert model.are_faces(model.gallery).all(), kind


@pytest.mark.parametrize("keywords", RECOGNISERS, ids=str)
def test_the_type_of_the_values_changes_no_answer(grey, keywords):
    sets = [replace(grey, images=grey.images.astype(dtype)) for dtype in ("u1", "f4", "f8")]
    rates = [[score.correct for score in ef.evaluate(each, **keywords).scores] for each in sets]
    assert rates[0] == rates[1] == rates[2]


def test_a_model_of_rounded_values_knows_its_images_unrounded(grey):
    unrounded = ef.FaceSet(grey.images + 0.25, grey.labels)
    assert ef.evaluate_model(ef.train(grey), unrounded).best.total == 30


@pytest.mark.parametrize("kind", ["centred", "unit length", "12 bits", "colour", "vectors"])
def test_sets_of_two_kinds_are_not_mixed(grey, kinds, kind):
    with pytest.raises(ef.DataError, match="Training was on"):
        ef.evaluate(kinds[kind], grey)
    with pytest.raises(ef.DataError, match="Training was on"):
        ef.identify(ef.train(kinds[kind]), grey)


@pytest.mark.parametrize("kind", ["fractions", "centred", "unit length", "colour", "vectors"])
@pytest.mark.parametrize("name", ["out.npz", "out.mat"])
def test_an_export_is_read_back_whole(cli, kinds, kind, name):
    images = kinds[kind].images[:, :64] if kind == "vectors" else kinds[kind].images
    np.savez("in.npz", images=images, labels=kinds[kind].labels)
    options = {"colour": ["--color"], "vectors": ["--shape", "none"]}.get(kind, [])
    cli("inspect", "--data", "in.npz", *options, "--export", name)
    assert_array_equal(ef.load_faces(name, color=kind == "colour").images, images)


@pytest.mark.parametrize("kind", ["centred", "unit length", "12 bits"])
def test_pictures_span_the_range_of_the_values(cli, kinds, kind):
    np.savez("in.npz", images=kinds[kind].images, labels=kinds[kind].labels)
    cli("inspect", "--data", "in.npz", "--export", "out")
    pictures = ef.load_faces("out").images
    assert (pictures.min(), pictures.max()) == (0, 255)
    assert np.corrcoef(pictures.ravel(), kinds[kind].images.ravel())[0, 1] > 0.999


@pytest.mark.parametrize("corrupt", ["noise:0", "pixels:0", "block:0", "blur:0", "shift:0"])
def test_corruption_rounds_nothing(kinds, corrupt):
    for kind in "unit length", "colour":
        spoiled = ef.evaluate(kinds[kind], corrupt=corrupt, dims=5).experiment.held_out
        assert_array_equal(spoiled.images, kinds[kind].images[np.arange(60) % 10 >= 5])


def test_colour_is_kept_or_said_to_be_gone(cli, kinds, grey, save_images):
    save_images(kinds["colour"].images, [name.replace("pgm", "png") for name in grey.names])
    assert "colour made grey" in cli("evaluate", "--data", "faces").out
    assert_array_equal(ef.load_faces("faces", color=True).images, kinds["colour"].images)
    lbp = [ef.evaluate(ef.load_faces("faces", color=c), features="lbp") for c in (True, False)]
    assert lbp[0].best.energy == lbp[1].best.energy

    assert "in colour" in cli("train", "--data", "faces", "--color").out
    model = "--model", "model.npz"
    cli("show-basis", *model)
    cli("reconstruct", *model)
    assert "match: 1" in cli("identify", *model, "faces/s1/1.png", "--sheet", "sheet.png").out
    cli("report", *model, "--data", "faces", "--figures", "figures", "--sections", "data")
    for name in "basis/mean.png", "reconstruction.png", "sheet.png", "figures/data.png":
        red, _, blue = np.asarray(Image.open(name)).mean(axis=(0, 1))
        assert red > blue + 3, name


def test_grey_in_three_channels_is_not_called_colour(cli, grey, save_images):
    save_images(np.stack([grey.images] * 3, -1), [n.replace("pgm", "png") for n in grey.names])
    assert "colour" not in cli("inspect", "--data", "faces").out
    assert "no colour" in cli("inspect", "--color").err


def save_vectors(name, rows, labels=None):
    if name.endswith(".csv"):
        np.savetxt(name, rows if labels is None else np.column_stack([rows, labels]), delimiter=",")
    else:
        arrays = {"fea": rows} if labels is None else {"fea": rows, "gnd": labels}
        savemat(name, arrays) if name.endswith(".mat") else np.savez(name, **arrays)


@pytest.mark.parametrize("suffix", [".npz", ".mat", ".csv"])
@pytest.mark.parametrize("length", [8, 48, 64, 67])
def test_vectors_from_each_kind_of_file(cli, kinds, suffix, length):
    rows, people = kinds["vectors"].images[:, :length], kinds["vectors"].person_numbers
    save_vectors(f"all{suffix}", rows, people)
    save_vectors(f"one{suffix}", rows[20:21])
    assert_array_equal(ef.load_faces(f"all{suffix}", shape="none").images, rows)
    assert "--shape none" in cli("train", "--data", f"all{suffix}", "--shape", "None").out
    model = "--model", "model.npz"
    assert cli.json("evaluate", *model, "--data", f"all{suffix}")["results"][0]["total"] == 30
    results = cli.json("identify", *model, f"one{suffix}", f"all{suffix}")["results"]
    assert (len(results), results[0]["nearest"], results[0]["verdict"]) == (61, "2", "match")


@pytest.mark.parametrize(
    "command",
    [
        "show-basis",
        "reconstruct",
        "inspect --sheet a.png",
        "inspect --export folder",
        "evaluate --size 8x8",
        "evaluate --color",
        "evaluate --corrupt blur:1",
        "evaluate --scores mistakes --plot a.png",
    ],
)
def test_what_needs_an_image_refuses_vectors(cli, kinds, command):
    save_vectors("all.npz", kinds["vectors"].images, kinds["vectors"].labels)
    assert "feature vectors" in cli.refuses(*command.split(), "--data", "all.npz", status=2)


def test_vectors_are_compared_and_reported_without_pictures(cli, kinds):
    save_vectors("all.npz", kinds["vectors"].images, kinds["vectors"].labels)
    assert len(cli.json("compare", "--data", "all.npz")["results"]) == 5
    assert "basis is left out" in cli("report", "--data", "all.npz", "--lang", "zh").err
    assert "67 维特征向量" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("kind", ["fractions", "vectors"])
@pytest.mark.parametrize("times", [4, 1 / 4.2])
def test_a_test_set_on_another_scale_is_refused(kinds, kind, times):
    faces = kinds[kind]
    with pytest.raises(ef.DataError, match="Scale both alike"):
        ef.evaluate(faces, ef.FaceSet(faces.images * times, faces.labels))


def test_a_folder_of_8_and_12_bits_is_refused(cli, grey, save_images):
    images = [*grey.images[:50], *grey.images[50:].astype(np.uint16) * 16]
    save_images(images, [name.replace("pgm", "png") for name in grey.names])
    assert "at one depth" in cli.refuses("evaluate", "--data", "faces")


def test_a_part_of_a_resized_set_is_on_its_scale(grey):
    array = grey.images / 255
    array[0, 0, :2] = -0.02, 1.03
    results = ef.identify(ef.train(ef.FaceSet(array, grey.labels)), array[1])
    assert results[0].distance < 1e-6


def test_a_model_s_length_settles_how_vectors_are_read(kinds):
    rows = kinds["vectors"].images.clip(min=0)[:, :64]
    rows[:, 0] = 0
    np.savez("all.npz", embeddings=rows, labels=kinds["vectors"].labels)
    model = ef.train(ef.load_faces("all.npz"))
    np.savetxt("rows.csv", rows[:3], delimiter=",")
    np.savetxt("column.txt", rows[0])
    np.savez("one.npz", embedding=rows[0])
    results = ef.identify(model, ["rows.csv", "column.txt", "one.npz", rows[0]])
    assert [each.distance < 1e-9 for each in results] == [True] * 6


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_label_is_no_person(missing):
    with pytest.raises(ef.DataError, match="missing"):
        ef.FaceSet(np.ones((2, 3)), ["Ann", missing])
