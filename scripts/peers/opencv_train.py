"""Saves OpenCV's model of ORL's first five images. Not timed."""

import sys

import cv2
import numpy as np

root, plain_model, base64_model = sys.argv[1:]
people = np.repeat(np.arange(1, 41), 5)
images = [
    cv2.imread(f"{root}/s{person}/{place % 5 + 1}.pgm", cv2.IMREAD_GRAYSCALE)
    for place, person in enumerate(people)
]
recognizer = cv2.face.EigenFaceRecognizer_create(100)
recognizer.train(images, people)
recognizer.write(plain_model)
recognizer.write(f"{base64_model}?base64")  # Half the size of the default, and faster to load.
