"""Tells the images among a tree's files from everything else."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from eigenfaces.arrays import fit_to_size
from eigenfaces.datasets.images import has_image_signature, read_pages
from eigenfaces.datasets.names import (
    EXCLUDED,
    IMAGE_SUFFIXES,
    LOSSY_SUFFIXES,
    is_excluded,
    natural_key,
    stem_of,
    suffix_of,
)
from eigenfaces.datasets.tree import Tree, is_system_name
from eigenfaces.errors import DataError, first_few

_NOTE_SUFFIXES = {".txt", ".md", ".info", ".log", ".csv", ".ini", ".db"}
_NOTE_NAMES = ("readme", "license", "licence")


def pick_images(tree: Tree, exclude: Sequence[str] = ()) -> tuple[list[str], dict[str, str]]:
    """Return the images' names in natural order, and why each other file is skipped."""
    skipped = {}
    for name in tree.names:
        if is_excluded(name, exclude):
            skipped[name] = EXCLUDED
        elif reason := _reason_to_skip(name):
            skipped[name] = reason
    skipped |= _not_images(tree, [name for name in tree.names if name not in skipped])

    versions: dict[str, list[str]] = {}
    for name in tree.names:
        if name not in skipped:
            versions.setdefault(stem_of(name), []).append(name)
    if not versions:
        found = f", only {first_few(sorted(skipped))}" if skipped else ""
        raise DataError(
            f"{tree.source} has no images{found}. "
            "Point --data at a folder or ZIP of images, a list of them, or a .mat, .npy or .npz."
        )

    # The same few folder and file names come up again and again. And s1_train_1 must come
    # before s1_test_1, for a split to take the right ones first.
    key = cache(lambda part: natural_key(re.sub("(?i)train|训练", "\0", part)))
    images = []
    for stem in sorted(versions, key=lambda stem: [key(part) for part in stem.split("/")]):
        kept: list[str] = []
        for name in sorted(versions[stem], key=_faithfulness):
            if any(_is_same_picture(tree, best, name) for best in kept):
                skipped[name] = "the same picture in another format"
            else:
                kept.append(name)
        images += sorted(kept, key=str.lower)
    return images, dict(sorted(skipped.items()))


def _reason_to_skip(name: str) -> str | None:
    parts = name.lower().split("/")
    suffix = suffix_of(name)
    if any(map(is_system_name, parts)):
        return "system file"
    if not parts[-1]:
        return "nothing to read"
    if suffix in IMAGE_SUFFIXES:
        return None
    if suffix in _NOTE_SUFFIXES or parts[-1].startswith(_NOTE_NAMES):
        return "note or list"
    before = parts[-1].removesuffix("~" if name.endswith("~") else suffix)
    return "image set aside" if suffix_of(before) in IMAGE_SUFFIXES else None


def _not_images(tree: Tree, names: list[str]) -> dict[str, str]:
    """Judge the files of unknown suffix by their content."""
    unknown = [name for name in names if suffix_of(name) not in IMAGE_SUFFIXES]
    images = {name for name in unknown if has_image_signature(tree.start(name))}
    # If subject02.sad is an image, an empty subject01.sad is a broken one and must be reported.
    image_suffixes = set(map(suffix_of, images)) - {""}
    return {
        name: "not an image"
        for name in unknown
        if name not in images and suffix_of(name) not in image_suffixes
    }


def _is_same_picture(tree: Tree, best: str, other: str) -> bool:
    """Whether two files of one name differ by no more than saving or shrinking would explain."""
    try:
        ones, others = (
            read_pages(tree.file(name), tree.path(name)).images for name in (best, other)
        )
    except DataError:  # Both are kept, and the bad one is reported with any other strays.
        return False
    if len(ones) != len(others):
        return False
    if suffix_of(other) not in LOSSY_SUFFIXES and ones[0].shape == others[0].shape:
        return bool(np.abs(ones[0].astype(float) - others[0]).max() <= 2)
    height, width = min(ones[0].shape, others[0].shape)
    small = max(1, width // 4), max(1, height // 4)
    one, another = (fit_to_size(pages[0], small).astype(float) for pages in (ones, others))
    return bool(np.sqrt(np.square(one - another).mean()) <= 0.5 + 0.08 * ones[0].std())


def _faithfulness(name: str) -> tuple[bool, int, str]:
    suffix = suffix_of(name)
    return suffix in LOSSY_SUFFIXES, (*IMAGE_SUFFIXES, suffix).index(suffix), name
