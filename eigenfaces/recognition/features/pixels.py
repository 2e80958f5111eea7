"""The greys as they are."""

from eigenfaces.recognition.fitting import Features

FEATURES = Features("pixels", lambda images: images.reshape(len(images), -1), are_images=True)
