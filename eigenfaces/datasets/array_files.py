"""The named arrays in a .mat, .npy or .npz file."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from eigenfaces.datasets.limits import MAX_UNPACKED_BYTES, check_limit, check_set_size
from eigenfaces.errors import DataError, explaining, stand_in
from eigenfaces.process import no_warnings

Variables = dict[str, NDArray[Any]]

LABEL_KEYS = ("labels", "gnd", "label", "y", "target")
_HDF5 = b"\x89HDF\r\n\x1a\n"


def read_variables(path: Path) -> Variables:
    """Return the arrays by their names, without axes of length 1."""
    with explaining(lambda _: stand_in(path) or _damaged(path)), no_warnings:
        variables = _read_mat(path) if path.suffix.lower() == ".mat" else _read_numpy(path)
        return {key: np.squeeze(_as_array(value)) for key, value in variables.items()}


def find_variable(variables: Variables, names: Iterable[str], path: Path) -> str | None:
    """Return the key of the first of the names that is there, in any letter case."""
    for name in names:
        keys = [key for key in variables if key.lower() == name]
        if len(keys) > 1:
            raise DataError(
                f"{path} has both {' and '.join(keys)}, and either may be meant. "
                "Save it with only one of them."
            )
        if keys:
            return keys[0]
    return None


def _as_array(value: Any) -> Any:
    """A cell array's items need not be of one shape."""
    value = value.toarray() if hasattr(value, "toarray") else value  # a sparse matrix
    return np.fromiter(value, object) if isinstance(value, list) else value


def _damaged(path: Path) -> str:
    return (
        f"{path} is cut off or damaged, or holds pickled objects, which are never opened. "
        "Copy it again, or save it as plain arrays of numbers and text."
    )


def _read_mat(path: Path) -> Variables:
    with path.open("rb") as file:
        start = file.read(520)
    if re.match(rb"[#%] (Created by Octave|name:)|Octave-1-|\x1f\x8b", start):
        raise DataError(f"{path} is in Octave's own format. Save it again with `save -v7`.")
    if _HDF5 in (start[:8], start[512:]):
        return _read_hdf5(path)

    from scipy.io import loadmat, whosmat

    shapes = {key: shape for key, shape, _ in whosmat(path)}
    _check_size(path, 8 * sum(map(math.prod, shapes.values())), shapes)
    variables = loadmat(path, simplify_cells=True)
    return {key: value for key, value in variables.items() if not key.startswith("__")}


def _read_hdf5(path: Path) -> Variables:
    """Read MATLAB's -v7.3, which stores every array with its axes in reverse order."""
    try:
        import h5py
    except ModuleNotFoundError as error:
        raise DataError(
            f"{path} is in MATLAB's -v7.3 format, which needs the package h5py. "
            "Save it again with `save -v7`, or run: python -m pip install h5py"
        ) from error

    n_bytes = 0

    def read(item: Any, in_a_cell: bool = False) -> Any:
        nonlocal n_bytes
        # HDF5 lets a file take its values from any other file on the computer.
        if not isinstance(item, h5py.Dataset) or item.external or item.is_virtual:
            return None
        n_bytes += item.nbytes
        _check_size(path, n_bytes, {item.name.lstrip("/"): item.shape})
        values = item[()].T
        if h5py.check_ref_dtype(item.dtype):
            return None if in_a_cell else [str(read(file[each], True)) for each in values.ravel()]
        if item.attrs.get("MATLAB_class") == b"char":
            values = np.array([line.astype("<u2").tobytes().decode("utf-16-le") for line in values])
        return values.ravel()[0] if in_a_cell and values.size == 1 else values

    with h5py.File(path) as file:
        links = {key: file.get(key, getlink=True) for key in file if not key.startswith("#")}
        return {key: read(file[key]) for key in links if isinstance(links[key], h5py.HardLink)}


def _read_numpy(path: Path) -> Variables:
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        _check_size(path, loaded.nbytes, {"images": loaded.shape})
        return {"images": np.load(path, allow_pickle=False)}
    with loaded:
        names = [name for name in loaded.zip.namelist() if name.endswith(".npy")]
        shapes = {name[:-4]: _shape_of(loaded.zip, name) for name in names}
        _check_size(path, sum(member.file_size for member in loaded.zip.infolist()), shapes)
        return dict(loaded)


def _shape_of(archive: ZipFile, name: str) -> tuple[int, ...]:
    npy = np.lib.format
    with archive.open(name) as member:
        is_first = npy.read_magic(member) == (1, 0)
        return (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(member)[0]


def _check_size(path: Path, n_bytes: int, shapes: dict[str, tuple[int, ...]]) -> None:
    """Refuse a set that is too large by what the arrays' headers say, before any is unpacked."""
    check_limit(path, n_bytes, MAX_UNPACKED_BYTES, "bytes unpacked", "Save a part of it")
    sides = {key: [side for side in shape if side > 1] for key, shape in shapes.items()}
    n_labels = {max(sides[key], default=1) for key in sides if key.lower() in LABEL_KEYS}
    for its in (its for its in sides.values() if len(its) > 1):
        counts = its if len(its) > 2 else n_labels.intersection(its)
        check_set_size(path, max(counts, default=1))
        check_set_size(path, 1, math.prod(its) // (3 if len(its) == 4 else 1))
