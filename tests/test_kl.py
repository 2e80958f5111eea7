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
    return solution.transform(len(solution.spectrum.eigenvalues))


def test_gram_and_scatter_routes_agree(samples, center):
    routes = [route.solve(samples, center) for route in (kl.GramRoute, kl.ScatterRoute)]
    gram, scatter = map(whole, routes)
    assert_allclose(*(route.spectrum.eigenvalues for route in routes), rtol=1e-6)
    assert_allclose(gram.basis, scatter.basis, atol=1e-6)
    assert_array_equal(gram.mean, scatter.mean)


def test_eigenvalues_and_rank_are_those_of_a_plain_svd(samples, center, shape):
    n_samples, _, rank = shape
    rank = min(rank, n_samples - center)
    singular = np.linalg.svd(samples - center * samples.mean(axis=0), compute_uv=False)
    assert_allclose(
        kl.solve(samples, center).spectrum.eigenvalues, singular[:rank] ** 2 / n_samples, 1e-6
    )


def test_basis_is_orthonormal(samples, center):
    basis = whole(kl.solve(samples, center)).basis
    assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-7)


def test_reconstruction_error_is_the_sum_of_the_dropped_eigenvalues(samples, center):
    route = kl.solve(samples, center)
    transform, eigenvalues = whole(route), route.spectrum.eigenvalues
    projections = transform.project(samples)
    for kept in range(len(eigenvalues) + 1):
        error = np.square(samples - transform.reconstruct(projections[:, :kept])).sum(axis=1)
        assert error.mean() == pytest.approx(eigenvalues[kept:].sum(), abs=1e-10 * eigenvalues[0])


@pytest.mark.parametrize("n_others", [6, 600])  # Many are projected on a basis after all.
def test_quick_projections_differ_at_most_in_sign(samples, center, rng, n_others):
    others = rng.integers(0, 256, (n_others, samples.shape[1])).astype(samples.dtype)
    solution = kl.GramRoute.solve(samples, center)
    quick = np.vstack(solution.projections(others, 2))
    plain = solution.transform(2).project(np.vstack([samples, others]))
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
    assert_allclose(
        *(kl.solve(samples + shift).spectrum.eigenvalues for shift in (1e9, 0)), rtol=1e-9
    )


def test_a_matrix_past_the_limit_is_refused():
    side = kl.MAX_MATRIX_SIDE + 1
    with pytest.raises(DataError, match="past the limit"):
        kl.solve(np.broadcast_to(np.uint8(0), (side, side)))
