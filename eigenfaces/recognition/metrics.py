"""The distances between points. To add one, add a line to METRICS."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from eigenfaces.arrays import Floats


class Metric(NamedTuple):
    """Squared Euclidean distance, unless one of the fields says otherwise."""

    title: str
    term: Callable[[Floats, Floats], Any] | None = None  # what each coordinate adds to the sum
    by_angle: bool = False  # 1 - cos
    whitens: bool = False  # first divide each axis by the training images' spread along it
    needs_counts: bool = False  # meaningless for negative values


METRICS = {
    "sqeuclidean": Metric("squared distance"),
    "l1": Metric("L1 distance", term=lambda p, g: abs(p - g)),
    "cosine": Metric("cosine distance", by_angle=True),
    "mahalanobis": Metric("squared Mahalanobis distance", whitens=True),
    "mahcosine": Metric("Mahalanobis cosine", by_angle=True, whitens=True),
    "chi2": Metric(
        "chi-squared distance",
        term=lambda p, g: (p - g) ** 2 / (p + (g + 1e-20)),
        needs_counts=True,
    ),
}
