"""Published baselines with scikit-learn and NumPy, on the splits that `eigenfaces` draws.

Usage: sklearn_baselines.py ORL table|src|svm|lrc
"""

import random
import sys

import numpy as np
from PIL import Image

root, job = sys.argv[1:]
names = (f"{root}/s{place // 10 + 1}/{place % 10 + 1}.pgm" for place in range(400))
X = np.array([np.asarray(Image.open(name)).ravel() for name in names], float)
y = np.repeat(np.arange(40), 10)
draw = random.Random(0).random
ranks = [np.reshape([draw() for _ in y], (40, 10)).argsort().argsort().ravel() for _ in range(20)]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def pca(train, test, count):
    from sklearn.decomposition import PCA

    fitted = PCA(min(count, len(train) - 1), svd_solver="full")
    return fitted.fit_transform(train), fitted.transform(test)


def nearest(train, test):
    return (np.square(train).sum(axis=1) - 2 * test @ train.T).argmin(axis=1) // (len(train) // 40)


def fisherfaces(train, test):
    from scipy.linalg import eigh

    by_person = train.reshape(40, -1, train.shape[1])
    means = by_person.mean(axis=1)
    within = (by_person - means[:, None]).reshape(train.shape)
    axes = unit(eigh(means.T @ means, within.T @ within)[1].T[-39:])
    return nearest(train @ axes.T, test @ axes.T)


def residuals(gram, products, codes):
    """Return each person's squared residual and squared coefficients, from inner products."""
    size = len(gram) // 40
    blocks = gram.reshape(40, size, 40, size)[range(40), :, range(40)]
    codes, products = (each.reshape(-1, 40, size).swapaxes(0, 1) for each in (codes, products))
    return 1 + ((codes @ blocks - 2 * products) * codes).sum(axis=2), np.square(codes).sum(axis=2)


def crc(train, test):
    gram, products = train @ train.T, test @ train.T
    codes = np.linalg.solve(gram + 0.001 * np.eye(len(gram)), products.T).T
    return np.divide(*residuals(gram, products, codes)).argmin(axis=0)


def table():
    units, counts = unit(X), np.zeros((3, 4), int)
    for column, size in enumerate(range(2, 6)):
        for trains in (each < size for each in ranks):
            # One PCA serves both eigenfaces and Fisherfaces.
            train, test = pca(X[trains], X[~trains], 40 * size)
            answers = [
                nearest(train[:, :100], test[:, :100]),
                fisherfaces(train[:, : 40 * size - 40], test[:, : 40 * size - 40]),
                crc(units[trains], units[~trains]),
            ]
            counts[:, column] += (answers == y[~trains]).sum(axis=1)
    return counts.ravel()


def src():
    from sklearn.linear_model import Lasso

    trains = np.arange(400) % 10 < 5
    train, test = map(unit, pca(X[trains], X[~trains], 100))
    gram = train @ train.T
    lasso = Lasso(0.01 / 100, fit_intercept=False, precompute=gram, max_iter=10_000)
    codes = np.array([lasso.fit(train.T, probe).coef_.copy() for probe in test])
    return [(residuals(gram, test @ train.T, codes)[0].argmin(axis=0) == y[~trains]).sum()]


def svm():
    from sklearn.svm import SVC

    kernel, count = X @ X.T / 255**2, 0
    for trains in (each < 5 for each in ranks):
        machine = SVC(kernel="precomputed", decision_function_shape="ovo")
        machine.fit(kernel[trains][:, trains], y[trains])
        margins, (a, b) = np.zeros((200, 40, 40)), np.triu_indices(40, 1)
        margins[:, a, b] = machine.decision_function(kernel[~trains][:, trains])
        margins[:, b, a] = -margins[:, a, b]
        wins = (margins > 0).sum(axis=2)
        tied = wins == wins.max(axis=1, keepdims=True)  # They play one another, by their margins.
        leads = np.where(tied, (margins * tied[:, None]).sum(axis=2), -np.inf)
        count += (leads.argmax(axis=1) == y[~trains]).sum()
    return [count]


def lrc():
    count = 0
    for trains in (each < 5 for each in ranks):
        bases = np.linalg.qr(X[trains].reshape(40, 5, -1).swapaxes(1, 2))[0]
        parts = X[~trains] @ bases.swapaxes(1, 2).reshape(200, -1).T
        count += (
            np.square(parts).reshape(-1, 40, 5).sum(axis=2).argmax(axis=1) == y[~trains]
        ).sum()
    return [count]


print(*{"table": table, "src": src, "svm": svm, "lrc": lrc}[job]())
