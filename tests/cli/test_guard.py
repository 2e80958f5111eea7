"""No command loses a user's file."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image

from eigenfaces import load_model

UNNAMED_OUTPUTS = [
    ("train --data faces", "model.npz"),
    ("train --data faces --export csv", "csv/mean.csv"),
    ("report --data faces", "report.html"),
    ("reconstruct --data faces", "reconstruction.png"),
    ("show-basis --data faces", "basis/mean.png"),
    ("show-basis --data faces -o mine", "mine/spectrum.png"),
    ("kl bands photo.png", "components/component-1.tif"),
    ("kl bands photo.png", "components/composite.png"),
    ("kl compress photo.png", "photo.klz"),
    ("kl compress photo.png --compare", "comparison.png"),
    ("kl denoise photo.png", "photo-denoised.png"),
    ("kl denoise photo.tif", "photo-denoised.tif"),
    ("kl denoise photo.jpg", "photo-denoised.jpg"),
    ("kl denoise sound.wav", "sound-denoised.wav"),
    ("kl denoise sound.flac", "sound-denoised.flac"),
]


@pytest.fixture(autouse=True)
def _inputs(tiny_folder):
    rng = np.random.default_rng(0)
    np.savetxt("signal.txt", rng.normal(size=60))
    for name in "photo.png", "photo.tif", "photo.jpg", "other.png":
        Image.fromarray(rng.integers(1, 256, (30, 30, 3), np.uint8)).save(name)
    for name in "sound.wav", "sound.flac":
        soundfile.write(name, rng.normal(0, 0.1, 500), 8000)


@pytest.mark.parametrize(("command", "output"), UNNAMED_OUTPUTS)
def test_a_default_name_replaces_only_the_command_s_own_file(cli, command, output):
    Path(output).parent.mkdir(exist_ok=True)
    Path(output).write_bytes(Path("other.png").read_bytes())
    assert str(Path(output)) in cli.refuses(*command.split())
    cli(*command.split(), "--dims", 2, "--force")
    cli(*command.split(), "--dims", 1)


def test_a_file_with_no_room_for_a_mark_is_replaced_only_by_the_same(cli):
    for _ in range(2):
        cli("kl", "denoise", "signal.txt")
    assert "--force" in cli.refuses("kl", "denoise", "signal.txt", "--dims", 3)
    cli("kl", "denoise", "signal.txt", "--dims", 3, "-o", "signal-denoised.txt")


def test_another_command_s_picture_is_kept(cli):
    cli("compare", "eigenfaces", "none", "--data", "faces", "--plot", "comparison.png")
    assert "comparison.png" in cli.refuses("kl", "compress", "photo.png", "--compare")


def test_only_the_command_s_own_leftovers_are_removed(cli):
    cli("train", "--data", "faces", "--export", "csv")
    Path("csv/kl_matrix.csv").write_text("mine")
    cli("train", "--data", "faces", "--export", "csv", "--method", "kernel")
    assert (Path("csv/mean.csv").exists(), Path("csv/kl_matrix.csv").read_text()) == (False, "mine")


@pytest.mark.parametrize(
    "command",
    [
        "kl compress --compare other.png photo.png",
        "kl denoise --plot other.png photo.png",
        "identify --model model.npz --sheet other.png photo.png",
    ],
)
def test_no_option_swallows_a_photo(cli, command):
    cli("train", "--data", "faces")
    assert "other.png" in cli.refuses(*command.split())


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("m.npz", "train --data faces -o"),
        ("m.npz", "inspect --data faces --export"),
        ("m.npz", "enroll --model model.npz --remove s1 -o"),
        ("m", "evaluate --data faces -o"),
        ("m.klz", "kl compress photo.png -o"),
        ("m.png", "evaluate --data faces --plot"),
    ],
)
def test_enrolled_people_are_replaced_only_by_force(cli, name, command):
    cli("train", "--data", "faces")
    cli("enroll", "--model", "model.npz", "Ann", "faces/s1/7.pgm", "-o", "new.npz")
    Path("new.npz").rename(name)
    assert "--force" in cli.refuses(*command.split(), name)
    cli(*command.split(), name, "--force")


def test_of_several_runs_that_want_one_new_name_only_one_succeeds(cli, process):
    cli("train", "--data", "faces")
    runs = {
        person: subprocess.Popen(
            process("enroll", "--model", "model.npz", person, "faces/s1/7.pgm", "-o", "new.npz")
        )
        for person in "ABCD"
    }
    winners = [person for person, run in runs.items() if run.wait() == 0]
    model = load_model("new.npz")
    assert model.gallery.select(model.enrolled).people == winners


@pytest.mark.parametrize("held", ["csv/eigenvalues.csv", "csv/kl_matrix.csv", "model.npz"])
def test_a_file_that_is_held_open_leaves_all_as_they_were(cli, monkeypatch, held):
    command = "train", "--data", "faces", "--export", "csv"
    for _ in range(2):
        cli(*command)

    def as_on_windows(move):
        def moved(source, target):
            if Path(held).resolve() in (source.resolve(), target.resolve()):
                raise PermissionError(13, "Access is denied")
            return move(source, target)

        return moved

    if os.name != "nt":
        for name in "rename", "replace":
            monkeypatch.setattr(Path, name, as_on_windows(getattr(Path, name)))
    with open(held, "rb"):
        assert "close the program" in cli.refuses(*command, "--dims", 2)


def test_a_drive_without_inodes(cli, monkeypatch):
    def stat(*arguments, real=os.stat, **options):
        mode, _, *rest = real(*arguments, **options)
        return os.stat_result((mode, 0, *rest))

    np.savetxt("second.txt", np.arange(9.0) % 4 / 3)
    Path("rows.csv").write_text("old")
    monkeypatch.setattr(os, "stat", stat)
    cli("kl", "table", "signal.txt", "second.txt", "-o", "rows.csv")
    assert "being read" in cli.refuses("kl", "table", "signal.txt", "-o", "signal.txt", status=2)
