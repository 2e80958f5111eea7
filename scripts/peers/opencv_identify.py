"""Loads OpenCV's model and names each photo."""

import sys

import cv2

model_path, *photos = sys.argv[1:]
recognizer = cv2.face.EigenFaceRecognizer_create()
recognizer.read(model_path)
for photo in photos:
    person, _ = recognizer.predict(cv2.imread(photo, cv2.IMREAD_GRAYSCALE))
    print(f"s{person}")
