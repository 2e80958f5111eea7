"""Two-dimensional PCA: the KL transform of the images' lines.

A component is a column with a value for each line. The default distance is the sum of the
columns' Euclidean distances.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces import kl
from eigenfaces.recognition.fitting import Fit, Method

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Samples
    from eigenfaces.recognition.fitting import Arrays
    from eigenfaces.recognition.pool import Pool
    from eigenfaces.recognition.settings import Settings


def fit(pool: Pool, train: Integers, settings: Settings) -> Fit:
    rows = pool.rows[train]
    mean = rows.mean(axis=0) * settings.center
    route = kl.solve((rows - mean).reshape(-1, pool.faces.width), center=False)
    # The image scatter is divided by the number of images, not of lines.
    eigenvalues = route.eigenvalues * pool.faces.height
    return Fit(eigenvalues, lambda n: {"mean": mean, "basis": route.transform(n).basis})


def project(arrays: Arrays, rows: Samples) -> Floats:
    mean, basis = arrays["mean"], arrays["basis"]
    return np.array([(basis @ (row - mean).reshape(-1, basis.shape[1]).T).ravel() for row in rows])


METHOD = Method("2DPCA", fit, project, default_dims=range(1, 11), keeps_lines=True)
