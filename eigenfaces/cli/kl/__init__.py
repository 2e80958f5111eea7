"""`eigenfaces kl`, and the options that its commands share."""

import click

from eigenfaces.choices import parse_energy
from eigenfaces.cli import options
from eigenfaces.cli.groups import LazyGroup
from eigenfaces.errors import UsageError


class _Commands(LazyGroup):
    package = __name__
    names = ("table", "bands", "compress", "decompress", "denoise")


@click.group(
    cls=_Commands,
    short_help="Apply the transform to tables, bands, images and signals.",
    epilog=options.examples(
        "kl table points.txt --steps", "kl compress photo.png --dims 8", "kl denoise noisy.wav"
    ),
)
def kl() -> None:
    """The same KL transform on data other than faces."""


def dims_option(default: str) -> options.Decorator:
    description = f"Dimensions to keep.  [default: {default}]"
    return click.option("--dims", type=click.IntRange(min=1), metavar="N", help=description)


def _one_share(text: str) -> float:
    share, *others = parse_energy(text)
    if others:
        raise UsageError("--energy takes one share here. Write it like 0.95.")
    return share


energy_option = options.parsed_option(
    "--energy",
    parse=_one_share,
    metavar="SHARE",
    help="In place of --dims, keep this share of the energy, such as 0.95.",
)
