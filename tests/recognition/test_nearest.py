import numpy as np
import pytest
from numpy.testing import assert_array_equal

from eigenfaces.recognition.nearest import nearest_neighbours


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_finds_what_separate_searches_find(seed):
    rng = np.random.default_rng(seed)
    gallery, probes = rng.normal(size=(700, 12)), rng.normal(size=(150, 12))
    sweep = sorted(rng.choice(range(1, 13), 4, replace=False))
    squares = np.square(probes[:, None] - gallery)
    expected = [squares[..., :dims].sum(axis=2).argmin(axis=1) for dims in sweep]
    assert_array_equal(nearest_neighbours(gallery, probes, sweep), expected)
