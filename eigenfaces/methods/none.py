"""No reduction: the baseline for every other method."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces.estimator import Layout, Transformer
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

    from eigenfaces.arrays import Samples


class NoReduction(Transformer):
    """Passes the features on as they are. It has no parameters."""

    title = "no reduction"
    keeps_all = is_stateless = True

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        return self, given._replace(correlated=True)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.n_components_ = self._rows(X, fitting=True).shape[1]
        self.spectrum_ = Spectrum(np.ones(self.n_components_))
        return self

    def transform(self, X: ArrayLike) -> Samples:
        return self._rows(X)
