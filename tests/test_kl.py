import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import DataError, kl

# n_samples, n_features, and the rank before centring.
SHAPES = {"tall": (40, 7, 7), "wide": (9, 50, 9), "square": (12, 12, 12), "deficient": (20, 30, 4)}


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(params=SHAPES)
def shape(request):
    return SHAPES[request.param]


@pytest.fixture(params=["floats", "bytes"])
def samples(request, rng, shape):
    n_samples, n_features, rank = shape
    if request.param == "floats":
        return rng.normal(size=(n_samples, rank)) @ rng.normal(size=(rank, n_features))
    columns = rng.integers(
        0, 256, (n_samples, rank if rank < min(n_samples, n_features) else n_features), np.uint8
    )
    return columns[:, np.arange(n_features) % columns.shape[1]]


@pytest.fixture(params=[True, False], ids=["centred", "uncentred"])
def center(request):
    return request.param


def whole(solution):
    return solution.transform(len(solution.eigenvalues))


def test_gram_and_scatter_routes_agree(samples, center):
    gram, scatter = (
        whole(route.solve(samples, center)) for route in (kl.GramRoute, kl.ScatterRoute)
    )
    assert_allclose(gram.eigenvalues, scatter.eigenvalues, rtol=1e-6)
    assert_allclose(gram.basis, scatter.basis, atol=1e-6)
    assert_array_equal(gram.mean, scatter.mean)


def test_eigenvalues_and_rank_are_those_of_a_plain_svd(samples, center, shape):
    n_samples, _, rank = shape
    rank = min(rank, n_samples - center)
    singular = np.linalg.svd(samples - center * samples.mean(axis=0), compute_uv=False)
    assert_allclose(kl.solve(samples, center).eigenvalues, singular[:rank] ** 2 / n_samples, 1e-6)


def test_basis_is_orthonormal(samples, center):
    basis = whole(kl.solve(samples, center)).basis
    assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-7)


def test_reconstruction_error_is_the_sum_of_the_dropped_eigenvalues(samples, center):
    transform = whole(kl.solve(samples, center))
    projections, eigenvalues = transform.project(samples), transform.eigenvalues
    for kept in range(len(eigenvalues) + 1):
        error = np.square(samples - transform.reconstruct(projections[:, :kept])).sum(axis=1)
        assert error.mean() == pytest.approx(eigenvalues[kept:].sum(), abs=1e-10 * eigenvalues[0])


def test_projections_without_a_basis_differ_at_most_in_sign(samples, center, rng):
    others = rng.integers(0, 256, (6, samples.shape[1])).astype(samples.dtype)
    solution = kl.GramRoute.solve(samples, center)
    quick = np.vstack(solution.projections(others, 3))
    plain = solution.transform(3).project(np.vstack([samples, others]))
    assert_allclose(quick * np.sign(quick[0] * plain[0]), plain, atol=1e-6)


def test_signs_do_not_depend_on_the_order_of_samples(samples, rng):
    basis = kl.solve(samples).transform(3).basis
    assert_allclose(kl.solve(rng.permutation(samples)).transform(3).basis, basis, atol=1e-8)
    assert_allclose(basis.max(axis=1), np.abs(basis).max(axis=1))


def test_of_equal_entries_the_first_is_positive():
    [axis] = whole(kl.solve(np.array([[-1.0, 1], [2, -2], [5, -5]]))).basis
    assert_allclose(axis, [0.5**0.5, -(0.5**0.5)])


@pytest.mark.parametrize("size", [(30, 4), (4, 30)])
def test_samples_far_from_the_origin_lose_no_digits(rng, size):
    samples = rng.integers(0, 9, size).astype(float)
    assert_allclose(kl.solve(samples + 1e9).eigenvalues, kl.solve(samples).eigenvalues, 1e-9)


def test_a_share_met_exactly_needs_no_further_axis():
    assert kl.dims_for_energy(np.array([0.7, 0.1, 0.1, 0.1]), [0.7, 0.8, 0.81, 1]) == [1, 2, 3, 4]


def test_a_matrix_past_the_limit_is_refused():
    side = kl.MAX_MATRIX_SIDE + 1
    with pytest.raises(DataError, match="past the limit"):
        kl.solve(np.broadcast_to(np.uint8(0), (side, side)))
