"""Decodes many image files into one array."""

from collections import Counter
from math import prod
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Integers, Samples
from eigenfaces.choices import Size
from eigenfaces.datasets.images import opened_image, read_pages
from eigenfaces.datasets.levels import as_held
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.tree import Tree
from eigenfaces.errors import DataError, StrayError, first_few
from eigenfaces.progress import track

_LEAST_DECODED = 700  # pixels on the shorter side of a photo in which faces are sought


class Stack(NamedTuple):
    images: Samples
    files: list[str]  # the one that each image is from
    pages: list[str]  # what to add to that file's name: nothing, or the number of the page
    has_color: bool  # in some file, whether or not it was kept
    finds: Integers | None = None  # as in a FaceSet


def read_stack(tree: Tree, names: list[str], size: Size | None, color: bool) -> Stack:
    """Read every page of every file, or list all that are bad or of another size."""
    pixels, dtype = bytearray(), np.dtype(np.uint8)  # It grows without being copied.
    files: list[str] = []
    pages: list[str] = []
    shapes: list[tuple[int, ...]] = []
    faults: dict[str, DataError] = {}
    has_color, without_white, are_bytes = False, [], []
    for n_read, name in enumerate(track(names, "Reading images"), 1):
        try:
            read = read_pages(tree.file(name), tree.path(name), size, color)
        except DataError as error:
            faults[name] = error
            continue
        has_color |= read.has_color
        without_white += [] if read.has_white else [name]
        for number, image in enumerate(read.images, 1):
            files.append(name)
            pages.append(f"#{number}" if len(read.images) > 1 else "")
            shapes.append(image.shape)
            are_bytes.append(image.dtype == np.uint8)
            if (wider := np.promote_types(dtype, image.dtype)) != dtype:
                pixels, dtype = bytearray(np.frombuffer(pixels, dtype).astype(wider).data), wider
            if image.shape == shapes[0]:
                pixels += np.ascontiguousarray(image, dtype).data
        check_set_size(tree.source, len(files) + len(names) - n_read, prod(shapes[0]))
    if faults or len(set(shapes)) > 1:
        raise _strays(tree, faults, files, shapes)
    if 0 < len(without_white) < len(names):
        raise StrayError(
            f"In {tree.source}, the pixels of {first_few(without_white)} are floats or signed, and "
            "may be on another scale than the rest. Save all the images at one depth.",
            without_white,
        )
    stack = np.frombuffer(pixels, dtype).reshape(-1, *shapes[0])
    if any(are_bytes) and not all(are_bytes):
        brightest, is_byte = stack.reshape(len(stack), -1).max(axis=1), np.array(are_bytes)
        if brightest[is_byte].max() > 3 * brightest[~is_byte].max():
            deep = list(dict.fromkeys(np.array(files)[~is_byte].tolist()))
            raise StrayError(
                f"In {tree.source}, {first_few(deep)} use few of their 16 bits, and would be "
                "nearly black beside the 8-bit images. Save all the images at one depth.",
                deep,
            )
    return Stack(
        as_held(stack, tree.source, True) if without_white else stack, files, pages, has_color
    )


def read_crops(
    tree: Tree,
    names: list[str],
    size: Size | None,
    color: bool,
    finder: object,
    every: bool = False,
) -> Stack:
    """Read each photo's main face, or `every` face. Only the crops are kept in memory."""
    from eigenfaces._linalg.parallel import do_each
    from eigenfaces.photos.cropping import CROP_SIZE, Crop, as_arrays, crops_in

    size, faults, has_color = size or CROP_SIZE, {}, []
    check_set_size(tree.source, len(names), size[0] * size[1])

    def read(name: str) -> list[list[Crop]]:
        try:
            with opened_image(file := tree.file(name), tree.path(name)) as image:
                longest = max(image.size)
            pages, its_color, _ = read_pages(file, tree.path(name), None, color, _LEAST_DECODED)
            has_color.append(its_color)
            scale = longest / max(pages[0].shape[:2])
            return [crops_in(page, finder, size, every, scale) for page in pages]
        except DataError as error:
            faults[name] = error
            return []

    found = [
        (name, f"#{number}" if len(pages) > 1 else "", crop)
        for name, pages in zip(names, do_each(read, names, "Finding faces"), strict=True)
        for number, page in enumerate(pages, 1)
        for crop in page
    ]
    if faults:
        raise _strays(tree, {name: faults[name] for name in names if name in faults}, [], [])
    files, pages, crops = zip(*found, strict=True)
    images, finds = as_arrays(crops)
    return Stack(images, list(files), list(pages), any(has_color), finds)


def _strays(
    tree: Tree,
    faults: dict[str, DataError],
    files: list[str],
    shapes: list[tuple[int, ...]],
) -> DataError:
    from eigenfaces.datasets.advice import listed

    sizes = [f"{width}x{height}" for height, width, *_ in shapes]
    usual = Counter(sizes).most_common(1)[0][0] if sizes else ""
    odd = {name: its for name, its in zip(files, sizes, strict=True) if its != usual}
    parts = [error.message for error in list(faults.values())[:1]]
    if len(faults) > 1:
        parts.append(f"These cannot be read either: {listed(list(faults)[1:])}.")
    if odd:
        parts.append(
            f"The images in {tree.source} differ in size: most are {usual}, but not "
            f"{listed([f'{name} ({its})' for name, its in odd.items()])}. "
            f"If they are whole photos, add --detect. Otherwise fit them all with --size {usual}."
        )
    return StrayError(" ".join(parts), [*faults, *odd])
