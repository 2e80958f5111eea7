"""The greys, spread so that each level is about equally common."""

import numpy as np

from eigenfaces.arrays import Pixels
from eigenfaces.recognition.fitting import Features


def describe(images: Pixels) -> Pixels:
    rows = images.reshape(len(images), -1).copy()
    for row in rows:
        darker = np.cumsum(np.bincount(row, minlength=256))
        darker -= darker[row.min()]
        if darker[-1]:
            row[:] = np.rint(darker * (255 / darker[-1]))[row]
    return rows


FEATURES = Features("equalised pixels", describe, are_images=True)
