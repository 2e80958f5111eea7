"""The named arrays in a .mat, .npy or .npz file."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenfaces.datasets.limits import MAX_UNPACKED_BYTES, check_limit
from eigenfaces.errors import explaining

Variables = dict[str, NDArray[Any]]


def read_variables(path: Path) -> Variables:
    """Return the arrays by their lower-case names, without axes of length 1."""
    with explaining(lambda error: _explained(error, path)), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        variables = _read_mat(path) if path.suffix.lower() == ".mat" else _read_numpy(path)
        return {key.lower(): np.squeeze(value) for key, value in variables.items()}


def _explained(error: Exception, path: Path) -> str:
    if isinstance(error, NotImplementedError):
        return f"{path} is in MATLAB's 7.3 format. Save it again with -v7."
    return (
        f"{path} is cut off or damaged, or holds pickled objects, which are never opened. "
        "Copy it again, or save it as plain arrays of numbers and text."
    )


def _read_mat(path: Path) -> Variables:
    from scipy.io import loadmat, whosmat

    _check_size(path, sum(8 * math.prod(shape) for _, shape, _ in whosmat(path)))
    variables = loadmat(path, simplify_cells=True)
    return {key: value for key, value in variables.items() if not key.startswith("__")}


def _read_numpy(path: Path) -> Variables:
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {"images": loaded}
    with loaded:
        _check_size(path, sum(member.file_size for member in loaded.zip.infolist()))
        return dict(loaded)


def _check_size(path: Path, n_bytes: int) -> None:
    check_limit(path, n_bytes, MAX_UNPACKED_BYTES, "bytes unpacked", "Save a part of it")
