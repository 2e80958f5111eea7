"""How many components to keep."""

from eigenfaces import kl
from eigenfaces.arrays import Floats
from eigenfaces.choices import check_one_of, parse_energy
from eigenfaces.errors import DataError


def choose_dims(
    eigenvalues: Floats, most: int, dims: int | None, energy: float | None
) -> int | None:
    """Return the one number of axes that `dims` or `energy` asks for, if either does."""
    check_one_of(dims, energy)
    if dims is not None and not 1 <= dims <= most:
        raise DataError(f"Cannot keep {dims} dimensions: there are {most}. Ask for 1 to {most}.")
    if energy is None:
        return dims
    return kl.dims_for_energy(eigenvalues, parse_energy(energy))[0] if len(eigenvalues) else 0
