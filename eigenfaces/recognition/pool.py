"""The images of an experiment, described once however many splits are drawn from them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces import kl
from eigenfaces.arrays import slices, take
from eigenfaces.parallel import Item, Result, do_each
from eigenfaces.products import inner_products
from eigenfaces.recognition.plugins import load_features

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats, Integers, Pixels, Samples
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.leave_one_out import LeaveOneOut
    from eigenfaces.recognition.fitting import Points
    from eigenfaces.spectrum import Need

_PIXELS_AT_ONCE = 2**19
_MOST_SHARED_PRODUCTS = 50_000_000
_MOST_SIDE_BY_SIDE = 4000  # images; a larger fit keeps every core busy by itself


class Pool:
    """Each image's features depend on that image alone, so no test image reaches training.

    If `reused` gives the places, in order, that many fits will train on, their inner products
    with all images are computed once, and each fit takes its own block of them.
    """

    def __init__(self, faces: FaceSet, features: str, reused: Integers | None = None) -> None:
        self.faces = faces
        self.people = faces.person_numbers
        self.features = load_features(features)
        self.rows = describe(faces.images, features)
        self._features_name = features
        fits = reused is not None and len(faces) * len(reused) <= _MOST_SHARED_PRODUCTS
        self._reused = reused if fits else None
        self._left_out: dict[bool, LeaveOneOut] = {}

    @property
    def shares_products(self) -> bool:
        return self._reused is not None

    @cached_property
    def mirrored_rows(self) -> Samples:
        return describe(self.faces.images[:, :, ::-1], self._features_name)

    def do_each(
        self, fit: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> list[Result]:
        """Run many fits. The first goes alone, and fills in what the pool computes once."""
        seconds = 0.0  # So that they run one by one.
        if self._reused is not None and len(self._reused) <= _MOST_SIDE_BY_SIDE:
            seconds = len(items) * len(self._reused) ** 2 * 1e-7
        return [fit(items[0]), *do_each(fit, items[1:], label, seconds=seconds)]

    def products(self, places: Integers, train: Integers) -> Floats:
        if self._reused is not None:
            return take(self._shared_products, places).take(
                np.searchsorted(self._reused, train), axis=1
            )
        rows = take(self.rows, train)
        return inner_products(rows if places is train else take(self.rows, places), rows)

    def solve_kl(
        self, train: Integers, center: bool, need: Need | None = None
    ) -> tuple[kl.Route, Points]:
        n_features = self.rows.shape[1]
        if self._reused is None or len(train) >= n_features:
            route = kl.solve(take(self.rows, train), center, need)
            return route, lambda others, n: route.projections(take(self.rows, others), n)
        gram = kl.Gram.solve(self.products(train, train), n_features, center, need)
        return kl.GramRoute(gram, self.rows[train], center), lambda others, n: (
            gram.own_projections(n),
            gram.project(self.products(others, train), n),
        )

    def leave_one_out(self, center: bool) -> LeaveOneOut:
        from eigenfaces.leave_one_out import LeaveOneOut

        if center not in self._left_out:
            self._left_out[center] = LeaveOneOut.solve(self.rows, center)
        return self._left_out[center]

    @cached_property
    def _shared_products(self) -> Floats:
        assert self._reused is not None
        is_all = len(self._reused) == len(self.rows)
        return inner_products(self.rows, self.rows if is_all else self.rows[self._reused])


def describe(images: Pixels, features: str) -> Samples:
    """Return a row of features for each image."""
    n_images, height, width = images.shape
    plugin = load_features(features)
    if plugin.is_a_view:
        return plugin.describe(images)
    batches = slices(n_images, min(64, _PIXELS_AT_ONCE // (height * width)))
    parts: list[NDArray[Any]] = do_each(
        lambda some: plugin.describe(images[some]),
        batches,
        "Describing",
        seconds=images.size * 2e-8,
    )
    return np.concatenate(parts)
