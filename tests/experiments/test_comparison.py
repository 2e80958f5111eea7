import numpy as np
import pytest
from scipy.stats import binomtest

from eigenfaces import analyze, compare


def test_comparison_pairs_the_answers(orl):
    first, second = compare(orl, ["eigenfaces+40", "cosine+60"])
    assert (first.score.correct, second.score.correct, first.p_value) == (177, 182, None)
    one, other = (analyze(entry.evaluation).right for entry in (first, second))
    expected = binomtest(int((one & ~other).sum()), int((one != other).sum())).pvalue
    assert second.p_value == pytest.approx(expected)


def test_options_reach_every_recogniser_that_they_apply_to(tiny):
    entries = compare(
        tiny, ["eigenfaces", "accurate", "none"], neighbors=3, skip=1, seed=np.int64(1)
    )
    chains = [entry.evaluation.chain for entry in entries]
    assert [(c.classifier.neighbors, c.method.skip) for c in chains] == [(3, 1), (3, 1), (3, 0)]


def test_a_name_may_skip_components_and_gives_its_curve(orl):
    plain, skipping = compare(orl, ["eigenfaces", "eigenfaces+skip3"], dims="10,40")
    assert (plain.score.correct, skipping.score.correct) == (177, 165)
    assert [score.correct for score in plain.curve().scores] == [168, 177]
    assert len(repr(plain)) < 1000
