"""Two-dimensional PCA: the KL transform of the images' lines.

A component is a column with a value for each line. The default distance is the sum of the
columns' Euclidean distances.
"""

import numpy as np

from eigenfaces.arrays import Floats, Integers, Samples, take
from eigenfaces.eigen import eigenpairs, fix_signs
from eigenfaces.products import inner_products
from eigenfaces.recognition.fitting import Arrays, Fit, Method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    rows, n_images = take(pool.rows, train), len(train)
    columns = rows.reshape(-1, pool.faces.width).T
    sums = rows.sum(axis=0, dtype=np.float64) if settings.center else np.zeros(rows.shape[1])
    total = sums.reshape(-1, pool.faces.width)
    # The mean of (A - mean)ᵀ(A - mean) over the images A, in whole numbers until the division.
    scatter = (n_images * inner_products(columns, columns) - total.T @ total) / n_images**2
    spectrum, vectors = eigenpairs(scatter, columns.shape[1], need)
    axes = fix_signs(vectors.T.copy())
    return Fit(spectrum, lambda n: {"mean": sums / n_images, "basis": axes[:n]})


def project(arrays: Arrays, rows: Samples) -> Floats:
    mean, basis = arrays["mean"], arrays["basis"]
    return np.array([(basis @ (row - mean).reshape(-1, basis.shape[1]).T).ravel() for row in rows])


METHOD = Method("2DPCA", fit, project, default_dims=range(1, 11), keeps_lines=True)
