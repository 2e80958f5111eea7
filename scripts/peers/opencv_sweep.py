"""A sweep with OpenCV: trained once for each split, its projections reused for every dims.

Usage: opencv_sweep.py ORL first|random|loo N_SPLITS STRIDE
"""

import random
import sys

import cv2
import numpy as np
import orl

root, protocol, n_splits, stride = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
images = orl.read(root)
draw = random.Random(0).random  # The splits of `eigenfaces --split random:5 --seed 0`.
counts = dict.fromkeys(range(10, 101, stride), 0)

for split in range(n_splits):
    trains = orl.FIRST_FIVE if protocol == "first" else np.arange(400) != split
    if protocol == "random":
        keys = np.reshape([draw() for _ in range(400)], (40, 10))
        trains = (keys.argsort().argsort() < 5).ravel()

    recognizer = cv2.face.EigenFaceRecognizer_create(100)
    recognizer.train(list(images[trains]), orl.LABELS[trains])
    gallery = np.vstack(recognizer.getProjections())
    rows = images[~trains].reshape(-1, images[0].size)
    probes = (rows - recognizer.getMean()) @ recognizer.getEigenVectors()

    distances = np.zeros((len(probes), len(gallery)))
    for dims in range(1, 101):
        distances += np.square(probes[:, dims - 1, None] - gallery[:, dims - 1])
        if dims in counts:
            named = orl.LABELS[trains][distances.argmin(axis=1)]
            counts[dims] += np.count_nonzero(named == orl.LABELS[~trains])
print(*counts.values())
