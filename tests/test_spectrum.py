import numpy as np
from numpy.testing import assert_allclose

from eigenfaces.dims import Cutoff
from eigenfaces.spectrum import Spectrum


def test_a_share_met_exactly_needs_no_further_axis():
    spectrum = Spectrum(np.array([0.7, 0.1, 0.1, 0.1]))
    assert spectrum.dims_for_energy([0.7, 0.8, 0.81, 1]) == [1, 2, 3, 4]


def test_the_leading_eigenvalues_and_the_rest_give_the_same_shares():
    whole = Spectrum(np.array([8.0, 4, 2, 1, 1]))
    leading = Spectrum(whole.eigenvalues[:3], rest=2)
    assert_allclose(leading.energies(skip=1), whole.energies(skip=1)[:2])
    assert_allclose(leading.truncation_errors(), [16, 8, 4, 2])
    assert (whole.rank, leading.rank) == (5, None)


def test_a_shortfall_is_never_more_than_it_takes():
    eigenvalues = np.sort(np.random.default_rng(0).exponential(size=60))[::-1]
    leading = Spectrum(eigenvalues[:10], eigenvalues[10:].sum())
    for share in np.linspace(0.05, 0.95, 19):
        lacking = max(0, Spectrum(eigenvalues).dims_for_energy([share])[0] - 10)
        assert min(lacking, 1) <= Cutoff(energy=share).shortfall(leading) <= lacking
