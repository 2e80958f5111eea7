"""Which recogniser to build."""

from dataclasses import dataclass
from typing import Any

from eigenfaces.choices import KERNELS
from eigenfaces.errors import UsageError
from eigenfaces.recognition.metrics import METRICS
from eigenfaces.recognition.plugins import check_choice, load_features, load_method
from eigenfaces.recognition.presets import PRESETS, Recogniser


@dataclass(frozen=True)
class Settings:
    """A recogniser. One that makes no sense cannot be built."""

    features: str = "pixels"
    method: str = "eigenfaces"
    metric: str = "sqeuclidean"
    neighbors: int = 1
    kernel: str = "rbf"
    skip: int = 0  # leading components left out
    center: bool = True  # whether the mean is removed

    def __post_init__(self) -> None:
        features, method = load_features(self.features), load_method(self.method)
        check_choice("--metric", self.metric, METRICS)
        check_choice("--kernel", self.kernel, KERNELS)
        metric = METRICS[self.metric]
        if self.skip < 0:
            raise UsageError(f"--skip must be 0 or more, not {self.skip}.")
        if self.neighbors < 1:
            raise UsageError(f"--neighbors must be 1 or more, not {self.neighbors}.")
        if metric.needs_counts and method.reduces:
            raise UsageError(
                f"--metric {self.metric} compares counts, and the projections of --method "
                f"{self.method} are signed. Use --method none, or another metric."
            )
        if metric.whitens and (method.keeps_lines or not method.reduces):
            raise UsageError(
                f"--metric {self.metric} needs uncorrelated axes, which --method {self.method} "
                "does not give. Use --method eigenfaces, or another metric."
            )
        if method.keeps_lines and not features.are_images:
            raise UsageError(
                f"--method {self.method} works on the lines of an image, and --features "
                f"{self.features} has none. Use --features pixels or equalized."
            )
        if self.skip and not method.reduces:
            raise UsageError(f"--method {self.method} has no components. Leave out --skip.")


def spelled_out(recogniser: Recogniser) -> dict[str, Any]:
    """Return the settings that were asked for, by name or through a preset."""
    given: dict[str, Any] = {key: value for key, value in recogniser.items() if value is not None}
    if (preset := given.pop("preset", None)) is None:
        return given
    check_choice("--preset", preset, PRESETS)
    return PRESETS[preset] | given


def choose_settings(recogniser: Recogniser) -> Settings:
    settings = Settings(**spelled_out(recogniser))
    if recogniser.get("kernel") and settings.method != "kernel":
        raise UsageError("--kernel goes with --method kernel. Add that, or leave it out.")
    return settings
