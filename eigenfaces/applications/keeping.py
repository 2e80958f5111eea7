"""How many components to keep."""

from eigenfaces.choices import check_one_of, parse_energy
from eigenfaces.errors import DataError
from eigenfaces.spectrum import Need, Spectrum


def need_of(dims: int | None, energy: float | None) -> Need:
    return Need(dims or 0, 0 if energy is None else parse_energy(energy)[0])


def choose_dims(
    spectrum: Spectrum, most: int, dims: int | None, energy: float | None
) -> int | None:
    """Return the one number of axes that `dims` or `energy` asks for, if either does."""
    check_one_of(dims, energy)
    if dims is not None and not 1 <= dims <= most:
        raise DataError(f"Cannot keep {dims} dimensions: there are {most}. Ask for 1 to {most}.")
    if energy is None:
        return dims
    return spectrum.dims_for_energy(parse_energy(energy))[0] if len(spectrum.eigenvalues) else 0
