from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import compress, decompress, load_compressed, psnr, save_compressed
from eigenfaces.applications.compression.fixed_transforms import compare_transforms


def restored(picture, **options):
    save_compressed(compress(picture, **options), "picture.klz")
    return decompress(load_compressed("picture.klz"))


@pytest.mark.parametrize("seed", range(40))
def test_any_size_and_depth_comes_back_all_but_whole_at_full_energy(seed):
    rng = np.random.default_rng(seed)
    shape = (*rng.integers(1, 40, 2), *[[], [2], [3], [4]][seed % 4])
    dtype = np.uint16 if seed % 8 == 0 else np.uint8
    picture = rng.integers(0, np.iinfo(dtype).max + 1, shape).astype(dtype)
    back = restored(picture, blocks=[None, 1, 3, 8, 16][seed % 5], energy=1)
    assert (back.shape, back.dtype) == (picture.shape, picture.dtype)
    assert psnr(picture, back) > 48


def test_a_flat_picture_needs_no_dimension():
    picture = np.full((9, 9), 77, np.uint8)
    assert_array_equal(restored(picture), picture)


def test_a_threshold_trades_quality_for_bytes(orl):
    face, results = orl.images[0], []
    for threshold in 0, 10, 40:
        quality = psnr(face, restored(face, dims=20, threshold=threshold))
        results.append((quality, Path("picture.klz").stat().st_size))
    assert (np.diff(results, axis=0) < 0).all()


@pytest.mark.parametrize("blocks", [4, 7, None])
@pytest.mark.parametrize("colour", [False, True])
def test_no_fixed_transform_beats_kl_and_each_curve_is_true(orl, blocks, colour):
    picture = (np.dstack(orl.images[:3]) if colour else orl.images[0])[:, :84] // 2 + 64
    kl, *fixed = compare_transforms(picture, compress(picture, blocks=blocks, dims=5))
    for each in kl, *fixed:
        assert (kl.errors <= each.errors + 1e-9).all()
        assert_allclose(each.errors[0], kl.errors[0])
        error = np.square(each.picture - picture.astype(float)).mean()
        assert error == pytest.approx(each.errors[5] + 1 / 12, abs=0.2)
