"""Shares work among the fits of an experiment. Each route gives the answers of the plain one.

A route stands some cheaper rows in for the images, and fits the recogniser to those as usual.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces._linalg.parallel import do_each
from eigenfaces._linalg.products import inner_products, squared_lengths
from eigenfaces.arrays import take
from eigenfaces.choices import is_auto
from eigenfaces.classifiers.nearest import NearestNeighbour
from eigenfaces.kl import KL
from eigenfaces.methods.none import NoReduction
from eigenfaces.progress import quietly, track
from eigenfaces.steps import Step, is_ours

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from eigenfaces._linalg.parallel import Item, Result
    from eigenfaces.arrays import Floats, Integers, Samples
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recogniser import Recogniser

_FEW_IMAGES, _MANY_IMAGES = 1000, 4000  # More than many keep every core busy with one fit.
_MOST_DISTANCES = 50_000_000
_FEWEST_TO_LEAVE_OUT = 200  # With fewer images, solving afresh is quicker than importing scipy.


class SharedFits:
    """Fits one recogniser to each of some subsets of the faces, given as masks."""

    def __init__(
        self, recogniser: Recogniser, faces: FaceSet, subsets: Sequence[NDArray[Any]]
    ) -> None:
        self.recogniser, self.people = recogniser, faces.person_numbers
        self.steps = recogniser.steps(faces.images.shape[1:])
        features, method, classifier = self.steps.values()
        self._stand_ins: dict[str, Step] = {}
        self._rows: NDArray[Any] = faces.images
        self._copies: list[Samples] | None = None
        trained = np.flatnonzero(np.any(subsets, axis=0))
        self._side_by_side = all(map(is_ours, self.steps.values())) and len(trained) <= _MANY_IMAGES
        if not is_ours(features):
            return

        # Our features depend on one image alone, so no test image reaches training through them.
        self._stand_ins["features"] = NoReduction()
        self._rows = rows = features.fit_transform(faces.images)
        if is_ours(method) and hasattr(method, "augment"):
            self._copies = [features.transform(each) for each in method.augment(faces.images)]

        indices = np.arange(len(rows), dtype=np.float64)[:, None]
        is_nearest = type(classifier) is NearestNeighbour
        fits_table = len(trained) == len(rows) and len(rows) ** 2 <= _MOST_DISTANCES
        # Short rows take time to make, which more splits can repay.
        most = min(rows.shape[1] / 2, _FEW_IMAGES * len(subsets) ** 0.5, _MANY_IMAGES)
        is_cheap = len(trained) <= most
        if type(method) is NoReduction:
            if is_nearest and len(subsets) > 3 and fits_table:
                self._stand_ins |= {
                    "method": _Unreduced(rows.shape[1]),
                    "classifier": _Measured(classifier, rows),
                }
                self._rows = indices
            elif is_cheap and _is_rotation_invariant(classifier):
                self._stand_ins["method"], self._rows = (
                    _Unreduced(rows.shape[1]),
                    short_rows(rows, trained),
                )
        # An axis may come out pointing the other way, which only our own classifiers ignore.
        elif is_ours(classifier) and _is_rotation_invariant(method):
            leaves_one_out = len(subsets) >= _FEWEST_TO_LEAVE_OUT and all(
                each.sum() == len(rows) - 1 for each in subsets
            )
            if leaves_one_out and type(method) is KL and not is_auto(recogniser.dims):
                from eigenfaces.experiments.leave_one_out import LeftOutKL

                self._stand_ins["method"], self._rows = LeftOutKL.like(method, rows), indices
            elif is_cheap:
                self._rows = short_rows(rows, trained)

    def fit(self, train: Integers, test: Integers, *, or_fewer: bool) -> tuple[Recogniser, Samples]:
        """Return the recogniser fitted to some faces, and others' projections by it."""
        fitted = copy(self.recogniser).fit(
            take(self._rows, train),
            self.people[train],
            or_fewer=or_fewer,
            steps=self.steps | self._stand_ins,
            copies=self._copies and [take(each, train) for each in self._copies],
        )
        return fitted, fitted.project(take(self._rows, test))

    def do_each(
        self, work: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> list[Result]:
        if self._side_by_side or len(items) == 1:
            return do_each(work, items, label)
        return [quietly(work, item) for item in track(items, label)]


def _is_rotation_invariant(step: Step) -> bool:
    """Someone else's class must say so itself: it may have changed what it inherits."""
    is_declared = is_ours(step) or "rotation_invariant" in vars(type(step))
    return is_declared and getattr(step, "rotation_invariant", False)


def short_rows(rows: Samples, trained: Integers) -> Samples:
    """Return shorter rows that have the same lengths, and the same products with the trained rows.

    If their products are L Lᵀ, the rows of L will do for the trained ones. Any other row has
    coordinates in the same axes, and one more for its distance from them all.
    """
    known, is_other = take(rows, trained), np.ones(len(rows), bool)
    is_other[trained] = False
    products = inner_products(known, known)
    lengths = products.diagonal()
    # A copy of an earlier row adds no axis.
    firsts = ((products == lengths) & (products == lengths[:, None])).argmax(axis=1)
    distinct = np.flatnonzero(firsts == np.arange(len(known)))
    try:
        factor = np.linalg.cholesky(products[np.ix_(distinct, distinct)])
    except np.linalg.LinAlgError:
        return rows
    if factor.diagonal().min() ** 2 < 1e-9 * lengths.max():  # Some row is a mixture of others.
        return rows

    short: Floats = np.zeros((len(rows), len(distinct) + 1))
    short[trained, :-1] = factor[np.searchsorted(distinct, firsts)]
    if is_other.any():
        others = rows[is_other]
        short[is_other, :-1] = np.linalg.solve(
            factor, inner_products(take(known, distinct), others)
        ).T
        short[is_other, -1] = np.sqrt(
            (squared_lengths(others) - squared_lengths(short[is_other])).clip(min=0)
        )
    return short


class _Unreduced(NoReduction):
    """Stands in for no reduction, where the rows are shorter than the features."""

    def __init__(self, n_features: int) -> None:
        self.n_features = n_features

    def fit(self, X: Any, y: Any = None) -> _Unreduced:
        super().fit(np.zeros((1, self.n_features)))
        self.n_features_in_ = X.shape[1]
        return self


class _Measured(NearestNeighbour):
    """With no reduction, a distance is the same in every split. So every pair is measured once."""

    def __init__(self, classifier: NearestNeighbour, rows: Samples) -> None:
        super().__init__(classifier.neighbors)
        self._table = copy(classifier).fit(rows, np.zeros(len(rows), int)).distances(rows)

    def _match(
        self, probes: Samples, widths: Sequence[int], use: Callable[..., Result]
    ) -> list[Result]:
        lines, columns = (each[:, 0].astype(np.intp) for each in (probes, self.points_))
        return [use(iter([self._table[lines][:, columns]]))]
