import numpy as np
import pytest
from scipy import stats

from eigenfaces.experiments.statistics import mcnemar_p, resampled_t_p, wilson_interval


@pytest.mark.parametrize(("k", "n"), [(0, 9), (9, 9), (177, 200), (1, 2), (3, 14)])
def test_wilson_and_mcnemar_are_scipys(k, n):
    peer = stats.binomtest(k, n)
    assert wilson_interval(k, n) == pytest.approx(tuple(peer.proportion_ci(method="wilson")))
    assert mcnemar_p(k, n - k) == pytest.approx(peer.pvalue)


def test_overlap_makes_a_difference_less_sure_than_a_plain_t_test():
    differences = np.random.default_rng(0).normal(0.01, 0.02, 50).tolist()
    plain = stats.ttest_1samp(differences, 0)
    assert resampled_t_p(differences, 0, 0.005) == pytest.approx(plain.pvalue)
    assert resampled_t_p(differences, 1, 0.005) == pytest.approx(
        2 * stats.t.sf(plain.statistic / 51**0.5, 49)
    )


def test_no_difference_is_no_evidence():
    assert mcnemar_p(0, 0) == resampled_t_p([0, 0, 0], 1, 0.005) == 1
    assert resampled_t_p([0.005, 0.005], 1, 0.005) > 0.3
