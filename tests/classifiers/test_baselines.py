"""The published baselines: their known counts, and their mathematics against plain references."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso
from sklearn.svm import SVC

import eigenfaces as ef
from eigenfaces._linalg.lasso import lasso
from eigenfaces.choices import STEPS

CLASSIFIERS = [name for name in STEPS["classifier"] if name != "nearest"]


def blobs(seed, n_features=12):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(range(4), rng.integers(1, 9, 4)))
    means = rng.normal(size=(4, n_features))
    rows = means[labels] + rng.normal(size=(len(labels), n_features))
    return rows, labels, rng.normal(size=(30, n_features))


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("lpp", 176),
        ("lpp+supervised=false+39", 163),
        ("none+centroid", 170),
        ("none+lrc", 174),
        ("none+crc", 171),
        ("none+crc+alpha=0.01", 174),
        ("crc+100", 174),
        ("none+src", 184),
        ("src+100", 185),
        ("none+svm", 176),
        ("svm+40", 179),
        ("gabor+fisherfaces+pca=100+cosine", 197),
        ("kernel-fisher+linear", 163),
        ("kernel+linear+40", 177),
    ],
)
def test_known_counts_on_orl(orl, name, expected):
    assert ef.compare(orl, ["none", name])[1].score.correct == expected


@pytest.mark.parametrize("seed", range(8))
def test_residuals_are_those_of_the_formulas(seed):
    rows, labels, probes = blobs(seed)
    owns = [labels == label for label in range(4)]
    spans = [np.square(probes - probes @ np.linalg.pinv(rows[its]) @ rows[its]) for its in owns]
    assert_allclose(ef.LRC().fit(rows, labels).class_distances(probes), np.sum(spans, axis=2).T)

    atoms, units = unit(rows), unit(probes)
    codes = units @ atoms.T @ np.linalg.inv(atoms @ atoms.T + 0.1 * np.eye(len(rows)))
    norm = np.linalg.norm
    ratios = [
        norm(units - codes[:, c] @ atoms[c], axis=1) / norm(codes[:, c], axis=1) for c in owns
    ]
    assert_allclose(ef.CRC(0.1).fit(rows, labels).class_distances(probes), np.transpose(ratios))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("n_features", [3, 12])
def test_the_lasso_reaches_scikit_learn_s_minimum(seed, n_features):
    rows, _, probes = blobs(seed, n_features)
    atoms, units, alpha = unit(rows), unit(probes), 0.01 * (1 + seed)

    def cost(codes):
        return np.square(units - codes @ atoms).sum(axis=1) / 2 + alpha * np.abs(codes).sum(axis=1)

    peer = Lasso(alpha / n_features, fit_intercept=False, tol=1e-10, max_iter=10**6).fit(
        atoms.T, units.T
    )
    assert_allclose(cost(lasso(atoms, units @ atoms.T, alpha)), cost(peer.coef_), rtol=1e-4)


@pytest.mark.parametrize("cost", [1e-4, 0.01, 0.1, 1, 100])
@pytest.mark.parametrize("seed", range(8))
def test_the_svm_answers_as_libsvm_does(seed, cost):
    rows, labels, probes = blobs(seed, 3 + 5 * seed)
    peer = SVC(C=cost, kernel="linear", tol=1e-8, decision_function_shape="ovo").fit(rows, labels)
    margins, (a, b) = np.zeros((30, 4, 4)), np.triu_indices(4, 1)
    margins[:, a, b], margins[:, b, a] = (
        peer.decision_function(probes),
        -peer.decision_function(probes),
    )
    wins = (margins > 0).sum(axis=2)
    tied = wins == wins.max(axis=1, keepdims=True)
    expected = np.where(tied, (margins * tied[:, None]).sum(axis=2), -np.inf).argmax(axis=1)
    assert_array_equal(ef.SVM(cost).fit(rows, labels).predict(probes), expected)
    order = np.array([2, 0, 3, 1])
    assert_array_equal(
        ef.SVM(cost).fit(rows[::-1], order[labels][::-1]).predict(probes), order[expected]
    )


def test_the_svm_knows_strangers_by_its_margins(orl):
    curve = ef.analyze(ef.evaluate(orl, classifier="svm", dims=40)).open_set
    assert curve.true_rate_at(0.05) > 0.5


@pytest.mark.parametrize("split", ["first:1", "first:5", "kfold:4"])
def test_the_svm_answers_as_libsvm_does_where_every_weight_is_at_its_bound(split):
    faces = ef.load_faces(people="first:12", size="23x28")
    options = {"method": "none", "normalize": True, "split": split}
    ours = ef.evaluate(faces, classifier="svm", **options).best
    assert ours.rates == ef.evaluate(faces, classifier=SVC(kernel="linear"), **options).best.rates


def test_a_model_keeps_lrc_meaningful(orl):
    faces = ef.load_faces(people="first:8")
    model = ef.train(faces, classifier="lrc", dims=8)
    assert [score.dims for score in ef.evaluate_model(model, faces).scores] == [6, 7, 8]
    with pytest.raises(ef.DataError, match="dims=6 or more"):
        ef.evaluate_model(model, faces, dims=3)
    with pytest.raises(ef.DataError, match="dims=11 or more"):
        ef.enroll(model, "Ann", orl.select(slice(90, 100)))


@pytest.mark.parametrize("method", ["none", "eigenfaces"])
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_shared_work_and_a_saved_model_change_no_answer(classifier, method):
    faces = ef.load_faces(people="first:8", size="16x20")
    options = {"classifier": classifier, "method": method, "normalize": classifier == "centroid"}
    evaluation = ef.evaluate(faces, split="random:3", repeats=4, **options)
    for (train, test), right in zip(evaluation.splits, evaluation.scores[-1].right, strict=True):
        plain = ef.Recogniser(**options).fit(faces.images[train], faces.labels[train])
        answers = plain.predict(faces.images[test])
        assert_array_equal(answers == faces.labels[test], right)

    ef.save_model(ef.train(faces, split=train, **options), "model.npz")
    found = ef.identify(ef.load_model("model.npz"), faces.select(test))
    assert [each.nearest for each in found] == answers.tolist()
    assert ef.analyze(evaluation).right.sum() == evaluation.scores[-1].correct


def test_normalize_ignores_brightness(tiny):
    recogniser = ef.Recogniser(normalize=True).fit(tiny.images, tiny.labels)
    assert_allclose(recogniser.project(tiny.images / 3), recogniser.project(tiny.images), atol=1e-6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--classifier lrc --dims 5", "--dims 6 or more"),
        ("--features gabor --method none --metric chi2", "Gabor magnitudes are signed"),
        ("--classifier crc --metric l1", "--metric does not go with --classifier crc"),
        ("--method lpp --split first:1", "supervised=false"),
    ],
)
def test_a_combination_with_no_meaning_is_refused(cli, tiny_folder, options, cause):
    status = 1 if "lrc" in options or "lpp" in options else 2
    assert cause in cli.refuses("evaluate", "--data", tiny_folder, *options.split(), status=status)
