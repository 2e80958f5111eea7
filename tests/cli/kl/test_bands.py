from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from PIL import Image

GEOREFERENCE = [
    (33550, 12, 3, (30.0, 30.0, 0.0)),
    (33922, 12, 6, (0, 0, 0, 6e5, -4e5, 0)),
    (34737, 2, 0, "UTM 22|"),
]


@pytest.fixture
def scene():
    """Four correlated 16-bit bands."""
    rng = np.random.default_rng(0)
    return (
        30000 + np.tensordot(rng.normal(0, 900, (4, 4)), rng.normal(size=(4, 50, 40)), 1)
    ).astype(np.uint16)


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


def test_fill_values_and_transparent_pixels_are_no_data(cli, scene):
    filled = scene.astype(np.float32)
    filled[0, :7] = np.finfo(np.float32).min
    tifffile.imwrite("filled.tif", filled[:3], photometric="minisblack")
    scene[3], scene[3, :7] = 65535, 0
    Path("rgba.png").write_bytes(imagecodecs.png_encode(np.dstack(scene).copy()))
    tifffile.imwrite("rgba.tif", np.dstack(scene), photometric="rgb")
    for name in "filled.tif", "rgba.png", "rgba.tif":
        assert_allclose(cli.json("kl", "bands", name)["mean"], scene[:3, 7:].mean(axis=(1, 2)))


def test_components_are_not_written_over_while_they_are_read(cli, scene):
    tifffile.imwrite("scene.tif", scene, photometric="minisblack")
    cli("kl", "bands", "scene.tif")
    assert "being read" in cli.refuses("kl", "bands", "components/*[34].tif", status=2)
