import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import KL, DataError
from eigenfaces._linalg.products import MAX_MATRIX_SIDE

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


def test_gram_and_scatter_routes_agree(samples, center):
    """Columns of zeros make the rows longer than they are many, and repeats make them more."""
    n_samples, n_features = samples.shape
    gram = KL(center=center).fit(np.pad(samples, [(0, 0), (0, n_samples)]))
    scatter = KL(center=center).fit(np.tile(samples, (n_features, 1)))
    assert_allclose(gram.eigenvalues_, scatter.eigenvalues_, rtol=1e-6)
    assert_allclose(gram.components_[:, :n_features], scatter.components_, atol=1e-6)
    assert_allclose(gram.mean_[:n_features], scatter.mean_, atol=1e-13)


def test_eigenvalues_and_rank_are_those_of_a_plain_svd(samples, center, shape):
    n_samples, _, rank = shape
    rank = min(rank, n_samples - center)
    singular = np.linalg.svd(samples - center * samples.mean(axis=0), compute_uv=False)
    assert_allclose(
        KL(center=center).fit(samples).eigenvalues_, singular[:rank] ** 2 / n_samples, 1e-6
    )


def test_basis_is_orthonormal(samples, center):
    basis = KL(center=center).fit(samples).components_
    assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-7)


def test_reconstruction_error_is_the_sum_of_the_dropped_eigenvalues(samples, center):
    transform = KL(center=center).fit(samples)
    projections, eigenvalues = transform.transform(samples), transform.eigenvalues_
    for kept in range(len(eigenvalues) + 1):
        error = np.square(samples - transform.inverse_transform(projections[:, :kept])).sum(axis=1)
        assert error.mean() == pytest.approx(eigenvalues[kept:].sum(), abs=1e-10 * eigenvalues[0])


def test_the_samples_own_projections_are_those_of_any_rows(samples, center):
    transform = KL(2, skip=1, center=center)
    assert_allclose(transform.fit_transform(samples), transform.transform(samples), atol=1e-6)


def test_signs_do_not_depend_on_the_order_of_samples(samples, rng):
    basis = KL(3).fit(samples).components_
    assert_allclose(KL(3).fit(rng.permutation(samples)).components_, basis, atol=1e-8)
    assert_allclose(basis.max(axis=1), np.abs(basis).max(axis=1))


def test_of_equal_entries_the_first_is_positive():
    [axis] = KL().fit([[-1, 1], [2, -2], [5, -5]]).components_
    assert_allclose(axis, [0.5**0.5, -(0.5**0.5)])


@pytest.mark.parametrize("size", [(30, 4), (4, 30)])
def test_samples_far_from_the_origin_lose_no_digits(rng, size):
    samples = rng.integers(0, 9, size).astype(float)
    assert_allclose(*(KL().fit(samples + shift).eigenvalues_ for shift in (1e9, 0)), rtol=1e-9)


def test_a_matrix_past_the_limit_is_refused():
    side = MAX_MATRIX_SIDE + 1
    with pytest.raises(DataError, match="past the limit"):
        KL().fit(np.broadcast_to(np.uint8(0), (side, side)))
