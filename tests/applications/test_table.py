import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_circles
from sklearn.decomposition import KernelPCA

from eigenfaces import DataError, class_directions, kernel_kl, kl_of_matrix, kl_table

CLASS_1 = np.array([(-5, -5), (-5, -4), (-4, -5), (-5, -6), (-6, -5)])


def test_three_rows_divided_by_n_less_one():
    result = kl_table([(1, 2), (3, 4), (5, 6)], ddof=1)
    assert_allclose(result.eigenvalues, [8, 0])
    assert_allclose(result.axes[0], [0.5**0.5] * 2)


def test_two_classes():
    result = kl_table(np.vstack([CLASS_1, -CLASS_1]))
    assert_allclose(result.matrix, [[25.4, 25], [25, 25.4]])
    assert_allclose(result.eigenvalues, [50.4, 0.4])
    assert_allclose(result.project(CLASS_1, 1).ravel() * 2**0.5, [-10, -9, -9, -11, -11])


def test_four_points_and_a_given_matrix():
    assert_allclose(kl_table([(1, 1), (2, 2), (-1, -1), (-2, -2)]).eigenvalues, [5, 0])
    assert_allclose(kl_table([(1, -1), (2, 2), (-1, 1), (-2, -2)]).eigenvalues, [4, 1])
    assert_allclose(kl_of_matrix([[1, 0.5], [0.5, 1]]).eigenvalues, [1.5, 0.5])


@pytest.mark.parametrize("matrix", [[[1, 2], [3, 4]], [[1, 2, 3], [2, 1, 3]], [[1, 2], [2, 1]]])
def test_what_is_no_covariance(matrix):
    with pytest.raises(DataError):
        kl_of_matrix(matrix)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", [(30, 4), (3, 7)])
@pytest.mark.parametrize("center", [True, False])
def test_every_axis_is_there_and_the_result_is_uncorrelated(seed, shape, center):
    rows = np.random.default_rng(seed).normal(3, 2, shape)
    result = kl_table(rows, center=center)
    projected = result.project(rows)
    assert_allclose(result.axes @ result.axes.T, np.eye(shape[1]), atol=1e-12)
    assert_allclose(projected.T @ projected / len(rows), np.diag(result.eigenvalues), atol=1e-10)
    error = np.square(rows - result.rebuild(rows, 1)).sum(axis=1).mean()
    assert error == pytest.approx(result.eigenvalues[1:].sum())


def test_a_kernel_parts_rings_and_no_line_does():
    rows, ring = make_circles(200, factor=0.3, noise=0.05, random_state=0)
    result = kernel_kl(rows)
    first = result.project(rows, 1).ravel()
    assert len(set(zip(ring, first > 0, strict=True))) == 2
    peer = KernelPCA(1, kernel="rbf", gamma=result.estimator.gamma_, eigen_solver="dense")
    assert_allclose(abs(first), abs(peer.fit_transform(rows).ravel()), atol=1e-9)
    assert all(
        (each.classify(rows) == ring).mean() < 0.7
        for each in class_directions(rows, ring).directions
    )


def test_a_kernel_transform_projects_on_the_dims_that_it_was_given():
    samples = np.random.default_rng(0).normal(size=(40, 3))
    assert kernel_kl(samples, dims=3).project(samples).shape == (40, 3)
    assert kernel_kl(samples).project(samples).shape == (40, 10)
