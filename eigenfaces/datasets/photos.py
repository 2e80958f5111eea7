"""Reads photos of nobody in particular, fitted to a model's size."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path

import numpy as np

from eigenfaces.choices import Size
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.image_stacks import read_stack
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.loading import is_tree, open_tree
from eigenfaces.datasets.picking import pick_images
from eigenfaces.datasets.tree import Tree
from eigenfaces.errors import UsageError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def load_photos(paths: Paths, size: Size) -> FaceSet:
    """Read files in the order given, and the images in a folder or ZIP in natural order."""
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
                stacks.append(read_stack(tree, found, size))
                files += map(tree.path, stacks[-1].files) if are_trees else stacks[-1].files
    pages = [page for stack in stacks for page in stack.pages]
    notes = tuple(dict.fromkeys(note for stack in stacks for note in stack.notes))
    return FaceSet(
        np.concatenate([stack.images for stack in stacks]),
        np.full(len(files), ""),
        np.array([file + page for file, page in zip(files, pages, strict=True)]),
        "the photos",
        Reading("nothing", skipped, tuple(files), True, notes),
    )
