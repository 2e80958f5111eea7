"""What the OpenCV programs share: reading ORL."""

import cv2
import numpy as np

LABELS = np.repeat(np.arange(1, 41), 10)
FIRST_FIVE = np.arange(400) % 10 < 5


def read(root):
    names = (f"{root}/s{place // 10 + 1}/{place % 10 + 1}.pgm" for place in range(400))
    return np.array([cv2.imread(name, cv2.IMREAD_GRAYSCALE) for name in names])
