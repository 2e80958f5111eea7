"""Each option that commands share, defined once."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypedDict

import click

from eigenfaces.choices import DEFAULT_SPLIT, parse_dims, parse_energy, parse_split
from eigenfaces.errors import UsageError

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class Data(TypedDict):
    """The arguments of `load_faces`."""

    path: Path | None
    people: str | None


class Recipe(TypedDict):
    """The keyword arguments of `train` and `evaluate`."""

    dims: list[int] | None
    energy: list[float] | None
    split: str
    skip: int
    center: bool


def examples(*commands: str) -> str:
    # \b tells click not to rewrap the lines.
    return "\b\nExamples:\n" + "\n".join(f"  eigenfaces {command}" for command in commands)


def parsed_option(*names: str, parse: Callable[[str], object], **settings: Any) -> Decorator:
    """An option that is parsed at once, so that a slip is reported before any work is done."""
    return click.option(
        *names, callback=lambda _, __, text: None if text is None else parse(text), **settings
    )


def parse_path(text: str) -> Path:
    # An unset shell variable would otherwise name the current folder.
    if not text:
        raise UsageError("An empty path was given. Name a file or a folder.")
    return Path(text).expanduser()


def output(metavar: str, description: str, default: str | None = None) -> Decorator:
    return parsed_option(
        "-o",
        "--output",
        parse=parse_path,
        metavar=metavar,
        default=default,
        show_default=True,
        help=description,
    )


def _bundle(name: str, keys: type, *options: Decorator) -> Decorator:
    """Add several options, and hand their values to the command as one dictionary."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**values: Any) -> Any:
            bundle = {key: values.pop(key) for key in keys.__annotations__}
            return command(**values, **{name: bundle})

        decorated: Command = bundled
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


data = _bundle(
    "data",
    Data,
    parsed_option(
        "--data",
        "path",
        parse=parse_path,
        metavar="PATH",
        help="A folder with a folder of images for each person.  [default: the built-in ORL]",
    ),
    click.option("--people", metavar="NAMES", help="Keep only these: s8,s10,s30 or first:32."),
)

recipe = _bundle(
    "recipe",
    Recipe,
    parsed_option(
        "--split",
        parse=parse_split,
        metavar="SPLIT",
        default=DEFAULT_SPLIT,
        show_default=True,
        help="Which images train: first:N of each person's, or all.",
    ),
    parsed_option(
        "--dims",
        parse=parse_dims,
        metavar="DIMS",
        help="Dimensions to keep: 40, 10..100, 10..100:10 or 1,2,5..20. A model keeps the "
        "largest.  [default: 10..100, shrunk to fit the data]",
    ),
    parsed_option(
        "--energy",
        parse=parse_energy,
        metavar="SHARE",
        help="In place of --dims, keep this share of the energy: 0.95 or 0.8,0.9.",
    ),
    click.option(
        "--skip", type=int, metavar="N", default=0, help="Leave out the N leading components."
    ),
    click.option(
        "--no-center",
        "center",
        is_flag=True,
        callback=lambda _, __, given: not given,
        help="Keep the mean face in.",
    ),
)

model = parsed_option(
    "--model", "model_path", parse=parse_path, metavar="FILE", help="Use a model from `train`."
)

output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the result.",
)
