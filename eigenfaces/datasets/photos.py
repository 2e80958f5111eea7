"""Reads photos of nobody in particular, fitted to a model's size, or rows in their place."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from eigenfaces.choices import NO_SHAPE, Size
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.image_stacks import read_crops, read_stack
from eigenfaces.datasets.images import opened_image, upright
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.loading import finder_of, is_tree, load_faces, open_tree
from eigenfaces.datasets.names import IMAGE_SUFFIXES, suffix_of
from eigenfaces.datasets.picking import pick_images
from eigenfaces.datasets.tree import Tree
from eigenfaces.errors import UsageError, first_few

_LEAST_KEPT = 0.7  # of a photo, by the fitting to a model's shape

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def load_photos(
    paths: Paths, size: Size, *, detect: object = False, every: bool = True, color: bool = False
) -> FaceSet:
    """Read files in the order given, and the images in a folder or ZIP in natural order.

    With `detect`, `every` face in a photo is an image of its own, or else only the main one.
    """
    finder = finder_of(detect)
    trimmed: list[str] = []
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise UsageError("No photo was given. Name a file or a folder.")
    files: list[str] = []
    stacks = []
    skipped: dict[str, str] = {}
    # Files that are named one after another are read together, as those of a folder are.
    for are_trees, some in groupby(
        map(os.path.expanduser, given), lambda path: is_tree(Path(path))
    ):
        for opening in (
            map(open_tree, map(Path, some))
            if are_trees
            else [nullcontext(Tree(Path(), list(some), "the photos"))]
        ):
            with opening as tree:
                found, its_skipped = pick_images(tree) if are_trees else (tree.names, {})
                skipped |= {tree.path(name): reason for name, reason in its_skipped.items()}
                check_set_size(tree.source, len(files) + len(found), size[0] * size[1])
                if finder:
                    stacks.append(read_crops(tree, found, size, color, finder, every))
                else:
                    stacks.append(read_stack(tree, found, size, color))
                    trimmed += [tree.path(name) for name in found if _is_trimmed(tree, name, size)]
                files += map(tree.path, stacks[-1].files) if are_trees else stacks[-1].files
    pages = [page for stack in stacks for page in stack.pages]
    return FaceSet(
        np.concatenate([stack.images for stack in stacks]),
        np.full(len(files), ""),
        np.array([file + page for file, page in zip(files, pages, strict=True)]),
        "the photos",
        Reading("nothing", skipped, tuple(files), True, bool(finder), trimmed=tuple(trimmed)),
        np.concatenate([stack.finds for stack in stacks if stack.finds is not None])
        if finder
        else None,
    )


def load_rows(paths: list[str], gallery: FaceSet, detect: bool) -> FaceSet:
    """Read files of arrays, or tables, whose rows are like the gallery's. Labels are not used."""
    sets = []
    for path in paths:
        if is_tree(Path(path)) or suffix_of(path) in IMAGE_SUFFIXES:
            gallery.check_are_images(f"A model for {path}")
        shape = gallery.size if gallery.are_images else NO_SHAPE
        rows = load_faces(path, shape=shape, per_person=1, color=gallery.has_color, detect=detect)
        rows.check_is_like(gallery, "Save them at that size.")
        sets.append(replace(rows, names=np.array([f"{path}#{n + 1}" for n in range(len(rows))])))
    return sets[0].followed_by(*sets[1:])


def trimming_remark(photos: FaceSet) -> str:
    return (
        f"{first_few(photos.reading.trimmed)} had to be trimmed a lot to fit the model's "
        "shape, and "
        "may not be cropped to the face. Add --detect to find the face, or crop it yourself."
    )


def _is_trimmed(tree: Tree, name: str, size: Size) -> bool:
    with opened_image(tree.file(name), tree.path(name)) as image:
        height, width = upright(np.broadcast_to(0, image.size[::-1]), image).shape
    ratio = width * size[1] / (height * size[0])
    return bool(min(ratio, 1 / ratio) < _LEAST_KEPT)
