"""How well images come back from their components."""

from collections.abc import Sequence

import numpy as np

from eigenfaces.arrays import Floats, Samples, slices
from eigenfaces.chain import Fit
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.errors import UsageError
from eigenfaces.features.pixels import Pixels
from eigenfaces.progress import track


def has_plain_pixels(fit: Fit) -> bool:
    return isinstance(fit.chain.features, Pixels) and not fit.chain.features.normalize


def check_can_rebuild(fit: Fit, faces: FaceSet) -> None:
    faces.check_are_images("A reconstruction")
    if not (has_plain_pixels(fit) and fit.method.is_invertible):
        raise UsageError(
            "Only plain pixels add up to an image again, by eigenfaces, fisherfaces, rlda, 2dpca, "
            "lpp or a method with inverse_transform. Leave out --features, --normalize and "
            "--preset, or use another method."
        )


def mean_squared_errors(
    fit: Fit, rows: Samples, points: Samples, counts: Sequence[int], are_their_own: bool = True
) -> Floats:
    """Return the mean squared error of a pixel, at each number of dims.

    The points may be those of corrupted copies of the rows, and not their own.
    """
    batches = slices(len(rows), 2**21 // rows.shape[1])
    if fit.method.has_principal_axes and are_their_own:
        # Each axis takes its projection's square from the error.
        whole = sum(float(np.square(rows[some] - fit.method.mean_).sum()) for some in batches)
        left = errors_left(whole, np.square(points).sum(axis=0)) / rows.size
        return np.asarray([left[count - 1] for count in counts], float)
    sums = [
        sum(np.square(rows[some] - fit.rebuild(points[some], count)).sum() for some in batches)
        for count in track(counts, "Rebuilding")
    ]
    return np.asarray(np.divide(sums, rows.size))


def errors_left(whole: float, parts: Floats) -> Floats:
    left = whole - np.cumsum(parts)
    return np.where(left > 1e-12 * whole, left, 0)
