"""Kernels, which stand in for the inner product in the Gram route."""

from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Floats, Samples

_DEGREE = 3


class Kernel(NamedTuple):
    """exp(-gamma |y - x|²) or (gamma y·x + 1)³, between any row y and each sample x."""

    is_rbf: bool
    gamma: float
    lengths: Floats  # each sample's x·x

    @classmethod
    def scaled_to(cls, products: Floats, name: str) -> "Kernel":
        """Set 1 / gamma to the samples' mean squared distance (rbf) or squared length (poly)."""
        lengths = products.diagonal().copy()
        scale = 2 * (lengths.mean() - products.mean()) if name == "rbf" else lengths.mean()
        return cls(name == "rbf", 1 / float(scale or 1), lengths)

    def values(self, products: Floats, lengths: Floats) -> Floats:
        """Return the kernel's values, from each y·x and y·y."""
        if self.is_rbf:
            return np.asarray(
                np.exp(-self.gamma * (lengths[:, None] - 2 * products + self.lengths))
            )
        return np.asarray((self.gamma * products + 1) ** _DEGREE)


def squared_lengths(rows: Samples) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))
