"""Linear support vector machines, one for each pair of classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenfaces._linalg.products import inner_products
from eigenfaces.arrays import grouped, slices
from eigenfaces.estimator import Classifier, Layout, check_number

if TYPE_CHECKING:
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Mask, Samples

_MOST_ROUNDS = 20
_VALUES_AT_ONCE = 2**21


class SVM(Classifier):
    """A linear support vector machine for each pair of classes. The class with most wins is named.

    Each minimises ½ |w|² + C Σ max(0, 1 - t (w·x + b)), where t is 1 in one class and -1 in the
    other. Of classes with equally many wins, the one whose margins against the others of
    them add up to most is named. How sure an answer is, is told by its narrowest margin.

    Parameters
    ----------
    C : float
    scale : float
        What the features are divided by. A `Recogniser` makes it 255 for unreduced grey levels.

    References
    ----------
    Cortes and Vapnik (1995), Support-vector networks, Machine Learning 20(3).
    """

    title = "linear SVM, one against one"

    def __init__(self, C: float = 1.0, *, scale: float = 1.0) -> None:
        self.C = C
        self.scale = scale

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        return self._told(scale=given.white) if given.white != 1 else self, given

    def _fit(self, points: Samples) -> None:
        check_number("C", self.C, 1e-300)
        check_number("scale", self.scale, 1e-100)
        groups = grouped(self.class_of_)
        most = max(map(len, groups))
        # The classes are padded to one size, with samples whose t is 0.
        self._members = np.array([np.resize(its, most) for its in groups])
        is_real = np.arange(most) < np.array([len(its) for its in groups])[:, None]
        kernel = inner_products(points, points) / self.scale**2

        # For classes a and b, weights_[a, b] weighs a's samples in the w that points towards a.
        self.weights_ = np.zeros((len(groups), len(groups), most))
        self.offsets_ = np.zeros((len(groups), len(groups)))
        firsts, seconds = np.triu_indices(len(groups), 1)
        for some in slices(len(firsts), _VALUES_AT_ONCE // (2 * most) ** 2):
            a, b = firsts[some], seconds[some]
            members = np.hstack([self._members[a], self._members[b]])
            targets = np.hstack([1.0 * is_real[a], -1.0 * is_real[b]])
            weights, offsets = _solve(
                kernel[members[:, :, None], members[:, None]], targets, self.C
            )
            self.weights_[a, b], self.weights_[b, a] = weights[:, :most], -weights[:, most:]
            self.offsets_[a, b], self.offsets_[b, a] = offsets, -offsets

    def _distances(self, probes: Samples) -> Floats:
        """Return each class's defeats, and a fraction that falls as its lead grows."""
        products = inner_products(self.points_, probes)[self._members] / self.scale**2
        halves = self.weights_ @ products
        margins = halves - halves.transpose(1, 0, 2) + self.offsets_[..., None]
        defeats, others = (margins < 0).sum(axis=1), ~np.eye(len(margins), dtype=bool)[..., None]
        rivals = others & (defeats[:, None] == defeats)
        leads = np.where(
            rivals.any(axis=1),
            margins.sum(axis=1, where=rivals),
            margins.min(axis=1, where=others, initial=1e15),
        )
        return np.asarray(defeats + (1 - leads / (1 + np.abs(leads))) / 2).T

    def _batch_size(self) -> int:
        return _VALUES_AT_ONCE // self.offsets_.size


def _solve(kernels: Floats, targets: Floats, C: float) -> tuple[Floats, Floats]:
    """Return each machine's dual weights t·a, and its offset b.

    Once it is known which samples lie on the margin, these solve a linear system. So guess, solve
    all the machines at once, and correct the guess until it holds. LIBSVM takes any that are left.
    """
    n_machines, size = targets.shape
    weights, offsets, waiting = np.zeros(targets.shape), np.zeros(n_machines), np.arange(n_machines)
    on_margin: Mask = targets != 0
    inside: Mask = np.zeros(targets.shape, bool)
    for _ in range(_MOST_ROUNDS if size <= 400 else 0):
        K, t = kernels[waiting], targets[waiting]
        system, known = np.zeros((len(K), size + 1, size + 1)), np.zeros((len(K), size + 1))
        system[:, :size, :size], system[:, :size, size] = K * on_margin[..., None], on_margin
        system[:, size, :size], system[:, size, size] = 1, ~on_margin.any(axis=1)
        ridge = 1e-12 * K.max(axis=(1, 2), keepdims=True)[:, 0] + 1e-300
        system[:, range(size), range(size)] += np.where(on_margin, ridge, 1)
        known[:, :size] = np.where(on_margin, t, C * t * inside)
        solution = np.linalg.solve(system, known[..., None])
        a, to_margin = t * solution[:, :size, 0], t - (K @ solution[:, :size])[..., 0]
        b = _offsets(solution[:, size, 0], a / C, t, to_margin)
        weights[waiting], offsets[waiting] = t * a, b

        gaps = t * (b[:, None] - to_margin)
        stays_inside = np.where(on_margin, a > C, inside & (gaps < 1e-9))
        joins = np.where(
            on_margin, (a > 0) & (a <= C), np.where(inside, gaps >= 1e-9, gaps < -1e-9) & (t != 0)
        )
        goes_on = ((joins != on_margin) | (stays_inside != inside)).any(axis=1)
        goes_on |= ~on_margin.any(axis=1) & ((t * inside).sum(axis=1) != 0)
        waiting, on_margin, inside = waiting[goes_on], joins[goes_on], stays_inside[goes_on]
        if not len(waiting):
            break

    for machine in waiting:
        from sklearn.svm import SVC

        real = np.flatnonzero(targets[machine])
        peer = SVC(C=C, kernel="precomputed").fit(
            kernels[machine][np.ix_(real, real)], targets[machine, real]
        )
        weights[machine], offsets[machine] = 0, peer.intercept_[0]
        weights[machine, real[peer.support_]] = peer.dual_coef_[0]
    return weights, offsets


def _offsets(solved: Floats, shares: Floats, targets: Floats, to_margin: Floats) -> Floats:
    """Where every a is 0 or C, any b in an interval is optimal. Take its middle, as LIBSVM does."""
    at_zero, at_most = (
        np.abs(shares) < 1e-9 * shares.max(axis=1, keepdims=True),
        np.abs(shares - 1) < 1e-9,
    )
    sides = np.where(at_most, targets, -targets)
    lows = np.where(sides < 0, to_margin, -1e300).max(axis=1)
    highs = np.where(sides > 0, to_margin, 1e300).min(axis=1)
    is_open = (at_zero | at_most).all(axis=1) & (sides < 0).any(axis=1) & (sides > 0).any(axis=1)
    return np.where(is_open, (lows + highs) / 2, solved)
