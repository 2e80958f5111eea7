"""identify, enroll and reconstruct."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eigenfaces import load_model

MODEL = "--model", "model.npz"


@pytest.fixture(autouse=True)
def _model_and_photos(cli, orl, save_images):
    cli("train", "--people", "first:20")
    shown = np.isin(orl.labels, ["s2", "s31", "s33", "s35", "s37"])
    save_images(orl.images[shown], orl.names[shown], "photos")


def test_verdicts_come_in_the_order_given(cli):
    Image.new("RGB", (300, 200), "blue").save("blank.jpg")
    with Image.open("photos/s2/3.pgm") as face:
        face.resize((920, 1120)).convert("RGB").save("大 photo.jpg")
    files = ["photos/s35/1.pgm", "大 photo.jpg", "blank.jpg"]
    results = cli.json("identify", *MODEL, *files, "--top", 3, "--sheet", "sheet.png")["results"]
    assert [result["file"] for result in results] == files
    assert [result["verdict"] for result in results] == ["unknown", "match", "not-a-face"]
    assert results[1]["nearest"] == "s2"
    assert len(results[1]["runners_up"]) == 2
    assert Path("sheet.png").exists()


@pytest.mark.parametrize("argument", ["photos/s2", "photos/s2/*.pgm"])
def test_a_folder_or_a_glob_is_taken_in_natural_order(cli, argument):
    rows = csv.DictReader(cli("identify", *MODEL, argument, "--format", "csv").out.splitlines())
    assert [Path(row["file"]).stem for row in rows] == [str(number) for number in range(1, 11)]


def test_the_ceiling_is_the_models_unless_given(cli):
    cli("train", "--people", "first:20", "--false-accept", "20%")
    loose = cli.json("identify", *MODEL, "photos/s2/6.pgm")
    strict = cli.json("identify", *MODEL, "photos/s2/6.pgm", "--false-accept", 0.01)
    assert (loose["false_accept"], strict["false_accept"]) == (0.2, 0.01)
    assert strict["match_score"] < loose["match_score"]


def test_too_few_people_to_calibrate_is_said(cli):
    assert "too few people" not in cli("identify", *MODEL, "photos/s2").err
    assert "too few people" in cli("train", "--people", "first:3").err
    assert "too few people" in cli("identify", *MODEL, "photos/s2").err


def test_train_keeps_enrolled_people_unless_forced(cli):
    assert cli.json("enroll", *MODEL, "张三", "photos/s33")["added"] == 10
    assert "张三" in cli.refuses("train")
    cli("train", "--force")
    assert "张三" not in load_model("model.npz").gallery.people


def test_remove_and_write_elsewhere(cli):
    cli("enroll", *MODEL, "--remove", "S2", "-o", "fewer.npz")
    assert set(load_model("model.npz").gallery.people) - set(
        load_model("fewer.npz").gallery.people
    ) == {"s2"}


def test_several_are_removed_at_once(cli):
    assert cli.json("enroll", *MODEL, "--remove", "s1", "--remove", "s2")["people"] == 18


def test_runs_at_once_lose_no_change():
    people = ["s31", "s33", "s35", "s37"]
    enroll = sys.executable, "-m", "eigenfaces", "enroll", *MODEL
    runs = [subprocess.Popen([*enroll, person, f"photos/{person}"]) for person in people]
    assert [run.wait() for run in runs] == [0] * 4
    model = load_model("model.npz")
    assert sorted(model.gallery.select(model.enrolled).people) == people


@pytest.mark.parametrize(
    ("arguments", "files", "trained"),
    [
        ([], ["s1/1.pgm", "s1/6.pgm"], [True, False]),
        (["s3/7.pgm"], ["s3/7.pgm"], [False]),
        ([*MODEL], ["s1/1.pgm"], [True]),
        ([*MODEL, "photos/s2/1.pgm"], ["photos/s2/1.pgm"], [True]),
    ],
)
def test_reconstruct(cli, arguments, files, trained):
    results = cli.json("reconstruct", *arguments, "--dims", "5,50")["results"]
    assert [(r["file"], r["trained_on"]) for r in results[::2]] == list(
        zip(files, trained, strict=True)
    )
    assert results[1]["rms_error"] < results[0]["rms_error"]
    assert Path("reconstruction.png").exists()


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("identify photos/s2", 2, "--model"),
        ("identify --model model.npz photos/s2 lost.jpg --sheet s.png", 1, "lost.jpg"),
        ("identify --model model.npz photos --sheet photos/s.png", 2, "somewhere else"),
        ("identify --model model.npz photos --false-accept 5", 2, "between 0 and 1"),
        ("enroll --model model.npz Ann", 2, "NAME and then photos"),
        ("enroll --model model.npz photos/s2/8.pgm photos/s2/9.pgm", 2, "name before"),
        ("enroll --model lost.npz Ann photos/s33", 1, "lost.npz"),
    ],
)
def test_bad_input(cli, command, status, words):
    assert words in cli.refuses(*command.split(), status=status)


def test_a_photo_is_never_written_over(cli):
    Image.open("photos/s2/1.pgm").save("me.png")
    assert "being read" in cli.refuses("reconstruct", "me.png", "-o", "me.png", status=2)


def test_a_glob_in_a_folder_with_brackets(cli):
    Path("photos/s2").rename("photos [2024]")
    assert (
        len(cli.json("identify", *MODEL, os.path.join("photos [2024]", "*.pgm"))["results"]) == 10
    )
