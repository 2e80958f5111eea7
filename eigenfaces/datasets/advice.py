"""Remedies that are tried before they are offered."""

import math
import re
from collections.abc import Sequence

from eigenfaces.datasets.names import is_excluded, shared_length, suffix_of
from eigenfaces.errors import first_few

_MOST_LISTED = 20


def exclude_advice(strays: Sequence[str], names: Sequence[str]) -> str:
    """Return --exclude options that leave out all the strays, and no other of the names."""
    is_stray = set(strays)
    kept = [name for name in names if name not in is_stray]
    kept_folders = {name[: slash.end()] for name in kept for slash in re.finditer("/", name)}
    globs: dict[str, None] = {}
    for name in strays:
        folders = (name[: slash.end()] for slash in re.finditer("/", name))
        folder = next((folder for folder in folders if folder not in kept_folders), None)
        globs[f"{literal(folder)}*" if folder else literal(name)] = None

    if len(globs) > 3:
        files = [name.rpartition("/")[2] for name in strays]
        start = literal(files[0][: shared_length(files)])
        for glob in f"{start}*", f"*/{start}*", f"*{suffix_of(strays[0])}":
            takes_all = all(is_excluded(name, [glob]) for name in strays)
            if takes_all and not any(is_excluded(name, [glob]) for name in kept):
                return f'--exclude "{glob}"'
    return " ".join(f'--exclude "{glob}"' for glob in globs)


def leave_out(strays: Sequence[str], names: Sequence[str]) -> str:
    """Offer to leave the strays out, unless they are too many to type."""
    options = exclude_advice(strays, names)
    if options.count("--exclude") > _MOST_LISTED or len(strays) == len(names):
        return "move those files elsewhere"
    return f"leave those out with {options}"


def listed(names: Sequence[str]) -> str:
    return first_few(names, _MOST_LISTED)


def shapes_for(n_pixels: int) -> list[str]:
    """Return the widths and heights that give this many pixels, the likeliest for a face first."""
    widths = [width for width in range(2, math.isqrt(2 * n_pixels) + 1) if n_pixels % width == 0]
    shapes = [(width, n_pixels // width) for width in widths if n_pixels // width <= 2 * width]
    shapes.sort(key=lambda shape: (shape[0] != shape[1], abs(math.log(shape[1] / shape[0] / 1.2))))
    return [f"{width}x{height}" for width, height in shapes[:3]]


def per_person_advice(*counts: int) -> str:
    """Offer a --per-person that divides one of the counts of images, and leaves several people."""
    fitting = {n for count in counts for n in range(2, count // 2 + 1) if count % n == 0}
    one_each = "If each image is another person, use --per-person 1."
    if not fitting:
        return one_each
    best, *others = sorted(fitting, key=lambda n: abs(math.log(n / 10)))[:4]
    also = f" ({', '.join(map(str, sorted(others)))} would fit too)" if others else ""
    return f"If every {best} in a row are one person, use --per-person {best}{also}. {one_each}"


def literal(name: str) -> str:
    """Spell a name as a glob that is safe between double quotes in any shell."""
    return re.sub(r'[$`"!%\\\x00-\x1f\udc80-\udcff]', "?", re.sub(r"[*?\[]", r"[\g<0>]", name))
