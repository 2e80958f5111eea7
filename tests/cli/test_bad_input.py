from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("evaluate --dims 200", 1, "rank 199"),
        ("train --dims 198 --skip 3", 1, "196 or fewer"),
        ("evaluate --skip 199", 1, "rank 199"),
        ("evaluate --skip 3 --energy 0.9", 1, "cannot be reached"),
        ("show-basis --count 200", 1, "rank 199"),
        ("show-basis --count 20 --dims 5", 2, "--count 20"),
        ("evaluate --dims 10-100", 2, "10..100"),
        ("evaluate --dims 5 --energy 0.9", 2, "only one"),
        ("evaluate --skip -1", 2, "0 or more"),
        ("evaluate --split all", 2, "no image to test"),
        ("evaluate --split first:10", 1, "--split first:9"),
        ("evaluate --people s1,s41", 1, "no person 's41'"),
        ("evaluate --people s1", 1, "at least two people"),
        ("evaluate --data nowhere", 1, "nowhere does not exist"),
        ("evaluate --data .", 1, "--data"),
        ("evaluate --model nothing.npz", 1, "nothing.npz"),
        ("evaluate --plot rates.doc", 2, ".png or .svg or .pdf"),
        ("evaluate -o rates.png", 2, "--plot rates.png"),
        ("evaluate -o rates.csv --plot nowhere/rates.png", 1, "no folder nowhere"),
        ("train -o .", 1, "not a plain file"),
        ("train --export nowhere/csv", 1, "no folder nowhere"),
        ("evaluate --dimz 4", 2, "--dims"),
        ("evaluate --metric chi2", 2, "signed"),
        ("evaluate --method none --metric mahalanobis", 2, "uncorrelated"),
        ("evaluate --method none --dims 40", 2, "Leave out --dims"),
        ("evaluate --method 2dpca --features lbp", 2, "lines of an image"),
        ("evaluate --method fisherfaces --dims 40", 1, "39 or fewer"),
        ("evaluate --method pca", 2, "eigenfaces, fisherfaces"),
        ("evaluate --kernel poly", 2, "--method kernel"),
        ("evaluate --neighbors 201", 1, "200 training images"),
        ("train --neighbors 201", 1, "200 training images"),
        ("evaluate --repeats 5", 2, "random:N"),
        ("evaluate --split random:5 --repeats 9999999", 2, "20,000 splits"),
        ("evaluate --split first:1..3 --scores roc", 2, "one size"),
        ("train --split kfold:5", 2, "needs one"),
        ("compare eigenfaces magic", 2, "'magic'"),
        ("reconstruct --method kernel", 2, "Only plain pixels"),
        ("report -o report.pdf", 2, ".html"),
        ("evaluate -o rates.xlsx", 2, ".csv or .json"),
        ("train -o model.mat", 2, ".npz"),
        ("inspect --export orl.xlsx", 2, "or a folder"),
        ("kl compress a.png -o a.jpg", 2, ".klz"),
        ("kl table a.txt --encoding chinese-ish", 2, "gbk"),
        ("evalute", 2, "evalute"),
    ],
)
def test_bad_option(cli, command, status, words):
    assert words in cli.refuses(*command.split(), status=status)


@pytest.mark.parametrize("length", [0, 50])
def test_empty_or_cut_off_image(cli, tiny_folder, length):
    path = tiny_folder / "s2" / "3.pgm"
    path.write_bytes(path.read_bytes()[:length])
    assert str(path) in cli.refuses("train", "--data", tiny_folder)


def test_person_with_too_few_images(cli, tiny_folder):
    for number in (5, 6, 7):
        (tiny_folder / f"s2/{number}.pgm").unlink()
    assert "s2 has 4" in cli.refuses("evaluate", "--data", tiny_folder)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --data faces --plot faces/s1/rates.png",
        "train --data faces -o faces/s1/model",
        "show-basis --data faces -o faces/basis",
        "inspect --data set.npz --export set.npz",
    ],
)
def test_an_output_never_spoils_an_input(cli, tiny_folder, command):
    cli("inspect", "--data", tiny_folder, "--export", "set.npz")
    assert "somewhere else" in cli.refuses(*command.split(), status=2)


def test_options_that_a_model_cannot_follow(cli, tiny_folder):
    cli("train", "--data", tiny_folder, "--dims", 5)
    with_model = "evaluate", "--model", "model.npz", "--data", tiny_folder
    assert "--skip" in cli.refuses(*with_model, "--skip", 1, status=2)
    assert "the model has 5" in cli.refuses(*with_model, "--dims", 6)
    assert "8x10" in cli.refuses("evaluate", "--model", "model.npz")


def test_a_folder_of_pictures_cannot_replace_a_file(cli):
    Path("basis").write_text("mine")
    assert "not a folder" in cli.refuses("show-basis")


def test_a_name_that_is_too_long_is_blamed(cli):
    assert "x" * 300 in cli.refuses("train", "--data", "x" * 300)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --data a --data b",
        "evaluate --dims 5 --dims=6",
        "evaluate -o a.csv --output b.csv",
        "evaluate --set pca=4 --set pca=5",
        "kl table a.txt --header --no-header",
    ],
)
def test_no_value_is_dropped_in_silence(cli, command):
    assert "twice" in cli.refuses(*command.split(), status=2)
