"""Kernel KL: the Gram route, with a kernel in place of the inner product."""

from typing import NamedTuple

import numpy as np

from eigenfaces import kl
from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.products import inner_products, squared_lengths
from eigenfaces.progress import quietly, track
from eigenfaces.spectrum import Need

_DEGREE = 3
_ROWS_AT_ONCE = 1024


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
        """Turn each y·x into the kernel's value, in place, given each y·y."""
        if not self.is_rbf:
            products *= self.gamma
            products += 1
            return np.power(products, _DEGREE, out=products)
        products *= -2
        products += lengths[:, None]
        products += self.lengths
        products *= -self.gamma
        return np.exp(products, out=products)


class KernelRoute(NamedTuple):
    """The axes lie in the kernel's space, so only projections on them can be written down."""

    kernel: Kernel
    gram: kl.Gram
    samples: Samples

    @classmethod
    def solve(
        cls, samples: Samples, products: Floats, kernel: Kernel, center: bool, need: Need | None
    ) -> "KernelRoute":
        """`products` are those of the samples with one another, and are overwritten."""
        values = kernel.values(products, kernel.lengths)
        return cls(kernel, kl.Gram.solve(values, samples.shape[1], center, need), samples)

    def project(self, rows: Samples, n_components: int, products: Floats | None = None) -> Floats:
        """`products` are those of the rows with the samples, if they are known already."""

        def project_some(some: slice) -> Floats:
            theirs = (
                inner_products(rows[some], self.samples) if products is None else products[some]
            )
            values = self.kernel.values(theirs, squared_lengths(rows[some]))
            return self.gram.project(values, n_components)

        batches = track(slices(len(rows), _ROWS_AT_ONCE), "Projecting")
        none = np.empty((0, n_components))
        return np.vstack([quietly(project_some, some) for some in batches] or [none])
