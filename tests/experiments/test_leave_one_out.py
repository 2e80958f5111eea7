import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import KL
from eigenfaces.dims import Cutoff
from eigenfaces.experiments.leave_one_out import LeaveOneOut


def assert_as_if_solved_afresh(found, samples, place, center):
    spectrum, projections = found
    afresh = KL(center=center).fit(np.delete(samples, place, axis=0))
    count = len(spectrum.eigenvalues)
    assert_allclose(spectrum.eigenvalues, afresh.spectrum_.eigenvalues[:count], rtol=1e-10)
    assert spectrum.total == pytest.approx(afresh.spectrum_.total, rel=1e-12)
    expected = afresh.transform(samples)[:, :count]
    assert_allclose(
        projections * np.sign((projections * expected).sum(axis=0)), expected, atol=1e-8
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("shape", [(30, 90), (60, 20)], ids=["wide", "tall"])
def test_nothing_of_the_sample_left_out_stays_in_the_axes(shape, center, seed):
    samples = np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
    samples[1], samples[2] = samples[0], 255
    whole = LeaveOneOut.solve(samples, center)
    for place in range(len(samples)):
        assert_as_if_solved_afresh(whole.without(place, Cutoff(10, skip=2)), samples, place, center)


def test_enough_axes_are_found_for_a_share_of_the_energy():
    samples = np.random.default_rng(0).normal(size=(40, 60))
    spectrum, _ = LeaveOneOut.solve(samples, True).without(3, Cutoff(energy=0.6))
    assert spectrum.energies()[-1] >= 0.6


@pytest.mark.parametrize("seed", range(20))
def test_ties_and_zeros_are_solved_exactly_or_not_at_all(seed):
    rng = np.random.default_rng(seed)
    lengths = np.r_[9, 8, 7, 6, rng.integers(1, 4, 8)] if seed % 2 else rng.integers(1, 9, 12)
    half = np.diag(lengths) @ np.linalg.qr(rng.normal(size=(12, 12)))[0]
    samples = np.vstack([half, -half, np.zeros(12)])
    whole = LeaveOneOut.solve(samples, True)
    for place in range(len(samples)):
        if found := whole.without(place, Cutoff(3)):
            afresh = KL().fit(np.delete(samples, place, axis=0)).spectrum_.eigenvalues[:3]
            assert_allclose(found[0].eigenvalues, afresh, rtol=1e-10)
            assert_allclose(
                np.cov(np.delete(found[1], place, 0).T, ddof=0), np.diag(afresh), atol=1e-9
            )
    assert whole.without(0, Cutoff(12)) is None
