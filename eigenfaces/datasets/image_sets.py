"""Reads a tree of image files as a set of faces."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from eigenfaces.arrays import Pixels
from eigenfaces.choices import Size, first_count
from eigenfaces.datasets.faces import FaceSet, Reading
from eigenfaces.datasets.images import read_image
from eigenfaces.datasets.labels import Labels, find_labels
from eigenfaces.datasets.limits import check_set_size
from eigenfaces.datasets.names import choose_people, folded, is_chinese, natural_key
from eigenfaces.datasets.picking import pick_images
from eigenfaces.datasets.request import Request
from eigenfaces.datasets.tree import Tree
from eigenfaces.errors import DataError, first_few
from eigenfaces.progress import track


def read_image_set(
    tree: Tree, request: Request, listed: Mapping[str, str] | None = None
) -> FaceSet:
    """Read the chosen people's images in natural order. `listed` is what a list says of them."""
    found, skipped = pick_images(tree, request.exclude)
    check_set_size(tree.source, len(found))
    if listed:
        labels = Labels({name: listed[name] for name in found}, "the list")
    else:
        labels = find_labels(tree, found, request)
    skipped |= {name: "in no person's folder" for name in found if name not in labels.person_in}

    names_of: dict[str, list[str]] = {}
    for name, person in labels.person_in.items():
        names_of.setdefault(person, []).append(name)
    # A list's numbers are arbitrary, so its people keep the order of their files.
    everyone = list(names_of) if listed else sorted(names_of, key=natural_key)
    people = choose_people(everyone, request.people, tree.source)
    named = request.people is not None and not first_count(str(request.people))
    if not (named or listed or request.label_pattern):
        _check_all_are_people(tree, {person: names_of[person] for person in people})

    names = [name for person in people for name in names_of[person]]
    return FaceSet(
        _read_images(tree, names, request.size),
        np.array([labels.person_in[name] for name in names]),
        np.array(names),
        tree.source,
        Reading(labels.found_by, skipped, tuple(map(tree.path, names)), request.size is not None),
    )


def _check_all_are_people(tree: Tree, names_of: dict[str, list[str]]) -> None:
    """Refuse a result/ of 200 images among s1 .. s40: unlike the rest in both name and size."""
    forms = {person: _form(person) for person in names_of}
    [(usual, n_usual)] = Counter(forms.values()).most_common(1)
    if n_usual < max(2, len(forms) * 2 / 3):
        return
    sizes = [len(names_of[person]) for person, form in forms.items() if form == usual]
    fewest, most = min(sizes), max(sizes)
    for person, names in names_of.items():
        if forms[person] != usual and not fewest / 3 <= len(names) < 2 * most:
            before, found, _ = f"/{names[0]}".partition(f"/{person}/")
            glob = f"{before}/{person}/*"[1:] if found else f"*{person}*"
            others = [other for other in forms if forms[other] == usual]
            raise DataError(
                f"{person} in {tree.source} does not look like a person: it has {len(names)} "
                f"images, and {first_few(others)} have about {sorted(sizes)[n_usual // 2]} each. "
                f'Leave it out with --exclude "{glob}", or name the people with --people.'
            )


def _form(person: str) -> str:
    """s1 and s40 have one form, Ann and Bob Lee another, Chinese names a third."""
    if re.search(r"\d", person):
        return re.sub(r"\d+", "#", folded(person))
    return "Chinese" if is_chinese(person) else "words"


def _read_images(tree: Tree, names: list[str], size: Size | None) -> Pixels:
    shapes = []
    for place, name in enumerate(track(names, "Reading images")):
        image = read_image(tree.file(name), tree.path(name), size)
        shapes.append(image.shape)
        if place == 0:
            check_set_size(tree.source, len(names), image.size)
            images = np.empty((len(names), *image.shape), np.uint8)
        if image.shape == shapes[0]:
            images[place] = image

    sizes = [f"{width}x{height}" for height, width in shapes]
    [(usual, _)] = Counter(sizes).most_common(1)
    if odd := [f"{name} ({its})" for name, its in zip(names, sizes, strict=True) if its != usual]:
        raise DataError(
            f"The images in {tree.source} differ in size: most are {usual}, but not "
            f"{first_few(odd)}. Fit them all with --size {usual}, or leave some out with --exclude."
        )
    return images
