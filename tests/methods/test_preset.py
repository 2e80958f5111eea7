"""The steps of the accurate preset, each against a plain reference, and what they reach."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import LocalKL, PooledGabor, UsageError, evaluate
from eigenfaces.classifiers.distances import elastic


@pytest.mark.parametrize("seed", range(3))
def test_the_elastic_distance_is_its_formula(seed):
    probe, known = np.random.default_rng(seed).normal(size=(2, 2, 6, 8))
    padded, squares = np.pad(probe, [(0, 0), (1, 1), (3, 3)]), []
    for top, left in product([0, 3], [0, 2, 5]):
        region, cosines = known[:, top : top + 3, left : left + 3], [0]
        for down, across in product(range(top, top + 3), range(left, left + 7)):
            moved = padded[:, down : down + 3, across : across + 3]
            if moved.any():
                cosines.append(
                    np.vdot(moved, region) / np.linalg.norm(moved) / np.linalg.norm(region)
                )
        squares.append(max(cosines) ** 2)
    distances = elastic(np.reshape([probe, known], (2, -1)), known.reshape(1, -1), (6, 8))
    assert_allclose(distances[:, 0], [1 - np.mean(squares), 0], atol=1e-6)


def test_local_kl_is_its_formula():
    maps, people = np.random.default_rng(0).normal(size=(12, 5, 6)), np.arange(12) // 3
    centred = maps - maps.mean(axis=(0, 2))[:, None]
    variances, axes = np.linalg.eigh(np.einsum("icp,idp->cd", centred, centred) / 72)
    rows = ((axes / variances**0.25).T @ centred).reshape(12, -1)
    within = rows - rows.reshape(4, 3, -1).mean(axis=1)[people]
    scatters, directions = np.linalg.eigh(within.T @ within)
    expected = rows @ directions / np.sqrt(1 + scatters / (0.01 * scatters.sum()))
    found = LocalKL(map_shape=(2, 3)).fit_transform(maps.reshape(12, -1), people)
    assert_allclose(found @ found.T, expected @ expected.T, atol=1e-4)
    fewer = LocalKL(2, map_shape=(2, 3)).fit_transform(maps.reshape(12, -1), people)
    assert_allclose(fewer, found[:, :12])


def test_the_features_ignore_brightness_and_the_other_images(orl):
    rows = PooledGabor().fit_transform(orl.images[:20])
    assert_allclose(PooledGabor().fit_transform(orl.images[17:18] / 2)[0], rows[17], atol=0.01)


@pytest.mark.parametrize(
    ("protocol", "least"),
    [
        ({"split": "first:1"}, 0.9),
        ({"corrupt": "pixels:0.3"}, 0.95),
        ({"corrupt": "block:0.3"}, 0.93),
    ],
)
def test_hard_cases_on_orl(orl, protocol, least):
    assert evaluate(orl, preset="accurate", **protocol).best.rate >= least


def test_options_beside_the_preset(tiny):
    assert evaluate(tiny, preset="accurate", dims=100).best.dims == 24
    assert evaluate(tiny, preset="accurate", method="rlda").steps["classifier"].metric == "cosine"
    with pytest.raises(UsageError, match="needs grey maps"):
        evaluate(tiny, metric="elastic")
