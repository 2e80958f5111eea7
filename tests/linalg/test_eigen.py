"""The leading eigenpairs of a large matrix are those that LAPACK finds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces._linalg.eigen import eigenpairs
from eigenfaces.spectrum import Cutoff

SIDE = 240
PLACES = np.arange(1, SIDE + 1)
SPECTRA = {
    "like faces": 1 / PLACES,
    "nearly flat": 2 - PLACES / SIDE,
    "steep": 0.3 ** PLACES.clip(max=20) * (PLACES < 20),
    "of low rank": (PLACES <= 4) / PLACES,
    "repeated": np.repeat(1 / PLACES, 24)[:SIDE],
    "zero": 0.0 * PLACES,
}

pytestmark = pytest.mark.usefixtures("all_is_large")


def matrix_with(eigenvalues, seed=0):
    vectors, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(SIDE, SIDE)))
    return vectors * eigenvalues @ vectors.T


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", SPECTRA)
def test_leading_eigenpairs_are_exact(name, seed):
    expected, matrix = SPECTRA[name], matrix_with(SPECTRA[name], seed)
    spectrum, vectors = eigenpairs(np.tril(matrix), SIDE, Cutoff(dims=27, skip=3))
    count = len(spectrum.eigenvalues)
    assert count >= min(30, np.count_nonzero(expected))
    assert_allclose(spectrum.eigenvalues, expected[:count], atol=1e-13, rtol=0)
    assert spectrum.rest == pytest.approx(expected[count:].sum(), abs=1e-11)
    assert_allclose(matrix @ vectors, vectors * spectrum.eigenvalues, atol=1e-13)
    assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-13)


def test_only_what_is_needed_is_solved_and_always_alike():
    first, again = (eigenpairs(matrix_with(1 / PLACES), SIDE, Cutoff(12)) for _ in range(2))
    assert first[1].shape == (SIDE, 12)
    assert_array_equal(first[1], again[1])


@pytest.mark.parametrize("share", [0.3, 0.55, 0.6, 0.9, 1])
def test_enough_are_solved_for_a_share_of_the_energy(share):
    whole, _ = eigenpairs(matrix_with(1 / PLACES), SIDE)
    enough, _ = eigenpairs(matrix_with(1 / PLACES), SIDE, Cutoff(energy=share))
    [dims] = enough.dims_for_energy([share])
    assert dims == whole.dims_for_energy([share])[0] <= len(enough.eigenvalues)
