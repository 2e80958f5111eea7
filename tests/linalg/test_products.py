import numpy as np
import pytest
from numpy.testing import assert_array_equal

from eigenfaces._linalg.products import inner_products


@pytest.mark.parametrize("n_columns", [1, 1023, 1024, 1025, 10304])
@pytest.mark.parametrize("greys", [range(256), [0, 1], [254, 255], [0, 255]])
def test_products_of_bytes_are_exact(n_columns, greys):
    rows = np.random.default_rng(n_columns).choice(np.array(greys, np.uint8), (9, n_columns))
    exact = rows.astype(np.int64) @ rows.astype(np.int64).T
    assert_array_equal(inner_products(rows, rows), exact)
    assert_array_equal(inner_products(rows[:4], rows[4:]), exact[:4, 4:])


@pytest.mark.usefixtures("all_is_large")
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("n_rows", [48, 49, 130])
def test_tiles_make_up_the_whole(n_rows, dtype):
    rows = np.random.default_rng(n_rows).integers(0, 256, (n_rows, 1100)).astype(dtype)
    exact = rows.astype(np.int64) @ rows.astype(np.int64).T
    assert_array_equal(inner_products(rows, rows), exact)
    assert_array_equal(inner_products(rows[1:], rows[:60]), exact[1:, :60])
