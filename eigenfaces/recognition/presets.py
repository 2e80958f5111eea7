"""The words that choose a recogniser. The command line reads them without loading numpy."""

from typing import TypedDict

PRESETS = {"accurate": {"features": "gradients", "method": "robust", "metric": "cosine"}}


class Recogniser(TypedDict, total=False):
    """The keywords that choose a recogniser. None stands for the preset's, or the default."""

    preset: str | None
    features: str | None
    method: str | None
    metric: str | None
    neighbors: int | None
    kernel: str | None
    skip: int | None
    center: bool | None
