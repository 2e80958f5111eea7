"""OpenCV's documented route on whole photos: the default cascade, the largest face, and LBPH.

Usage: opencv_photos.py FOLDER WIDTH
It trains on each person's first three, and counts how many of all the photos it names. With a
WIDTH above 0, it first shrinks the photos to that, and works on all cores, as a tuned script would.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import get_ident

import cv2
import numpy as np

folders, width = sorted(Path(sys.argv[1]).iterdir()), int(sys.argv[2])


@cache
def cascade(thread):
    return cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")


def face_in(path):
    photo = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    scale = width / photo.shape[1] or 1
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    boxes = cascade(get_ident()).detectMultiScale(small, 1.1, 5, minSize=(30, 30))
    if len(boxes):
        x, y, w, h = (max(boxes, key=lambda box: box[2]) / scale).astype(int)
        photo = photo[y : y + h, x : x + w]
    return cv2.resize(photo, (100, 100), interpolation=cv2.INTER_AREA)


def read(most):
    found = [(n, p) for n, folder in enumerate(folders) for p in sorted(folder.iterdir())[:most]]
    labels, paths = zip(*found, strict=True)
    with ThreadPoolExecutor(cv2.getNumberOfCPUs() if width else 1) as workers:
        return list(workers.map(face_in, paths)), np.array(labels)


recognizer = cv2.face.LBPHFaceRecognizer_create()
recognizer.train(*read(3))
faces, labels = read(None)
print(([recognizer.predict(face)[0] for face in faces] == labels).sum())
