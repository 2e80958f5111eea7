from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image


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


def test_a_picture_that_would_lose_bits_or_pages_is_refused(cli):
    scene = np.zeros((4, 50, 40), np.uint16)
    tifffile.imwrite("planes.tif", scene[:3], photometric="rgb", planarconfig="separate")
    tifffile.imwrite("pages.tif", scene, photometric="minisblack")
    assert "16-bit colour" in cli.refuses("kl", "compress", "planes.tif")
    assert "more pages" in cli.refuses("kl", "denoise", "pages.tif")
