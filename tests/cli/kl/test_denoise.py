import re
from pathlib import Path

import numpy as np
import pytest
import rasterio
import soundfile
from numpy.testing import assert_array_equal
from PIL import Image, ImageCms

CLEAN = np.sin(np.arange(900) / 9)
NOISY = CLEAN + np.random.default_rng(0).normal(0, 0.3, 900)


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
    assert "60 x 2 values" in cli("kl", "denoise", "few.txt").out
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
    assert cli.json("kl", "denoise", "a.csv", "--dims", 1)["row_length"] == 9


@pytest.mark.parametrize("sound_format", ["WAV", "RF64", "FLAC"])
def test_a_cut_off_sound_is_refused(cli, sound_format):
    soundfile.write("a.wav", NOISY / 4, 8000, format=sound_format)
    cli("kl", "denoise", "a.wav")
    Path("a.wav").write_bytes(Path("a.wav").read_bytes()[:-500])
    assert "a.wav is cut off" in cli.refuses("kl", "denoise", "a.wav")


@pytest.mark.parametrize("subtype", ["GSM610", "G721_32", "IMA_ADPCM"])
def test_a_lossy_codec_is_not_applied_again(cli, subtype):
    soundfile.write("a.wav", NOISY / 4, 8000, subtype)
    assert subtype in cli("kl", "denoise", "a.wav").out
    assert soundfile.info("a-denoised.wav").subtype == "PCM_16"


def test_a_flac_of_unstated_length(cli):
    soundfile.write("a.flac", NOISY / 4, 8000)
    content = Path("a.flac").read_bytes()
    Path("a.flac").write_bytes(content[:22] + bytes(4) + content[26:])
    cli("kl", "denoise", "a.flac")
    assert np.std(4 * soundfile.read("a-denoised.flac")[0] - CLEAN) < 0.1


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "utf-8-sig", "utf-16"])
def test_only_the_digits_of_a_table_s_signals_change(cli, encoding):
    times = 1.7e9 + np.random.default_rng(0).uniform(0.005, 0.02, 900).cumsum()
    heading = "温度" if encoding == "gbk" else "Temp °C"
    lines = [f"when;note;{heading};state"] + [
        f'{time:.4f};"a; ""b"" 1";{1e10 + value:.3f};{row // 50 % 15}'
        for row, (time, value) in enumerate(zip(times, NOISY, strict=True))
    ]
    lines.insert(5, "# the door was opened")
    Path("log.csv").write_bytes("\r\n".join(lines).encode(encoding))
    assert "column 4 (state) as labels" in cli("kl", "denoise", "log.csv").out

    before, after = (Path(name).read_bytes() for name in ("log.csv", "log-denoised.csv"))
    assert after[:30] == before[:30]
    signal = r"(?<=;)\d{10,11}\.\d{3}(?=;)"
    assert re.split(signal, after.decode(encoding)) == re.split(signal, before.decode(encoding))
    assert np.std(np.array(re.findall(signal, after.decode(encoding)), float) - 1e10 - CLEAN) < 0.1


def test_parts_of_a_date_codes_and_falling_times_are_copied(cli):
    rng = np.random.default_rng(0)
    seconds = rng.integers(1, 40, 900).cumsum()
    others = np.c_[seconds // 60 % 60, seconds % 60, 1e6 - seconds / 8, rng.integers(1, 25, 900)]
    np.savetxt("a.csv", np.c_[others, NOISY], "%.10g", ",", header="a,b,c,d,T", comments="")
    cli("kl", "denoise", "a.csv")
    after = np.loadtxt("a-denoised.csv", delimiter=",", skiprows=1)
    assert_array_equal(after[:, :4], others)
    assert np.std(after[:, 4] - CLEAN) < 0.1


def test_a_workbook_is_denoised_into_csv(cli, workbook):
    workbook("a.xlsx", [("t", "mV"), *enumerate(NOISY.round(3).tolist())])
    cli("kl", "denoise", "a.xlsx")
    times, values = np.loadtxt("a-denoised.csv", delimiter=",", skiprows=1, encoding="utf-8").T
    assert_array_equal(times, np.arange(900))
    assert np.std(values - CLEAN) < 0.1


@pytest.fixture
def face(orl):
    """A clean face, and the same with noise."""
    noise = np.random.default_rng(0).normal(0, 20, (112, 92))
    return orl.images[0].astype(float), (orl.images[0] + noise).clip(1, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("a.png", mode) for mode in ("L", "LA", "P", "RGB", "RGBA")],
        *[("a.tif", mode) for mode in ("L", "RGB", "CMYK")],
        *[("a.jpg", mode) for mode in ("L", "CMYK")],
    ],
)
def test_an_image_keeps_its_mode_profile_and_dpi(cli, face, name, mode):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(face[1]).convert(mode).save(
        name, icc_profile=profile, dpi=(300, 300), quality=98
    )
    cli("kl", "denoise", name)
    with Image.open(name.replace(".", "-denoised.")) as after:
        assert (after.mode, after.info["icc_profile"]) == (mode, profile)
        assert after.info["dpi"] == pytest.approx((300, 300), abs=0.1)
        assert np.std(after.convert("L") - face[0]) < 12


@pytest.mark.parametrize("name", ["a.webp", "a.jp2", "a.gif", "a.bmp"])
def test_a_lossless_image_stays_lossless(cli, face, name):
    Image.fromarray(face[1]).save(name, lossless=True)
    cli("kl", "denoise", name, "--noise", 0)
    with Image.open(name.replace(".", "-denoised.")) as after:
        assert_array_equal(after.convert("L"), face[1])


@pytest.mark.parametrize("white", [63, 1023])
def test_a_pgm_keeps_its_range(cli, face, white):
    header, dtype = f"P5\n92 112\n{white}\n".encode(), ">u2" if white > 255 else "u1"
    Path("a.pgm").write_bytes(header + (face[1] / 255 * white).astype(dtype).tobytes())
    cli("kl", "denoise", "a.pgm")
    start, _, pixels = Path("a-denoised.pgm").read_bytes().partition(header)
    assert not start
    assert np.std(np.frombuffer(pixels, dtype) / white * 255 - face[0].ravel()) < 12


@pytest.mark.parametrize(
    ("name", "dtype", "nodata", "more"),
    [
        ("a.tif", "uint8", 0, {"compress": "lzw"}),
        ("a.tif", "int16", -9999, {}),
        ("a.tif", "float32", np.nan, {}),
        ("a.jp2", "uint16", None, {"nbits": 15, "reversible": "YES", "quality": 100}),
    ],
)
def test_a_map_keeps_its_place_and_its_gaps(cli, face, name, dtype, nodata, more):
    clean, noisy = face[0], face[1].astype(dtype)
    gaps = (np.add.outer(np.arange(112), np.arange(92)) < 50) & (nodata is not None)
    noisy[gaps] = nodata or 0
    place = {"crs": "EPSG:32650", "transform": rasterio.Affine(30, 0, 4e5, 0, -30, 4e6)}
    with rasterio.open(
        name, "w", None, 92, 112, 1, dtype=dtype, nodata=nodata, **place, **more
    ) as file:
        file.write(noisy, 1)
    cli("kl", "denoise", name, "--plot", "p.png")
    cli("kl", "denoise", name, "--noise", 19)
    with rasterio.open(name) as before, rasterio.open(name.replace(".", "-denoised.")) as after:
        for key in "crs", "transform", "dtype", "nodata", "compress":
            assert str(after.profile.get(key)) == str(before.profile.get(key))
        assert after.tags(1, ns="IMAGE_STRUCTURE") == before.tags(1, ns="IMAGE_STRUCTURE")
        assert_array_equal(after.read_masks(1) == 0, gaps)
        assert np.std((after.read(1) - clean)[~gaps]) < 11


def test_an_untagged_border_of_zeros_stays_zero(cli, face):
    values = face[1].astype(np.uint16) * 9
    values[:20] = 0
    Image.fromarray(values).save("a.tif")
    cli("kl", "denoise", "a.tif")
    with Image.open("a-denoised.tif") as after:
        assert_array_equal(np.asarray(after) == 0, values == 0)


def test_a_world_file_comes_along(cli, face):
    Image.fromarray(face[1]).save("a.png")
    Path("a.pgw").write_text("30\n0\n0\n-30\n400000\n4000000\n")
    cli("kl", "denoise", "a.png")
    assert Path("a-denoised.pgw").read_text() == Path("a.pgw").read_text()


@pytest.mark.parametrize("places", [[0], [450], [3, 4, 5, 700], range(0, 900, 40)])
def test_fill_values_do_not_hide_the_noise(cli, places):
    is_fill = np.isin(range(900), places)
    np.savetxt("a.txt", np.where(is_fill, -9999, NOISY), "%.4f", header="mV", comments="")
    assert "far from the rest" in cli("kl", "denoise", "a.txt").out
    after = np.loadtxt("a-denoised.txt", skiprows=1)
    assert set(after[is_fill]) == {-9999}
    assert np.std((after - CLEAN)[~is_fill]) < 0.1


@pytest.mark.parametrize(
    ("first", "last", "stamp", "message"),
    [
        ("t,mV", "Total,31.5", "{}", "sums up"),
        ("0,", "", "{}", "Line 1, column 2"),
        ("00:000,", "", "00:{:03}", "Line 1, column 2"),
    ],
)
def test_a_row_that_is_no_sample_is_refused(cli, first, last, stamp, message):
    rows = [f"{stamp.format(time)},{value:.3f}" for time, value in enumerate(NOISY, 1)]
    Path("a.csv").write_text("\n".join([first, *rows, last]))
    assert message in cli.refuses("kl", "denoise", "a.csv")


def test_a_first_row_without_its_time_is_no_header(cli):
    rows = [f"00:{time:03},{value:.3f}" for time, value in enumerate(NOISY)]
    Path("a.csv").write_text("\n".join([",0.321", *rows]))
    assert "no header" in cli("kl", "denoise", "a.csv").out
