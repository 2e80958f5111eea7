"""Spoils test or training images, for robustness curves."""

from collections.abc import Callable
from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.random import RandomState  # Unlike default_rng, it draws alike in every version.

from eigenfaces.arrays import Floats, Mask, Samples, as_levels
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
    is_tested = np.any([split.tests for split in splits], axis=0)
    n_tested, n_levels = int(is_tested.sum()), len(corruption.levels)
    check_set_size(
        "The set with its corrupted copies",
        len(faces) + n_levels * n_tested,
        faces.rows.shape[1],
    )

    both, new_splits = faces, []
    for number, level in enumerate(track(corruption.levels, "Spoiling")):
        both = both.followed_by(_spoiled(faces, is_tested, corruption.kind, level, seed))
        before, after = len(faces) + number * n_tested, (n_levels - number - 1) * n_tested
        new_splits += [
            split._replace(
                trains=np.pad(split.trains, (0, n_levels * n_tested)),
                tests=np.pad(split.tests[is_tested], (before, after)),
                level=level,
            )
            for split in splits
        ]
    return both, new_splits


def with_spoiled_training(
    faces: FaceSet, splits: list[Split], corruption: Corruption, share: float, seed: int
) -> tuple[FaceSet, list[Split]]:
    """Add spoiled copies of a share of each split's training images, and train on those instead."""
    turns, chosen = RandomState(seed % 2**32).permutation(len(faces)), []
    for split in splits:
        first = split.train[np.argsort(turns[split.train])][: round(share * len(split.train))]
        chosen.append(np.isin(range(len(faces)), first))
    if not (is_copied := np.any(chosen, axis=0)).any():
        return faces, splits
    copies = _spoiled(faces, is_copied, corruption.kind, corruption.levels[0], seed)
    return faces.followed_by(copies), [
        split._replace(
            trains=np.concatenate([split.trains & ~its, its[is_copied]]),
            tests=np.pad(split.tests, (0, len(copies))),
        )
        for split, its in zip(splits, chosen, strict=True)
    ]


def _spoiled(faces: FaceSet, chosen: Mask, kind: str, level: float, seed: int) -> FaceSet:
    if kind != "noise":
        faces.check_are_images(f"The corruption {kind}")

    def spoil(image: Samples) -> Samples:
        draw = RandomState([seed % 2**32, crc32(image.tobytes())])
        values = _KINDS[kind](image, level, draw, faces.levels)
        return as_levels(values.clip(*faces.levels) if faces.are_images else values, image.dtype)

    some = faces.select(chosen)
    return replace(some, images=np.array([*map(spoil, some.images)]))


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
