"""Settles how many dimensions to keep, once the eigenvalues are known."""

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.choices import DEFAULT_DIMS, Dims, Energy, parse_dims, parse_energy
from eigenfaces.errors import DataError, UsageError


def choose_dims(
    eigenvalues: Floats,
    skip: int,
    dims: Dims | None,
    energy: Energy | None,
    model_dims: int | None = None,
) -> list[int]:
    """Return the ascending numbers of dimensions that `dims`, `energy` or the default asks for.

    `model_dims` is the most that a trained model can give; otherwise the rank sets the limit.
    """
    rank = len(eigenvalues)
    if rank == 0:
        raise DataError("The training images are all the same. Train on at least two that differ.")
    if skip >= rank:
        raise DataError(
            f"--skip {skip} leaves nothing: the training images have rank {rank}. "
            f"Use --skip {rank - 1} or less."
        )
    available = model_dims or rank - skip

    if dims is not None and energy is not None:
        raise UsageError("--dims and --energy both say how much to keep. Give only one.")
    if dims is not None:
        chosen = parse_dims(dims)
    elif energy is not None:
        chosen = _dims_for_energy(eigenvalues, parse_energy(energy), skip)
    else:
        first = DEFAULT_DIMS[0] if available > DEFAULT_DIMS[0] else 1
        chosen = list(range(first, min(DEFAULT_DIMS[-1], available) + 1))

    if chosen[-1] > available:
        if model_dims:
            limit = f"the model has {available}. Ask for less, or train again with more --dims"
        else:
            skipped = f" and --skip drops {skip}" if skip else ""
            limit = f"the training images have rank {rank}{skipped}. Ask for {available} or fewer"
        raise DataError(f"Cannot keep {chosen[-1]} dimensions: {limit}.")
    return chosen


def _dims_for_energy(eigenvalues: Floats, shares: list[float], skip: int) -> list[int]:
    counts = kl.dims_for_energy(eigenvalues, shares, skip)
    if skip + counts[-1] > len(eigenvalues):
        left = kl.cumulative_energy(eigenvalues, skip)[-1]
        raise DataError(
            f"--energy {shares[-1]:g} cannot be reached: the components after --skip hold "
            f"{left:.2%} of the energy. Ask for less than that, or use --dims."
        )
    return sorted(set(counts))
