import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from numpy.testing import assert_allclose
from PIL import Image
from scipy.io import savemat

GEOREFERENCE = [
    (33550, 12, 3, (30.0, 30.0, 0.0)),
    (33922, 12, 6, (0, 0, 0, 6e5, -4e5, 0)),
]


pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


def save(name, bands, mask=None, driver="GTiff", **profile):
    count, height, width = bands.shape
    with rasterio.open(
        name, "w", driver, width, height, count, dtype=bands.dtype, **profile
    ) as file:
        file.write(bands)
        if mask is not None:
            file.write_mask(mask)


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
        "compression": "zlib",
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
    with rasterio.open("components/component-2.tif") as file:
        values = file.read(1)
        assert file.transform[:6] == (30, 0, 6e5, 0, -30, -4e5)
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
    save("rgba.png", scene, driver="PNG")
    tifffile.imwrite("rgba.tif", np.dstack(scene), photometric="rgb")
    for name in "filled.tif", "rgba.png", "rgba.tif":
        assert_allclose(cli.json("kl", "bands", name)["mean"], scene[:3, 7:].mean(axis=(1, 2)))


def test_components_are_not_written_over_while_they_are_read(cli, scene):
    tifffile.imwrite("scene.tif", scene, photometric="minisblack")
    cli("kl", "bands", "scene.tif")
    assert "being read" in cli.refuses("kl", "bands", "components/*[34].tif", status=2)


PLACE = {"crs": "EPSG:32650", "transform": rasterio.Affine(30, 0, 4e5, 0, -30, 4e6)}
CORNER = np.add.outer(np.arange(50), np.arange(40)) < 20


def check(document, pixels):
    assert_allclose(document["matrix"], np.cov(pixels.reshape(len(pixels), -1), ddof=0))


@pytest.mark.parametrize("is_internal", [True, False])
def test_masked_pixels_stay_out(cli, scene, is_internal):
    scene[:, CORNER] = 7
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal):
        save("a.tif", scene, mask=~CORNER, photometric="minisblack")
    check(cli.json("kl", "bands", "a.tif"), scene[:, ~CORNER])


def test_a_border_of_zeros_is_no_data_but_a_black_spot_is(cli, scene):
    scene[:, CORNER] = scene[:, 30, 20] = 0
    save("a.tif", scene, photometric="minisblack")
    check(cli.json("kl", "bands", "a.tif"), scene[:, ~CORNER])
    assert "--nodata nan keeps them" in cli("kl", "bands", "a.tif").out
    check(cli.json("kl", "bands", "a.tif", "--nodata", "nan"), scene)


def test_15_bit_jpeg_2000_keeps_its_values(cli, scene):
    for number, band in enumerate(scene // 2):
        save(
            f"{number}.jp2",
            band[None],
            None,
            "JP2OpenJPEG",
            nbits=15,
            reversible="YES",
            quality=100,
        )
    check(cli.json("kl", "bands", "*.jp2"), scene // 2)


def test_envi_and_a_cube(cli, scene):
    save("a.img", scene, None, "ENVI", **PLACE)
    savemat("a.mat", {"cube": np.dstack(scene), "classes": scene[0]})
    for name in "a.img", "a.mat":
        check(cli.json("kl", "bands", name), scene)
    assert "data file beside it" in cli.refuses("kl", "bands", "a.hdr")
    Path("a.img").write_bytes(Path("a.img").read_bytes()[:-100])
    assert "cut off" in cli.refuses("kl", "bands", "a.img")


def test_a_sparse_tiff(cli, scene):
    scene[:, :16] = 0
    save("a.tif", scene, nodata=0, sparse_ok=True, blockysize=8, photometric="minisblack")
    check(cli.json("kl", "bands", "a.tif"), scene[:, 16:])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_any_name_of_a_coordinate_system(cli, scene, encoding):
    system = rasterio.CRS.from_proj4("+proj=tmerc +lon_0=117.5 +ellps=krass").to_wkt()
    name = "北京".encode(encoding)
    placeholder = "@" * len(name)
    save(
        "a.tif",
        scene,
        photometric="minisblack",
        **PLACE | {"crs": system.replace("unknown", placeholder, 1)},
    )
    Path("a.tif").write_bytes(
        Path("a.tif").read_bytes().replace(f"{placeholder}|".encode(), name + b"|")
    )
    check(cli.json("kl", "bands", "a.tif"), scene)
    with rasterio.open("components/component-1.tif") as file:
        assert (file.transform, file.crs.to_dict()["lon_0"]) == (PLACE["transform"], 117.5)


def test_bands_of_other_ground_are_refused(cli, scene):
    save("a.tif", scene[:1], **PLACE)
    save(
        "b.tif", scene[1:2], **PLACE | {"transform": rasterio.Affine(30, 0, 4e5 + 30, 0, -30, 4e6)}
    )
    assert "same area" in cli.refuses("kl", "bands", "a.tif", "b.tif")


@pytest.fixture
def server():
    """The address of a server on this computer, and the requests that it gets."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}/a.tif", requests
        listener.shutdown()


@pytest.mark.parametrize("how", ["named", "virtual", "mask", "overview"])
def test_no_scene_reaches_the_network(process, scene, server, how):
    address, requests = server
    virtual = f"""<VRTDataset rasterXSize="40" rasterYSize="50">
    <Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
    <VRTRasterBand dataType="Byte" band="1"><SimpleSource>
    <SourceFilename>/vsicurl/{address}</SourceFilename>
    </SimpleSource></VRTRasterBand></VRTDataset>"""
    overview = f"""<PAMDataset><Metadata domain="OVERVIEWS">
    <MDI key="OVERVIEW_FILE">/vsicurl/{address}</MDI></Metadata></PAMDataset>"""
    save("a.tif", scene, photometric="minisblack")
    names = {"virtual": "a.tif", "mask": "a.tif.MSK", "overview": "a.tif.aux.xml"}
    Path(names.get(how, "unused")).write_text(overview if how == "overview" else virtual)
    command = process("kl", "bands", address if how == "named" else "a.tif")
    done = subprocess.run(command, capture_output=True, timeout=50)
    assert (done.returncode, done.stderr[:6], requests) == (1, b"Error:", [])


def save_scene(name, bands, driver="GTiff", crs="EPSG:32650", units=None, **more):
    place = {"crs": crs, "transform": rasterio.Affine(30, 0, 4e5, 0, -30, 4e6)}
    with rasterio.open(
        name, "w", driver, 30, 20, len(bands), dtype="uint16", **place, **more
    ) as file:
        file.write(bands)
        if units:
            file.scales, file.offsets = units


STORED = np.random.default_rng(0).integers(1, 900, (3, 20, 30), np.uint16)


def test_a_scale_and_an_offset_are_applied_to_all_but_no_data(cli):
    bands = STORED.copy()
    bands[1, 5, 5] = 999
    save_scene("a.tif", bands, units=([1, 0.01, 2], [0, 273, -1]), nodata=999)
    values = np.delete(bands.reshape(3, -1), 155, axis=1).T * [1, 0.01, 2] + [0, 273, -1]
    for more in [], ["--nodata", 999]:
        document = cli.json("kl", "bands", "a.tif", *more)
        assert document["mean"] == pytest.approx(values.mean(axis=0))


def test_envi_s_bad_bands_are_left_out(cli):
    save_scene("a.img", STORED, "ENVI")
    with open("a.hdr", "a") as header:
        header.write("bbl = {1.0, 0,\n 1}\n")
    assert cli.json("kl", "bands", "a.img")["mean"] == pytest.approx(STORED[::2].mean(axis=(1, 2)))


def test_a_cut_off_bil_and_bands_of_two_zones_are_refused(cli):
    save_scene("a.bil", STORED, "EHdr")
    save_scene("b.tif", STORED[:1] * 2)
    save_scene("c.tif", STORED[:1] * 3, crs="EPSG:32617")
    assert len(cli.json("kl", "bands", "a.bil", "b.tif")["bands"]) == 4
    assert "same area" in cli.refuses("kl", "bands", "b.tif", "c.tif")
    Path("a.bil").write_bytes(Path("a.bil").read_bytes()[:-100])
    assert "cut off" in cli.refuses("kl", "bands", "a.bil")
