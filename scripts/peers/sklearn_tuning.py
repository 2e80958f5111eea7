"""Nested cross-validation of PCA's size and the metric, on the splits that eigenfaces draws."""

import sys

import numpy as np
import orl
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

rows = orl.read(sys.argv[1]).reshape(400, -1).astype(float)
grid = {
    "pca__n_components": [10, 20, 40],
    "kneighborsclassifier__metric": ["sqeuclidean", "cosine"],
}
correct = 0
for trains in np.load(sys.argv[2]):
    # Both cores work on the folds, and an exact PCA is needed for the same answers.
    steps = make_pipeline(PCA(svd_solver="full"), KNeighborsClassifier(1, algorithm="brute"))
    search = GridSearchCV(steps, grid, cv=PredefinedSplit(np.arange(200) % 5), n_jobs=-1)
    # Counts, unlike rates, tie exactly.
    search.scoring = lambda fitted, X, y: (fitted.predict(X) == y).sum()
    search.fit(rows[trains], orl.LABELS[trains])
    correct += (search.predict(rows[~trains]) == orl.LABELS[~trains]).sum()
print(correct)
