import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from eigenfaces import class_directions

CLASS_1 = np.array([(-5, -5), (-5, -4), (-4, -5), (-5, -6), (-6, -5)])


@pytest.mark.parametrize("seed", range(5))
def test_fishers_direction_and_cut_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    classes = np.repeat([0, 1], 40)
    rows = rng.normal(size=(80, 3)) @ rng.normal(size=(3, 3)) + classes[:, None]
    fisher = class_directions(rows, classes).directions[2]
    peer = LinearDiscriminantAnalysis().fit(rows, classes)
    assert abs(fisher.vector @ peer.coef_[0]) == pytest.approx(np.linalg.norm(peer.coef_))
    assert_array_equal(fisher.classify(rows), peer.predict(rows))


def test_class_mean_kl_takes_the_narrow_axis_that_parts_the_classes():
    rows = [(x, y) for y in (0, 1, 2) for x in (-9, 0, 9)]
    classes = np.repeat([0, 1, 2], 3)
    principal, class_mean, fisher = class_directions(rows, classes).directions
    assert_allclose(
        [principal.vector, class_mean.vector, fisher.vector], [[1, 0], [0, 1], [0, 1]], atol=1e-9
    )
    assert_array_equal(class_mean.classify(rows), classes)


def test_among_equal_axes_class_mean_kl_takes_the_one_that_parts_best():
    result = class_directions(np.vstack([CLASS_1, -CLASS_1]), np.repeat([0, 1], 5))
    assert_allclose(result.directions[1].vector, [0.5**0.5] * 2, atol=1e-6)
