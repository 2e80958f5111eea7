"""Each remedy is tested by following it."""

import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from eigenfaces import load_faces


def follow(cli, option, *command):
    """Return what the command says once it has the options that its error offers."""
    message = cli.refuses(*command)
    remedy = message.partition(". ")[2] if option in command else message
    offers = re.findall(rf'{option} ("[^"]+"|\d[\dx]*)', remedy)
    chosen = (
        offers if option == "--exclude" else offers[:1] if option == "--per-person" else offers[-1:]
    )
    more = [part for offer in chosen for part in (option, *shlex.split(offer))]
    if option in command and option != "--exclude":
        command = command[: command.index(option)]
    return cli.json(*command, *more)["dataset"]


@pytest.mark.parametrize(("size", "offered"), [("46x56", "46x56"), ("23x28", "23x28")])
def test_a_shape_that_fits_is_offered_first(cli, size, offered):
    faces = load_faces(people="first:3", size=size)
    np.savez("a.npz", images=faces.rows, labels=faces.labels)
    assert f"such as --shape {offered}" in cli.refuses("inspect", "--data", "a.npz")
    cli("inspect", "--data", "a.npz", "--shape", offered)


def test_an_array_whose_either_axis_could_count_the_images(cli):
    savemat("a.mat", {"face": load_faces(people="first:4", size="10x12").rows[:36].T})
    command = "inspect", "--data", "a.mat", "--per-person", 6
    assert "--shape 10x12 for 36 images or --shape 6x6 for 120" in cli.refuses(*command)
    assert cli.json(*command, "--shape", "10x12")["dataset"]["images"] == 36


@pytest.mark.parametrize("data", ["faces", "a.npy", "a.npy --per-person 4", "faces --per-person 4"])
def test_per_person_divides(cli, tiny, save_images, data):
    save_images(tiny.images, [f"{number}.png" for number in range(21)])
    np.save("a.npy", tiny.images[:, :9, :7].reshape(21, 63)[:, :49])
    assert follow(cli, "--per-person", "inspect", "--data", *data.split())["people"] == 3


@pytest.mark.parametrize(
    ("form", "strays"),
    [
        ("m{}_{}.png", ["m.jpg", "cover [1].png"]),
        ("s{}/{}.png", [f"{folder}/{n}.png" for folder in ("result", "o$t") for n in range(20)]),
        ("s{}/{}.png", [f"s{n} - Copy/1.png" for n in (1, 2)]),
        ("s{}/{}.png", [f"plot{n}.png" for n in range(30)]),
    ],
)
def test_exclude_removes_all_the_strays_and_only_them(cli, orl, save_images, form, strays):
    save_images(orl.images[:60], [form.format(n // 10, n % 10) for n in range(60)])
    save_images(orl.images[100 : 100 + len(strays)], strays)
    message = cli.refuses("inspect", "--data", "faces").rpartition("To read the folders")[2]
    options = shlex.split(" ".join(re.findall('--exclude "[^"]+"', message)))
    assert cli.json("inspect", "--data", "faces", *options)["dataset"]["images"] == 60


def test_a_stray_among_numbered_files(cli, tiny, save_images):
    save_images([*tiny.images, tiny.images[0]], [f"{name}.png" for name in (*range(21), "mean")])
    assert follow(cli, "--exclude", "inspect", "--data", "faces", "--per-person", 7)["images"] == 21


def test_a_file_of_floats_is_not_mixed_with_bytes(cli, tiny, save_images):
    images = [tiny.images[0] / np.float32(255), *tiny.images[1:]]
    save_images(images, [name.replace("pgm", "tif") for name in tiny.names])
    assert follow(cli, "--exclude", "inspect", "--data", "faces")["images"] == 20


def test_bad_files_of_every_kind_are_listed_at_once(cli, tiny, tiny_folder, save_images):
    save_images([tiny.images[0].T.copy()] * 2, ["s1/8.png", "s10/0.png"])
    save_images(tiny.images[:2], ["s2 - Copy/1.png", "results/1.png"])
    for name in "s1/9.pgm", "s2/9.jpg":
        (tiny_folder / name).write_bytes(b"")
    assert follow(cli, "--exclude", "inspect", "--data", "faces")["images"] == 21


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("faces/s1/1.pgm", "inspect --data faces"),
        *[(name, f"inspect --data {name}") for name in ("a.mat", "a.npz", "a.zip", "a.csv")],
        ("a.npz", "evaluate --model a.npz"),
        ("a.xlsx", "kl table a.xlsx"),
        ("a.tif", "kl bands a.tif"),
        ("a.wav", "kl denoise a.wav"),
        ("a.klz", "kl decompress a.klz"),
    ],
)
def test_a_git_lfs_pointer_is_named_as_one(cli, tiny_folder, name, command):
    Path(name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 9\n")
    assert "git lfs pull" in cli.refuses(*command.split())


def test_octave_s_text_format(cli):
    Path("a.mat").write_text("# Created by Octave 8.4.0\n# name: fea\n# type: matrix\n")
    assert "-v7" in cli.refuses("inspect", "--data", "a.mat")


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not Unicode")
@pytest.mark.parametrize(
    "command",
    [
        "inspect --sheet s.png --export out -o a.csv",
        "inspect --export a.mat -o a.json",
        "train --export csv",
        "report",
        "evaluate --scores confusion --plot p.svg",
        "evaluate --scores mistakes --plot p.pdf",
        "reconstruct",
    ],
)
def test_folders_named_in_gbk_bytes(cli, tiny, save_images, command):
    folder, person = (os.fsdecode(name.encode("gbk")) for name in ("人脸", "张三"))
    save_images(tiny.images, [name.replace("s2", person) for name in tiny.names], folder)
    assert cli(*command.split(), "--data", folder).out
