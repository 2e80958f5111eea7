"""A method of your own needs only `fit` and `transform`.

Run this file, or name the class on the command line:

    eigenfaces evaluate --method examples/own_method.py:ClassMeanKL --dims 10..39
"""

import numpy as np

import eigenfaces


class ClassMeanKL:
    """The KL axes of the people's mean faces, which ignore how each person's images vary."""

    def __init__(self, whitening=0.0):
        self.whitening = whitening  # `--set whitening=0.5` reaches it.

    def fit(self, rows, labels):
        """`rows` are the training images only, and `labels` number their people from 0."""
        means = np.array([rows[labels == person].mean(axis=0) for person in np.unique(labels)])
        self.mean_ = means.mean(axis=0)
        _, lengths, axes = np.linalg.svd(means - self.mean_, full_matrices=False)
        self.components_ = axes[:-1] / lengths[:-1, None] ** self.whitening
        return self

    def transform(self, rows):
        """The best columns come first, so a sweep of dims can keep the first few."""
        return (rows - self.mean_) @ self.components_.T


if __name__ == "__main__":
    recognisers = {
        "eigenfaces": "eigenfaces",
        "class means": eigenfaces.Recogniser(method=ClassMeanKL()),
    }
    for entry in eigenfaces.compare(eigenfaces.load_faces(), recognisers, dims=39):
        print(f"{entry.name}: {entry.score.correct} of {entry.score.total} right")
