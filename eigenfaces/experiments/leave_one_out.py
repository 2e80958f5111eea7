"""The KL transform of all samples but one, for each in turn, without solving each from scratch.

In the coordinates y of the whole set's KL transform, its scatter is the diagonal matrix D of its
eigenvalues. Taking one sample's part out again leaves exactly the other samples' scatter, a
multiple of D - w y yᵀ. Each eigenvalue μ of that is a root of w Σ y² / (D - μ) = 1, and its
eigenvector is y / (D - μ).
"""

from __future__ import annotations

from typing import NamedTuple, cast

import numpy as np
from scipy.linalg.lapack import dlasd4

from eigenfaces.arrays import Floats, Integers, Samples
from eigenfaces.chain import Chain, Fit
from eigenfaces.dims import Cutoff, Dims
from eigenfaces.kl import KL
from eigenfaces.spectrum import Spectrum

_SPARE_AXES = 2  # Leaving a sample out may take an axis from the rank, or add one to the need.


class LeaveOneOut(NamedTuple):
    whole: Spectrum
    points: Floats  # (n_samples, rank)
    center: bool

    @classmethod
    def solve(cls, samples: Samples, center: bool) -> LeaveOneOut:
        whole = KL(center=center)
        points = whole.fit_transform(samples)
        return cls(whole.spectrum_, points, center)

    def without(self, index: int, cutoff: Cutoff) -> tuple[Spectrum, Floats] | None:
        """Return the others' leading spectrum, and every sample's projections on their axes.

        Return None where they had better be solved afresh.
        """
        diagonal, n_samples = self.whole.eigenvalues, len(self.points)
        count = cutoff.skip + cutoff.count(self.whole) + (_SPARE_AXES if cutoff.energy else 0)
        # With the sample, its pull on the mean goes too.
        sample, weight = self.points[index], 1 / (n_samples - 1 if self.center else n_samples)
        if count + _SPARE_AXES >= len(diagonal) or not (
            pairs := _downdated(diagonal, sample, weight, count)
        ):
            return None

        eigenvalues, vectors = pairs
        rest = self.whole.total - weight * float(sample @ sample) - float(eigenvalues.sum())
        to_others = n_samples / (n_samples - 1)
        spectrum = Spectrum(eigenvalues * to_others, rest * to_others)
        if rest <= 1e-9 * self.whole.total or cutoff.shortfall(spectrum):
            return None
        projections = self.points @ vectors
        if self.center:  # The whole set's mean is 0, so the others' is -y / (n_samples - 1).
            projections += projections[index] / (n_samples - 1)
        return spectrum, projections


def fit_without_one(
    chain: Chain, whole: LeaveOneOut, people: Integers, dims: Dims, train: Integers, test: Integers
) -> tuple[Fit, Samples]:
    """Fit a chain whose method is `KL` to all the samples but one."""
    method = cast(KL, dims.size(chain.method))
    left_out = len(train) * (len(train) + 1) // 2 - int(train.sum())
    if solved := whole.without(left_out, method.cutoff()):
        spectrum, projections = solved
        points = projections[:, method.keep(spectrum)][:, method.skip :]
    else:
        points = method.fit(whole.points[train]).transform(whole.points)
    fit = chain.at(dims).fit_points(method, points[train], people[train])
    return fit, points[test, : fit.points.shape[1]]


def _downdated(
    diagonal: Floats, y: Floats, weight: float, count: int
) -> tuple[Floats, Floats] | None:
    """Return the leading eigenpairs of D - w y yᵀ; None if a zero or a tie spoils them."""
    # LAPACK finds the roots for P² + w y yᵀ, which is that matrix taken from its first entry.
    poles, length = np.sqrt(diagonal[0] - diagonal), float(np.linalg.norm(y))
    if not (y[: count + 1].all() and np.diff(poles[: count + 1]).all()):
        return None
    gaps = np.empty((count, len(y)))  # D - μ, with no digit lost to subtraction
    for root in range(count):
        difference, _, total, failed = dlasd4(root, poles, y / length, weight * length**2)
        if failed:
            return None
        gaps[root] = -difference * total
    with np.errstate(all="ignore"):
        vectors = y / gaps
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        is_orthonormal = np.abs(vectors @ vectors.T - np.eye(count)).max() < 1e-12
    return (diagonal[:count] - gaps.diagonal(), vectors.T) if is_orthonormal else None
