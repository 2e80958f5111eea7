"""Names for the kinds of array that modules pass to one another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Strings = NDArray[np.str_]
Mask = NDArray[np.bool_]
Samples = Pixels | Floats
