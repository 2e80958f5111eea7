"""The ORL sweep with scikit-learn: one exact PCA, then 1-NN for every number of dims."""

import sys

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin

root = sys.argv[1]
images = np.array(
    [[Image.open(f"{root}/s{person}/{n}.pgm") for n in range(1, 11)] for person in range(1, 41)]
)
labels = np.repeat(np.arange(40), 5)

# The default solver is randomised. Of the exact ones, "full" is the fastest at this shape.
pca = PCA(100, svd_solver="full")
gallery = pca.fit_transform(images[:, :5].reshape(200, -1))
probes = pca.transform(images[:, 5:].reshape(200, -1))

for dims in range(10, 101):
    nearest = pairwise_distances_argmin(probes[:, :dims], gallery[:, :dims])
    print(np.count_nonzero(labels[nearest] == labels))
