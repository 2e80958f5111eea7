"""No reduction: the features are compared as they are. The baseline for every other method."""

import numpy as np

from eigenfaces.arrays import Integers
from eigenfaces.recognition.fitting import Fit, Method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings


def fit(pool: Pool, train: Integers, settings: Settings) -> Fit:
    return Fit(np.ones(pool.rows.shape[1]), lambda n: {})


METHOD = Method("no reduction", fit, lambda _, rows: np.asarray(rows, np.float32), reduces=False)
