"""The job of `train --split all` with scikit-learn: a 100-dim basis and the gallery, saved.

Usage: sklearn_train.py FOLDER MODEL float64|float32 arpack|auto
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA

files = sorted(Path(sys.argv[1]).glob("*/*.pgm"))
rows = np.empty((len(files), 92 * 112), sys.argv[3])
for row, file in zip(rows, files, strict=True):
    row[:] = np.ravel(Image.open(file))

# Of the exact solvers, ARPACK is the fastest at these shapes. "auto" is randomised.
pca = PCA(100, svd_solver=sys.argv[4], copy=False, random_state=0)
gallery = pca.fit_transform(rows)
labels = [file.parent.name for file in files]
np.savez(sys.argv[2], mean=pca.mean_, basis=pca.components_, gallery=gallery, labels=labels)
print(*pca.explained_variance_.astype(float) * (len(rows) - 1) / len(rows))
