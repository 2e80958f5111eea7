"""How many of ORL's last five images one of OpenCV's recognisers names, with its defaults.

Usage: opencv_recognise.py ORL Fisher|LBPH
"""

import sys

import cv2
import orl

images, trains = orl.read(sys.argv[1]), orl.FIRST_FIVE
recognizer = getattr(cv2.face, f"{sys.argv[2]}FaceRecognizer_create")()
recognizer.train(list(images[trains]), orl.LABELS[trains])
named = [recognizer.predict(image)[0] for image in images[~trains]]
print((named == orl.LABELS[~trains]).sum())
