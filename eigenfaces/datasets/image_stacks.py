"""Decodes many image files into one array."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from eigenfaces.arrays import Integers, Pixels
from eigenfaces.choices import Size
from eigenfaces.datasets.images import opened_image, read_pages
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.tree import Tree
from eigenfaces.errors import DataError, StrayError
from eigenfaces.progress import track

_LEAST_DECODED = 700  # pixels on the shorter side of a photo in which faces are sought


class Stack(NamedTuple):
    images: Pixels
    files: list[str]  # the one that each image is from
    pages: list[str]  # what to add to that file's name: nothing, or the number of the page
    notes: tuple[str, ...]
    finds: Integers | None = None  # as in a FaceSet


def read_stack(tree: Tree, names: list[str], size: Size | None) -> Stack:
    """Read every page of every file, or list all that are bad or of another size."""
    pixels = bytearray()  # It grows without being copied.
    files: list[str] = []
    pages: list[str] = []
    shapes: list[tuple[int, ...]] = []
    depths: dict[int, int] = {}  # of the 16-bit files, by the index of their first image
    faults: dict[str, DataError] = {}
    for n_read, name in enumerate(track(names, "Reading images"), 1):
        try:
            images, bits = read_pages(tree.file(name), tree.path(name), size)
        except DataError as error:
            faults[name] = error
            continue
        if bits:
            depths[len(files)] = bits
        for number, image in enumerate(images, 1):
            files.append(name)
            pages.append(f"#{number}" if len(images) > 1 else "")
            shapes.append(image.shape)
            if image.shape == shapes[0]:
                pixels += np.ascontiguousarray(image).data
        check_set_size(tree.source, len(files) + len(names) - n_read, shapes[0][0] * shapes[0][1])
    if faults or len(set(shapes)) > 1:
        raise _strays(tree, faults, files, shapes)

    stack = np.frombuffer(pixels, np.uint8).reshape(-1, *shapes[0])
    # One white serves the whole set, or a dark image would come out brighter than the rest.
    deepest = max(depths.values(), default=16)
    for index in (index for index, bits in depths.items() if bits < deepest):
        images, _ = read_pages(tree.file(files[index]), tree.path(files[index]), size, deepest)
        stack[index : index + len(images)] = images
    if not depths:
        return Stack(stack, files, pages, ())
    from eigenfaces.datasets.depths import check_depths

    by_name = {files[index]: bits for index, bits in depths.items()}
    return Stack(stack, files, pages, check_depths(tree.source, by_name))


def read_crops(
    tree: Tree, names: list[str], size: Size | None, finder: object, every: bool = False
) -> Stack:
    """Read each photo's main face, or `every` face. Only the crops are kept in memory."""
    from eigenfaces._linalg.parallel import do_each
    from eigenfaces.photos.cropping import CROP_SIZE, Crop, as_arrays, crops_in

    size, faults = size or CROP_SIZE, {}
    check_set_size(tree.source, len(names), size[0] * size[1])

    def read(name: str) -> list[list[Crop]]:
        try:
            with opened_image(file := tree.file(name), tree.path(name)) as image:
                longest = max(image.size)
            pages, _ = read_pages(file, tree.path(name), least_side=_LEAST_DECODED)
            scale = longest / max(pages[0].shape)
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
    return Stack(images, list(files), list(pages), (), finds)


def _strays(
    tree: Tree,
    faults: dict[str, DataError],
    files: list[str],
    shapes: list[tuple[int, ...]],
) -> DataError:
    from eigenfaces.datasets.advice import listed

    sizes = [f"{width}x{height}" for height, width in shapes]
    usual = Counter(sizes).most_common(1)[0][0] if sizes else ""
    odd = {name: its for name, its in zip(files, sizes, strict=True) if its != usual}
    parts = [str(error) for error in list(faults.values())[:1]]
    if len(faults) > 1:
        parts.append(f"These cannot be read either: {listed(list(faults)[1:])}.")
    if odd:
        parts.append(
            f"The images in {tree.source} differ in size: most are {usual}, but not "
            f"{listed([f'{name} ({its})' for name, its in odd.items()])}. "
            f"If they are whole photos, add --detect. Otherwise fit them all with --size {usual}."
        )
    return StrayError(" ".join(parts), [*faults, *odd])
