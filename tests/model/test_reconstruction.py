import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import (
    reconstruct,
    train,
)


def test_reconstruction_errors_are_the_dropped_eigenvalues(tiny):
    model = train(tiny)
    results = reconstruct(model, model.gallery, dims=[1, 5, 14])
    errors = np.mean([result.squared_errors for result in results], axis=0)
    assert_allclose(errors, [model.eigenvalues[kept:].sum() for kept in (1, 5, 14)], atol=1e-6)
    assert_array_equal(results[3].images[-1], results[3].original)
