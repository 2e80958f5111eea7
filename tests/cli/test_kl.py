from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import soundfile
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

GEOREFERENCE = [
    (33550, 12, 3, (30.0, 30.0, 0.0)),
    (33922, 12, 6, (0, 0, 0, 6e5, -4e5, 0)),
    (34737, 2, 0, "UTM 22|"),
]


@pytest.fixture
def classes():
    Path("tall.txt").write_text("180 80\n175 72\n178 70\n")
    Path("short.txt").write_text("160 50\n155 52\n163 55\n")
    Path("test.txt").write_text("179 75 1\n158 51 2\n159 53 1\n")
    return "kl", "table", "tall.txt", "short.txt"


@pytest.fixture
def scene():
    """Four correlated 16-bit bands."""
    rng = np.random.default_rng(0)
    return (
        30000 + np.tensordot(rng.normal(0, 900, (4, 4)), rng.normal(size=(4, 50, 40)), 1)
    ).astype(np.uint16)


def test_steps_end_with_the_diagonal_covariance(cli):
    Path("p.txt").write_text("1 -1\n2 2\n-1 1\n-2 -2\n")
    text = cli("kl", "table", "p.txt", "--steps", "--plot", "p.png").out
    assert "4 samples of 2 features" in text
    assert "L^2 - 5 L + 4 = 0" in text
    assert "which is diagonal\n  4  0\n  0  1\n" in text


def test_projected_and_rebuilt_rows(cli):
    Path("p.txt").write_text("1 3 5\n2 4 6\n")
    command = "kl", "table", "p.txt", "--transpose", "--energy", 0.9, "-o", "rows.csv"
    assert cli.json(*command, "--ddof", 1)["eigenvalues"] == pytest.approx([8, 0])
    assert_allclose(np.loadtxt("rows.csv", skiprows=1, encoding="utf-8"), [-(8**0.5), 0, 8**0.5])
    cli(*command, "--rebuilt")
    assert_allclose(
        np.loadtxt("rows.csv", delimiter=",", skiprows=1, encoding="utf-8"),
        [[1, 2], [3, 4], [5, 6]],
    )


def test_test_classes_are_the_files_in_the_order_given(cli, classes):
    text = cli(*classes, "--test", "test.txt", "--plot", "p.png").out
    assert "1 = tall (3), 2 = short (3)" in text
    assert text.count("2 of 3") == 3
    assert (
        cli("kl", "table", "short.txt", "tall.txt", "--test", "test.txt").out.count("1 of 3") == 3
    )


def test_classes_from_a_column(cli):
    Path("all.csv").write_text(
        "sex,h,w,age\nM,180,80,3\nM,175,72,5\nm,178,70,4\nF,160,50,4\nF,155,52,3\n"
    )
    Path("same.csv").write_text("sex,h,w,age\nF,158,51,3\n")
    Path("last.csv").write_text("158,51,3,F\n")
    tests = "--test", "same.csv", "--test", "last.csv"
    document = cli.json(
        "kl", "table", "all.csv", "--label-column", "SEX", *tests, "--plot", "p.svg"
    )
    assert (document["features"], document["classes"]) == (3, ["F", "M"])
    assert [result["correct"] for result in document["directions"][0]["results"]] == [5, 1, 1]


@pytest.mark.parametrize(
    ("more", "status", "words"),
    [
        ("test.txt", 1, "after --test"),
        ("tall.txt", 1, "given twice"),
        ("--test tall.txt", 1, "then the class"),
        ("--dims 3", 1, "there are 2"),
        ("--covariance", 2, "one matrix"),
        ("-o tall.txt", 2, "being read"),
    ],
)
def test_bad_tables(cli, classes, more, status, words):
    assert words in cli.refuses(*classes, *more.split(), status=status)


@pytest.mark.parametrize("form", ["files", "planes", "interleaved", "pages"])
def test_bands_in_every_form(cli, scene, form):
    scene[1, :7] = 0
    tags = {
        "extratags": [*GEOREFERENCE, (42113, 2, 0, "0")],
        "compression": "lzw",
        "photometric": "minisblack",
    }
    if form == "files":
        for number, band in enumerate(scene):
            tifffile.imwrite(f"b{number}.tif", band, **tags)
    else:
        layout = {"planes": "separate", "interleaved": "contig"}.get(form)
        tifffile.imwrite(
            "b.tif", np.dstack(scene) if layout == "contig" else scene, planarconfig=layout, **tags
        )
    document = cli.json("kl", "bands", "b*.tif")

    pixels = scene[:, 7:].reshape(4, -1)
    assert_allclose(document["matrix"], np.cov(pixels, ddof=0))
    with tifffile.TiffFile("components/component-2.tif") as file:
        values, kept = file.asarray(), file.pages.first.tags
        assert [kept[code].value for code, *_ in GEOREFERENCE] == [tag[3] for tag in GEOREFERENCE]
    assert np.isnan(values[:7]).all()
    assert_allclose(
        values[7:].ravel(),
        document["axes"][1] @ (pixels - pixels.mean(1, keepdims=True)),
        atol=1e-3,
    )
    with Image.open("components/composite.png") as composite:
        greys = np.asarray(composite)[..., 1]
    assert not greys[:7].any()
    assert np.corrcoef(greys[7:].ravel(), values[7:].ravel())[0, 1] > 0.99


def test_bands_that_do_not_belong_together(cli, scene):
    for name, band in ("a", scene[0]), ("copy", scene[0]), ("small", scene[1, 1:]), ("b", scene[1]):
        tifffile.imwrite(f"{name}.tif", band)
    Path("cut.tif").write_bytes(Path("b.tif").read_bytes()[:-900])
    for other, words in (
        ("a", "same file"),
        ("copy", "same file"),
        ("small", "40x49"),
        ("cut", "cut off"),
    ):
        assert words in cli.refuses("kl", "bands", "a.tif", f"{other}.tif")
    assert "one band" in cli.refuses("kl", "bands", "a.tif")


def test_compress_reports_the_real_file_and_decompress_restores_it(cli, orl):
    picture = np.dstack(orl.images[:3])
    Image.fromarray(picture).save("脸.png")
    document = cli.json("kl", "compress", "脸.png", "--dims", 12, "--threshold", 5, "--compare")
    cli("kl", "decompress", "脸.klz")
    with Image.open("脸-restored.png") as restored:
        error = np.square(np.asarray(restored, float) - picture).mean()
    assert document["psnr"] == pytest.approx(10 * np.log10(255**2 / error))
    assert (document["ratio"], document["textbook_ratio"]) == (
        picture.size / Path("脸.klz").stat().st_size,
        16,
    )
    assert document["psnr_kl"] > document["psnr_dct"] > document["psnr_fourier"]
    assert Path("comparison.png").exists()
    assert len(cli.json("kl", "bands", "脸.png")["axes"]) == 3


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


def test_fill_values_and_transparent_pixels_are_no_data(cli, scene):
    filled = scene.astype(np.float32)
    filled[0, :7] = np.finfo(np.float32).min
    tifffile.imwrite("filled.tif", filled[:3], photometric="minisblack")
    scene[3], scene[3, :7] = 65535, 0
    Path("rgba.png").write_bytes(imagecodecs.png_encode(np.dstack(scene).copy()))
    tifffile.imwrite("rgba.tif", np.dstack(scene), photometric="rgb")
    for name in "filled.tif", "rgba.png", "rgba.tif":
        assert_allclose(cli.json("kl", "bands", name)["mean"], scene[:3, 7:].mean(axis=(1, 2)))


def test_a_picture_that_would_lose_bits_or_pages_is_refused(cli, scene):
    tifffile.imwrite("planes.tif", scene[:3], photometric="rgb", planarconfig="separate")
    tifffile.imwrite("pages.tif", scene, photometric="minisblack")
    assert "16-bit colour" in cli.refuses("kl", "compress", "planes.tif")
    assert "more pages" in cli.refuses("kl", "denoise", "pages.tif")
