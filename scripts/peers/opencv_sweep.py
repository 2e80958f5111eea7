"""The ORL sweep with OpenCV: trained once, its projections reused for every number of dims."""

import sys

import cv2
import numpy as np

root = sys.argv[1]
images = np.array(
    [
        [cv2.imread(f"{root}/s{person}/{n}.pgm", cv2.IMREAD_GRAYSCALE) for n in range(1, 11)]
        for person in range(1, 41)
    ]
)
labels = np.repeat(np.arange(40), 5)

recognizer = cv2.face.EigenFaceRecognizer_create(100)
recognizer.train(list(images[:, :5].reshape(200, *images.shape[2:])), labels)
gallery = np.vstack(recognizer.getProjections())
probes = (images[:, 5:].reshape(200, -1) - recognizer.getMean()) @ recognizer.getEigenVectors()

distances = np.zeros((200, 200))
for dims in range(1, 101):
    distances += np.square(probes[:, dims - 1, None] - gallery[:, dims - 1])
    if dims >= 10:
        print(np.count_nonzero(labels[distances.argmin(axis=1)] == labels))
