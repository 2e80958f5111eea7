"""Whether a photo shows a face at all. It looks at thumbnails, whatever the recogniser."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from eigenfaces._linalg.products import project, squared_lengths
from eigenfaces.arrays import Floats, Mask, Pixels
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.kl import KL
from eigenfaces.model.thresholds import sample_of

_SIDE = 32
_DIMS = 50
_FOLDS, _MOST_IMAGES = 4, 400
_FEWEST_PEOPLE, _LEAST_LIKENESS = 5, 0.15


class FaceCheck(NamedTuple):
    mean: Floats
    basis: Floats
    max_residual: float
    outlines: Floats
    min_likeness: float

    @classmethod
    def fit(cls, gallery: FaceSet, enrolled: Mask) -> "FaceCheck":
        """Learn from faces, and from people left out how far a new face may be from them."""
        groups = np.flatnonzero(~enrolled), np.flatnonzero(enrolled)
        used = np.concatenate(
            [sample_of(each, gallery.person_numbers, _MOST_IMAGES) for each in groups]
        )
        images, people = gallery.picture(gallery.images[used]), gallery.person_numbers[used]
        rows = _thumbnails(images)
        ratios: list[float] = []
        for fold in range(_FOLDS):
            left_out = people % _FOLDS == fold
            if left_out.any() and not left_out.all():
                others = KL(_DIMS).fit(rows[~left_out])
                ratios += _residual_ratios(
                    rows[left_out], others.mean_, others.components_
                ).tolist()
        finite = sorted(ratio for ratio in ratios if ratio < np.inf)
        # At 1, face space explains a photo no better than a flat grey does.
        max_residual = 3 * finite[len(finite) * 95 // 100] if finite else 1.0

        outlines = _outlines(rows)
        to_others = np.where(people[:, None] == people, 0, outlines @ outlines.T).max(axis=1)
        min_likeness = float(np.sort(to_others)[len(rows) // 2]) / 2
        if len(set(people.tolist())) < _FEWEST_PEOPLE:
            # Too few to span a face space, or to show how alike faces are. Any face's outline is
            # a little like theirs or its mirror image, and a blank's residual is infinite.
            outlines = np.vstack([outlines, _outlines(_thumbnails(images[:, :, ::-1]))])
            max_residual, min_likeness = 1e9, _LEAST_LIKENESS
        space = KL(_DIMS).fit(rows)
        return cls(space.mean_, space.components_, max_residual, outlines, min_likeness)

    def are_faces(self, images: Pixels) -> Mask:
        rows = _thumbnails(images)
        is_alike = (_outlines(rows) @ self.outlines.T).max(axis=1) >= self.min_likeness
        is_near = _residual_ratios(rows, self.mean, self.basis) <= self.max_residual
        return np.asarray(is_near & is_alike)


def _thumbnails(images: Pixels) -> Pixels:
    # Stacked, they take one call. A box filter mixes no image's lines with the next one's.
    stack = Image.fromarray(images.reshape(-1, *images.shape[2:])).convert("L")
    small = stack.resize((_SIDE, _SIDE * len(images)), Image.Resampling.BOX)
    return np.asarray(small).reshape(len(images), _SIDE**2)


def _residual_ratios(rows: Pixels, mean: Floats, basis: Floats) -> Floats:
    """Return each row's squared distance from face space, over its own squared contrast.

    The distance alone would take a blank for a face.
    """
    residuals = squared_lengths(rows - mean) - squared_lengths(project(rows, mean, basis))
    contrasts = rows.var(axis=1) * rows.shape[1]
    ratios = np.full(len(rows), np.inf)
    np.divide(residuals, contrasts, out=ratios, where=contrasts > 0)
    return ratios


def _outlines(rows: Pixels) -> Floats:
    """Return a unit vector for each row that says which way its edges run, place by place.

    A smooth scene, like sky over land, lies close to face space but has other outlines.
    """
    small = rows.reshape(-1, _SIDE, _SIDE).astype(np.float32)
    down, across = (np.asarray(np.gradient(small, axis=axis)) for axis in (1, 2))
    strengths = np.sqrt(across**2 + down**2) + 1e-3
    weights = 1 / strengths / (strengths + strengths.mean(axis=(1, 2), keepdims=True) / 2)

    # The cosine and sine of twice the angle, so that dark on light counts as light on dark.
    parts = []
    for edges in (across**2 - down**2) * weights, 2 * across * down * weights:
        lines = edges[:, ::2] + edges[:, 1::2]
        cells = (lines[..., ::2] + lines[..., 1::2]).reshape(len(rows), -1)
        parts.append(cells - cells.mean(axis=1, keepdims=True))
    vectors = np.hstack(parts)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
