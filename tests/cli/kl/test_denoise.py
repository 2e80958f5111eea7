from pathlib import Path

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_array_equal
from PIL import Image


@pytest.mark.parametrize(
    ("name", "scale"), [("a.pgm", 1), ("a.bmp", 1), ("a.png", 200), ("a.pgm", 200), ("a.tif", 200)]
)
def test_a_denoised_image_keeps_its_format_and_depth(cli, orl, name, scale):
    clean = orl.images[0] * float(scale)
    noisy = (clean + np.random.default_rng(0).normal(0, 20 * scale, clean.shape)).clip(
        0, 255 * scale
    )
    for path, values in (name, noisy), (f"clean-{name}", clean):
        image = Image.fromarray(values.astype(np.uint8 if scale == 1 else np.uint16))
        (image.convert("I") if scale > 1 and name == "a.pgm" else image).save(path)
    assert (
        cli.json("kl", "denoise", name, "--reference", f"clean-{name}", "--plot", "p.svg")[
            "gain_db"
        ]
        > 6
    )
    with Image.open(name) as before, Image.open(name.replace(".", "-denoised.")) as after:
        assert (after.format, after.mode, after.size) == (before.format, before.mode, before.size)


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT"])
def test_a_denoised_sound_keeps_its_depth_and_rate(cli, subtype):
    clean = np.sin(np.arange(3000)[:, None] * [0.1, 0.23]) / 4
    soundfile.write(
        "a.wav", clean + np.random.default_rng(0).normal(0, 0.1, clean.shape), 11025, subtype
    )
    cli("kl", "denoise", "a.wav", "--plot", "p.svg")
    with soundfile.SoundFile("a-denoised.wav") as sound:
        assert (sound.subtype, sound.samplerate) == (subtype, 11025)
        assert np.std(sound.read() - clean) < 0.03


def test_a_denoised_table_keeps_its_other_columns(cli):
    noisy = np.sin(np.arange(900) / 9) + np.random.default_rng(0).normal(0, 0.3, 900)
    rows = [f"00:{time:04};{value:.4f}".replace(".", ",") for time, value in enumerate(noisy)]
    Path("ecg.csv").write_text("\n".join(["time;mV", *rows]))
    cli("kl", "denoise", "ecg.csv", "--column", "mV")
    header, *lines = Path("ecg-denoised.csv").read_text().splitlines()
    times, values = zip(*(line.split(";") for line in lines), strict=True)
    assert (header, times[7]) == ("time;mV", "00:0007")
    assert (
        np.std([float(value.replace(",", ".")) for value in values] - np.sin(np.arange(900) / 9))
        < 0.1
    )


def test_many_columns_are_traces(cli):
    np.savetxt("section.txt", np.random.default_rng(0).normal(size=(60, 12)))
    assert (
        cli.json("kl", "denoise", "section.txt", "--dims", 1, "--plot", "p.svg")["kind"] == "traces"
    )
    denoised = np.loadtxt("section-denoised.txt")
    assert np.linalg.matrix_rank(denoised - denoised.mean(axis=0), 1e-6) == 1


def test_a_time_column_is_no_trace_and_one_row_is_a_signal(cli):
    table = np.column_stack([np.arange(60) / 360, np.random.default_rng(0).normal(size=(60, 9))])
    np.savetxt("leads.txt", table)
    cli("kl", "denoise", "leads.txt")
    assert_array_equal(np.loadtxt("leads-denoised.txt")[:, 0], table[:, 0])
    np.savetxt("few.txt", table[:, :3])
    assert "--column" in cli.refuses("kl", "denoise", "few.txt")
    np.savetxt("row.txt", table[None, :, 1])
    assert cli.json("kl", "denoise", "row.txt")["kind"] == "signal"


def test_numbered_headings_are_not_the_time(cli):
    header = ",".join(f"sample {number}" for number in range(1, 10))
    np.savetxt(
        "a.csv",
        np.random.default_rng(0).normal(size=(40, 9)),
        delimiter=",",
        header=header,
        comments="",
    )
    assert cli.json("kl", "denoise", "a.csv")["row_length"] == 9


def test_a_cut_off_sound_is_refused(cli):
    soundfile.write("a.wav", np.zeros(3000), 8000)
    Path("a.wav").write_bytes(Path("a.wav").read_bytes()[:-1000])
    assert "a.wav is cut off" in cli.refuses("kl", "denoise", "a.wav")
