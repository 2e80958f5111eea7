"""The leading eigenpairs of a large set are LAPACK's, to ten digits of each eigenvalue."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import KL, KernelKL

SIDE = 500
PLACES = np.arange(1, SIDE + 1)
SPECTRA = {
    "like faces": 1 / PLACES,
    "nearly flat": 2 - PLACES / SIDE,
    "flat": 1.0 * (PLACES > 0),
    "steep": 0.7 ** PLACES.clip(max=60),
    "of low rank": (PLACES <= 4) / PLACES,
    "with a close pair at the cut": np.where(PLACES == 23, (1 - 1e-7) / 22**2, 1 / PLACES**2),
    "in threes": np.repeat(1 / PLACES, 3)[:SIDE],
    "repeated more often than a block is long": np.repeat(1 / PLACES, 12)[:SIDE],
}


@pytest.fixture(autouse=True)
def _small_blocks(all_is_large, monkeypatch):
    monkeypatch.setattr("eigenfaces._linalg.eigen._BLOCK", 8)


def rows_with(eigenvalues, shape=(SIDE + 100, SIDE), seed=0):
    rng = np.random.default_rng(seed)
    left, right = (rng.normal(size=(side, SIDE)) for side in shape)
    left, right = np.linalg.qr(left - left.mean(axis=0))[0], np.linalg.qr(right)[0]
    return left * np.sqrt(eigenvalues * shape[0]) @ right.T + 1


@pytest.mark.parametrize("shape", [(700, 520), (520, 700)], ids=["scatter", "Gram"])
@pytest.mark.parametrize("name", SPECTRA)
def test_leading_eigenpairs_are_exact(name, shape):
    rows = rows_with(SPECTRA[name], shape)
    leading, whole = KL(20, skip=2), KL(20, skip=2, solver="full").fit(rows)
    projections = leading.fit_transform(rows)
    assert_allclose(leading.eigenvalues_, whole.eigenvalues_, rtol=1e-10)
    assert leading.spectrum_.total == pytest.approx(SPECTRA[name].sum(), rel=1e-12)
    assert_allclose(leading.basis_ @ leading.basis_.T, np.eye(len(whole.basis_)), atol=1e-10)
    assert_allclose(projections, leading.transform(rows), atol=1e-10)
    assert_allclose(projections.var(axis=0), whole.eigenvalues_, rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-30, 1e-5, 1, 1e8, 1e30])
def test_only_what_is_needed_is_solved_and_always_alike(scale):
    rows = rows_with(1 / PLACES) * scale
    first, again = KL(12).fit(rows), KL(12).fit(rows)
    assert_allclose(first.spectrum_.eigenvalues, scale**2 / PLACES[:12], rtol=1e-10)
    assert_array_equal(first.basis_, again.basis_)


def test_a_large_set_of_bytes_at_the_real_sizes(monkeypatch, orl):
    monkeypatch.undo()
    rng = np.random.default_rng(0)
    shifted = [orl.images[:, at : at + 100 : 2, at : at + 80 : 2] for at in range(4)]
    rows = np.vstack(shifted).reshape(1600, -1) + rng.integers(0, 4, (1600, 2000), np.uint8)
    leading, whole = KL(100).fit(rows), KL(100, solver="full").fit(rows)
    assert len(leading.spectrum_.eigenvalues) == 100
    assert_allclose(leading.eigenvalues_, whole.eigenvalues_, rtol=1e-10)
    assert_allclose(leading.basis_, whole.basis_, atol=1e-5)


def test_rows_that_are_all_the_same_have_no_axes():
    assert KL(5).fit(np.full((200, 100), 7, np.uint8)).n_components_ == 0


def test_a_kernel_matrix_is_solved_alike():
    rows = rows_with(1 / PLACES)
    leading, whole = KernelKL(20).fit(rows), KernelKL(20, solver="full").fit(rows)
    assert leading.spectrum_.rank is None
    assert_allclose(leading.eigenvalues_, whole.eigenvalues_, rtol=1e-10)


@pytest.mark.parametrize("share", [0.3, 0.55, 0.6, 0.9, 1])
def test_enough_are_solved_for_a_share_of_the_energy(share):
    rows = rows_with(1 / PLACES)
    enough, whole = (KL(energy=share, solver=solver).fit(rows) for solver in ("auto", "full"))
    assert enough.n_components_ == whole.n_components_
