import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest


def dims_shown(text):
    return [int(dims) for dims in re.findall(r"^ *(\d+) .* of ", text, re.MULTILINE)]


def test_table_states_the_experiment_and_fits_a_screen(cli):
    text = cli("evaluate").out
    assert "40 people, 400 images of 92x112" in text
    assert "first 5 images (200)" in text
    assert dims_shown(text) == [10, 20, 30, 40, 50, 60, 70, 78, 80, 90, 100]
    assert re.search(r"78 +91\.\d\d% +181 of 200 +90\.5% +85\.6% to 93\.8% +best", text)
    assert "11 of 91" in text
    assert "picked on the test set" in text
    assert "--preset accurate" in text.splitlines()[-1]


def test_a_short_sweep_is_shown_whole(cli):
    assert dims_shown(cli("evaluate", "--dims", "1,2,5..20").out) == [1, 2, *range(5, 21)]


def test_csv_and_json_carry_every_row(cli):
    document = cli.json("evaluate")
    rows = list(csv.DictReader(cli("evaluate", "--format", "csv").out.splitlines()))
    assert document["dataset"].items() >= {"people": 40, "images": 400, "width": 92}.items()
    assert len(rows) == 91
    assert [{key: float(cell) for key, cell in row.items()} for row in rows] == document["results"]
    assert (
        document["results"][0].items()
        >= {"dims": 10, "correct": 168, "total": 200, "rate": 0.84}.items()
    )


def test_options_reach_the_experiment(cli):
    exercise = "--people", "s8,s10,s30", "--split", "first:3", "--no-center", "--dims", "1..3"
    assert [row["correct"] for row in cli.json("evaluate", *exercise)["results"]] == [15, 19, 20]
    assert "165 of 200" in cli("evaluate", "--skip", 3, "--dims", 40).out
    assert dims_shown(cli("evaluate", "--energy", "0.8,0.9").out) == [33, 71]


def test_the_name_of_the_output_sets_its_format(cli, tiny_folder):
    cli("evaluate", "--data", tiny_folder, "-o", "结果.CSV")
    cli("evaluate", "--data", tiny_folder, "-o", "rates.json")
    assert Path("结果.CSV").read_bytes().startswith(b"\xef\xbb\xbfdims,correct")
    assert json.loads(Path("rates.json").read_bytes())["results"][0]["total"] == 6


@pytest.mark.parametrize(
    ("name", "start"), [("r.png", b"\x89PNG"), ("r.SVG", b"<?xml"), ("r.pdf", b"%PDF")]
)
def test_plot_is_in_the_named_format_and_the_same_each_time(cli, tiny_folder, name, start):
    cli("evaluate", "--data", tiny_folder, "--plot", name)
    first = Path(name).read_bytes()
    cli("evaluate", "--data", tiny_folder, "--plot", name)
    assert first.startswith(start)
    assert Path(name).read_bytes() == first


def test_a_model_is_used_only_when_named(cli):
    cli("train", "--split", "first:3", "--skip", 1)
    assert cli.json("evaluate", "--dims", 40)["results"][0]["correct"] == 177
    direct = cli.json("evaluate", "--split", "first:3", "--skip", 1)
    assert cli.json("evaluate", "--model", "model.npz")["results"] == direct["results"]
    assert "Left out: 120 images" in cli("evaluate", "--model", "model.npz").out


@pytest.fixture
def two_sets(orl, save_images):
    trains = np.arange(400) % 10 < 5
    save_images(orl.images[trains], orl.names[trains], "train")
    flat = [name.replace("/", "_").replace("s", "S0") for name in orl.names[~trains]]
    save_images(orl.images[~trains], flat, "test")
    return "--data", "train", "--test-data", "test"


def test_test_data_is_matched_by_name(cli, two_sets):
    assert "177 of 200" in cli("evaluate", *two_sets, "--dims", 40).out
    cli("train", *two_sets)
    assert "177 of 200" in cli("evaluate", "--model", "model.npz", *two_sets, "--dims", 40).out
    assert "--split" in cli.refuses("evaluate", *two_sets, "--split", "first:3", status=2)


def test_test_data_of_people_who_were_not_trained_on(cli, two_sets):
    shutil.rmtree("train/s7")
    result = cli.json("evaluate", *two_sets)
    assert "S07" in result["caveats"][0]
    assert result["at_threshold"]["strangers"] == 5
    assert cli.json("evaluate", *two_sets, "--people", "first:10")["results"][0]["total"] == 50


def test_a_model_resizes_as_it_was_trained(cli):
    cli("train", "--size", "23x28")
    direct = cli.json("evaluate", "--size", "23x28")["results"]
    assert cli.json("evaluate", "--model", "model.npz")["results"] == direct
