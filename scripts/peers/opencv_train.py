"""Saves OpenCV's model of ORL's first five images. Not timed."""

import sys

import cv2
import orl

root, plain_model, base64_model = sys.argv[1:]
recognizer = cv2.face.EigenFaceRecognizer_create(100)
recognizer.train(list(orl.read(root)[orl.FIRST_FIVE]), orl.LABELS[orl.FIRST_FIVE])
recognizer.write(plain_model)
recognizer.write(f"{base64_model}?base64")  # Half the size of the default, and faster to load.
