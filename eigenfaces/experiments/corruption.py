"""Spoils test images, for robustness curves."""

from collections.abc import Callable
from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.random import RandomState  # Unlike default_rng, it draws alike in every version.

from eigenfaces.arrays import Floats, Samples, as_levels
from eigenfaces.choices import Corruption
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.levels import Levels
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.experiments.splits import Split
from eigenfaces.progress import track


def with_spoiled_tests(
    faces: FaceSet, splits: list[Split], corruption: Corruption, seed: int
) -> tuple[FaceSet, list[Split]]:
    """Add a spoiled copy of each test image for each level, and have the splits test on those.

    What happens to an image depends only on the seed and on its pixels, so every split and every
    recogniser meets the same copies, and a higher level adds to a lower one.
    """
    if corruption.kind != "noise":
        faces.check_are_images(f"--corrupt {corruption.kind}")
    is_tested = np.any([split.tests for split in splits], axis=0)
    tested, n_levels = faces.select(is_tested), len(corruption.levels)
    check_set_size(
        "The set with its corrupted copies",
        len(faces) + n_levels * len(tested),
        faces.rows.shape[1],
    )

    def spoiled(index: int, level: float) -> Samples:
        draw = RandomState([seed % 2**32, crc32(faces.images[index].tobytes())])
        image = _KINDS[corruption.kind](faces.images[index], level, draw, faces.levels)
        return as_levels(
            image.clip(*faces.levels) if faces.are_images else image, faces.images.dtype
        )

    both, new_splits = faces, []
    for number, level in enumerate(track(corruption.levels, "Spoiling")):
        images = [spoiled(index, level) for index in np.flatnonzero(is_tested).tolist()]
        both = both.followed_by(replace(tested, images=np.array(images)))
        before, after = len(faces) + number * len(tested), (n_levels - number - 1) * len(tested)
        new_splits += [
            split._replace(
                trains=np.pad(split.trains, (0, n_levels * len(tested))),
                tests=np.pad(split.tests[is_tested], (before, after)),
                level=level,
            )
            for split in splits
        ]
    return both, new_splits


def _noise(image: Samples, sigma: float, draw: RandomState, levels: Levels) -> Floats:
    return image + sigma * draw.standard_normal(image.shape)


def _pixels(image: Samples, share: float, draw: RandomState, levels: Levels) -> Floats:
    n_pixels, spoiled = image.shape[0] * image.shape[1], image.astype(float)
    is_hit = draw.permutation(n_pixels).reshape(image.shape[:2]) < round(share * n_pixels)
    spoiled[is_hit] = _random_levels(image.shape, draw, levels)[is_hit]
    return spoiled


def _block(image: Samples, share: float, draw: RandomState, levels: Levels) -> Floats:
    """Hide a rectangle of the image's own proportions behind 8x8 random grey levels."""
    height, width = (round(side * share**0.5) for side in image.shape[:2])
    top, left = (
        draw.random_sample(2) * (np.subtract(image.shape[:2], (height, width)) + 1)
    ).astype(int)
    pattern, spoiled = _random_levels((8, 8, *image.shape[2:]), draw, levels), image.astype(float)
    cells = np.ix_(np.arange(height) * 8 // max(height, 1), np.arange(width) * 8 // max(width, 1))
    spoiled[top : top + height, left : left + width] = pattern[cells]
    return spoiled


def _blur(image: Samples, sigma: float, draw: RandomState, levels: Levels) -> Floats:
    from scipy.ndimage import gaussian_filter

    return np.asarray(
        gaussian_filter(image.astype(float), (sigma, sigma, 0)[: image.ndim], mode="nearest")
    )


def _shift(image: Samples, distance: float, draw: RandomState, levels: Levels) -> Floats:
    """Move it up, down, left or right, and repeat the edge where it leaves a gap."""
    axis, sign = draw.randint(2), draw.choice([-1, 1])
    places = np.arange(image.shape[axis]) + sign * int(distance)
    return np.asarray(image.take(places, axis, mode="clip"), float)


def _random_levels(shape: tuple[int, ...], draw: RandomState, levels: Levels) -> Floats:
    return np.linspace(*levels, 256)[draw.randint(0, 256, shape)]


_KINDS: dict[str, Callable[[Samples, float, RandomState, Levels], Floats]] = {
    "noise": _noise,
    "pixels": _pixels,
    "block": _block,
    "blur": _blur,
    "shift": _shift,
}
