"""The KL transform: the axes along which the training images vary most."""

from eigenfaces.arrays import Integers
from eigenfaces.recognition.fitting import Fit, Method, basis_arrays
from eigenfaces.recognition.pool import Pool
from eigenfaces.recognition.settings import Settings
from eigenfaces.spectrum import Need


def fit(pool: Pool, train: Integers, settings: Settings, need: Need | None) -> Fit:
    route, points = pool.solve_kl(train, settings.center, need)
    return Fit(route.spectrum, lambda n: basis_arrays(route.transform(n)), points)


METHOD = Method("eigenfaces", fit)
