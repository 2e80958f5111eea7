"""Trains a model on the training side of a split."""

from eigenfaces.choices import (
    DEFAULT_FALSE_ACCEPT,
    DEFAULT_SPLIT,
    Dims,
    Energy,
    parse_false_accept,
    parse_split,
)
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.experiments.splits import training_mask
from eigenfaces.recognition.model import Model, build_model
from eigenfaces.recognition.settings import Settings


def train(
    faces: FaceSet,
    *,
    dims: Dims | None = None,
    energy: Energy | None = None,
    split: str = DEFAULT_SPLIT,
    skip: int = 0,
    center: bool = True,
    false_accept: float = DEFAULT_FALSE_ACCEPT,
) -> Model:
    """Build the KL basis and the gallery from the images that `split` trains on.

    The model keeps the largest of `dims`, or enough for the largest `energy`; by default 100
    dimensions, or all there are if fewer. `false_accept` is what `identify` will use unless told.
    """
    settings = Settings(parse_split(split), skip, center)
    gallery = faces.select(training_mask(faces, settings.split))
    return build_model(gallery, settings, dims, energy, parse_false_accept(false_accept))
