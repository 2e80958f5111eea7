"""The greys as they are."""

from eigenfaces.arrays import Pixels
from eigenfaces.recognition.fitting import Features


def describe(images: Pixels) -> Pixels:
    return images.reshape(len(images), -1)


FEATURES = Features("pixels", describe, are_images=True, is_a_view=True)
