"""How a recogniser is built."""

from dataclasses import dataclass

from eigenfaces.errors import UsageError


@dataclass(frozen=True)
class Settings:
    split: str  # which images train, such as first:5
    skip: int  # leading components left out
    center: bool  # whether the mean is removed

    def __post_init__(self) -> None:
        if self.skip < 0:
            raise UsageError(f"--skip must be 0 or more, not {self.skip}.")
