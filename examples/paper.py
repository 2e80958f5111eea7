"""A paper's experimental section for a method of your own: tuning, the table, curves and times.

It writes table.tex and curves.pdf in the working folder.
"""

from pathlib import Path

import matplotlib.figure
import numpy as np

import eigenfaces as ef


class ReweightedKL:
    """KL axes that trust an image less, the worse it is rebuilt from them."""

    def __init__(self, n_components=20, power=0.5, n_rounds=4):
        self.n_components, self.power, self.n_rounds = n_components, power, n_rounds

    def fit(self, rows, labels):
        weights, self.losses_ = np.ones(len(rows)), []
        for _ in range(self.n_rounds):
            self.mean_ = np.average(rows, axis=0, weights=weights)
            weighted = (rows - self.mean_) * np.sqrt(weights)[:, None]
            self.components_ = ef.KL(self.n_components, center=False).fit(weighted).components_
            errors = np.linalg.norm(rows - self.inverse_transform(self.transform(rows)), axis=1)
            weights = (errors + 1e-9) ** -self.power
            self.losses_.append(errors.mean())
        return self

    def transform(self, rows):
        return (rows - self.mean_) @ self.components_.T

    def inverse_transform(self, points):
        return self.mean_ + points @ self.components_


if __name__ == "__main__":
    faces = ef.load_faces(people="first:20", size="23x28")
    recognisers = {
        "PCA": "eigenfaces+20",
        "LDA": "fisherfaces",
        "Ours": ef.Recogniser(method=ReweightedKL, tune={"power": [0.5, 1]}),
    }
    protocol = {"repeats": 3, "corrupt_train": "block:0.25:20%"}

    by_size = ef.compare(faces, recognisers, split="random:3,5", **protocol)
    Path("table.tex").write_text(by_size.table("latex"), "utf-8")
    timed = ef.compare(faces, recognisers, split="random:5", time=True, **protocol)
    print(timed.table())

    figure = matplotlib.figure.Figure(figsize=(13, 4), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    by_size.plot(ax=left)
    timed.plot("cmc", ax=middle)
    for steps in timed[-1].curve().fitted_steps():
        right.plot(range(1, 5), steps["method"].losses_, "o-")
    right.set(
        title="Convergence in each split", xlabel="Round", ylabel="Mean error", xticks=[1, 2, 3, 4]
    )
    figure.savefig("curves.pdf")
