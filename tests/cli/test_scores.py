"""evaluate --scores, and compare."""

import csv
from pathlib import Path

import pytest

from eigenfaces.output.scores import SCORES


@pytest.mark.parametrize("name", SCORES)
def test_each_score_comes_as_text_csv_json_and_a_plot(cli, name):
    command = "evaluate", "--people", "s5,s17,s27,s36,s40", "--scores", name, "--dims", 3
    assert "at 3 dims" in cli(*command, "--plot", "plot.png", "-o", "rows.csv").out
    rows = list(csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines()))
    numbers = cli.json(*command)[name.replace("-", "_")]
    assert len(rows) == len(numbers["counts"] if name == "confusion" else numbers) > 0
    assert Path("plot.png").stat().st_size > 10_000


def test_no_mistakes_is_an_empty_list(cli, tiny_folder):
    command = "evaluate", "--data", tiny_folder, "--scores", "mistakes", "--plot", "plot.svg"
    assert cli(*command, "--format", "csv").out == "image,person,taken_for,nearest_image,times\n"
    assert "No mistakes" in Path("plot.svg").read_text("utf-8")


def test_names_stay_text(cli, tiny, save_images):
    names = [
        name.replace("s10", "张三").replace("s1", "$x^$").replace("s2", "=1+1")
        for name in tiny.names
    ]
    command = "evaluate", "--data", save_images(tiny.images, names), "--scores", "confusion"
    assert cli(*command, "--plot", "plot.svg", "--format", "csv").out.startswith(
        "person,$x^$,'=1+1,张三\n"
    )
    assert all(f">{name}<" in Path("plot.svg").read_text("utf-8") for name in ("$x^$", "张三"))


@pytest.mark.parametrize("split", ["first:1..4", "random:2", "kfold:3", "loo", "odd"])
@pytest.mark.parametrize("dims", ["2", "1..2"])
def test_every_protocol_is_printed_and_plotted(cli, tiny_folder, split, dims):
    text = cli(
        "evaluate", "--data", tiny_folder, "--split", split, "--dims", dims, "--plot", "p.svg"
    ).out
    assert ("std dev" if split == "kfold:3" else "95% interval") in text
    assert "Recognition rate" in Path("p.svg").read_text("utf-8")


def test_compare_with_no_options(cli):
    document = cli.json("compare", "--plot", "plot.png")
    results = {result["recogniser"]: result for result in document["results"]}
    assert results.keys() >= {"eigenfaces", "fisherfaces", "2dpca", "kernel", "accurate"}
    assert (results["eigenfaces"]["correct"], document["test"]) == (175, "exact McNemar test")
    assert results["accurate"]["p_value"] < 0.001


def test_compare_lists_on_repeated_splits(cli):
    splits = "--split", "random:5", "--repeats", 3, "--dims", 40
    document = cli.json("compare", "--metric", "l1,cosine", *splits)
    [alone] = cli.json("evaluate", "--metric", "cosine", *splits)["results"]
    assert document["test"] == "corrected resampled t-test"
    assert document["results"][1].items() >= alone.items()


@pytest.mark.parametrize("names", [("robust", "eigenfaces"), ("eigenfaces", "robust")])
def test_every_format_says_that_a_recogniser_was_tuned(cli, tiny_folder, names):
    command = "compare", *names, "--data", tiny_folder
    assert "in view" in cli(*command).out
    assert "in view" in cli(*command, "--format", "csv").err
    assert "in view" in cli.json(*command)["caveats"][0]


def test_the_same_folds_again_are_no_further_evidence(cli, tiny_folder):
    command = "compare", "--data", tiny_folder, "--split", "kfold:21", "--repeats", 20
    assert "loo" in cli.refuses(*command, status=2)


def test_json_gives_each_splits_rate(cli, tiny_folder):
    options = "--data", tiny_folder, "--split", "random:2", "--repeats", 4, "--dims", 1
    for command in ["evaluate"], ["compare", "eigenfaces", "kernel"]:
        result = cli.json(*command, *options)["results"][0]
        assert sum(result["rates"]) / 4 == pytest.approx(result["mean"])


@pytest.mark.parametrize("split", ["first:5", "loo"])
def test_open_set_with_one_level_of_corruption(cli, tiny_folder, split):
    options = (
        "--data",
        tiny_folder,
        "--split",
        split,
        "--scores",
        "open-set",
        "--corrupt",
        "noise:5",
    )
    assert cli.json("evaluate", *options)["open_set"][-1]["false_accept"] == 1
