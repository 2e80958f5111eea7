"""No reduction: the features are compared as they are. The baseline for every other method."""

import numpy as np

from eigenfaces.arrays import Integers, Samples, take
from eigenfaces.recognition.fitting import Fit, Method
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need, Spectrum


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    def rows_as_they_are(others: Integers, n: int) -> tuple[Samples, Samples]:
        return take(pool.rows, train), take(pool.rows, others)

    return Fit(Spectrum(np.ones(pool.rows.shape[1])), lambda n: {}, rows_as_they_are)


METHOD = Method("no reduction", fit, lambda _, rows: np.asarray(rows, np.float32), reduces=False)
