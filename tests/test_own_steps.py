"""Anyone's steps inside our experiments."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.random_projection import GaussianRandomProjection
from sklearn.svm import SVC

from eigenfaces import (
    KL,
    DataError,
    Recogniser,
    TwoDPCA,
    UsageError,
    analyze,
    compare,
    evaluate,
    load_faces,
    train,
)

TRAINS = np.arange(400) % 10 < 5

MINE = """
import numpy as np

class Halves:
    def fit(self, images, labels): pass
    def transform(self, images): return images[:, ::2]

class First:
    def __init__(self, count=5, power=1): self.count, self.power = count, power
    def fit(self, rows, labels): pass
    def transform(self, rows): return rows[:, : self.count] ** self.power

class Names:
    def __init__(self, power=2): self.power = power
    def fit(self, rows, labels): self.rows, self.labels = rows, labels
    def predict(self, rows):
        return self.labels[(abs(rows[:, None] - self.rows) ** self.power).sum(2).argmin(1)]

class Broken:
    def fit(self, rows, labels): 1 / 0
    def transform(self, rows): pass

class Empty(First):
    def transform(self, rows): return rows * np.nan
"""


@pytest.fixture(autouse=True)
def _mine():
    Path("Mine.py").write_text(MINE)


def test_scikit_learn_s_steps_give_the_reference_counts(orl):
    pca = PCA(40, svd_solver="full")
    assert evaluate(orl, method=pca, classifier=SVC(kernel="linear"), dims=40).best.correct == 179
    theirs, ours = (evaluate(orl, dims="10..40:10", method=each).scores for each in (pca, None))
    assert [s.correct for s in theirs] == [168, 171, 175, 177]
    assert [s.energy for s in theirs] == pytest.approx([s.energy for s in ours])
    swept = evaluate(orl, classifier=KNeighborsClassifier(1), dims="10..40:10").scores
    assert [s.correct for s in swept] == [168, 171, 175, 177]
    assert not hasattr(pca, "components_")


def test_a_method_that_is_not_nested_is_fitted_for_each_size(orl):
    expected = [
        make_pipeline(GaussianRandomProjection(dims, random_state=0), KNeighborsClassifier(1))
        .fit(orl.rows[TRAINS], orl.labels[TRAINS])
        .score(orl.rows[~TRAINS], orl.labels[~TRAINS])
        for dims in (5, 20)
    ]
    scores = evaluate(orl, method=GaussianRandomProjection(random_state=0), dims="5,20").scores
    assert [score.rate for score in scores] == expected


@pytest.mark.parametrize("split", ["first:2", "kfold:3", "loo"])
@pytest.mark.parametrize("role", ["features", "method"])
def test_a_step_is_fitted_to_the_training_images_and_no_others(tiny, role, split):
    seen = []

    class Spy:
        def fit(self, values, labels):
            seen.append(values.reshape(len(values), -1).copy())
            values[:] = 0  # It must be given a copy.

        def transform(self, values):
            return values

    evaluation = evaluate(tiny, split=split, **{role: Spy()})
    for rows, each in zip(seen, evaluation.experiment.splits, strict=True):
        np.testing.assert_array_equal(rows, tiny.rows[each.train])
    assert evaluation.best.rate == 1


def test_a_classifier_s_scores_give_the_curves():
    faces = load_faces(people="first:8", size="12x14")
    analysis = analyze(evaluate(faces, classifier=SVC(), dims=3))
    assert analysis.confusion().trace() == analysis.evaluation.best.correct < 40
    assert analysis.cmc()[-1] == 1
    assert analysis.verification().equal_error_rate < 0.2
    assert analysis.open_set.n_impostors == 40


def test_classes_from_a_file_with_their_parameters(cli, tiny_folder):
    steps = (
        "--features",
        "Mine.py:Halves",
        "--method",
        "Mine.py:First",
        "--classifier",
        "Mine.py:Names",
    )
    command = "evaluate", "--data", tiny_folder, *steps, "--set", "count=30"
    assert "method.power or classifier.power" in cli.refuses(*command, "--set", "power=1", status=2)
    document = cli.json(*command, "--set", "classifier.power=1")
    assert document["results"][0].items() >= {"dims": 30, "correct": 6, "energy": None}.items()
    expected = {"method": "First", "count": 30, "method.power": 1, "classifier.power": 1}
    assert document["settings"].items() >= expected.items()
    assert (
        "First (count=30, power=1) of Halves; Names (power=2)"
        in cli(*command, "--dims", "2..9", "--plot", "p.png").out
    )
    assert "decision_function" in cli.refuses(*command, "--scores", "roc", status=2)
    assert "gives only names" in cli("report", *command[1:]).err


def test_in_a_comparison(cli, tiny, tiny_folder):
    names = "Mine.py:First+count=9", "sklearn.svm:SVC+kernel=linear+5"
    results = cli.json("compare", *names, "--data", tiny_folder)["results"]
    assert [(each["dims"], each["settings"]["classifier"]) for each in results] == [
        (9, "nearest"),
        (5, "SVC"),
    ]
    entries = compare(tiny, ["rlda", Recogniser(method=PCA(3), classifier=SVC()), PCA(2)])
    assert [entry.name for entry in entries] == ["rlda", "PCA+SVC", "PCA"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--method Mine.py:Names", 2, "Names has no method transform()"),
        ("--classifier Mine.py:First", 2, "First has no method predict()"),
        ("--method Mine.py:Second", 2, "no class 'Second'"),
        ("--method lost.py:A", 2, "no file lost.py"),
        ("--method no_such_module:A", 1, "No module named"),
        ("--method Mine.py:Broken", 1, "at line 20 of Mine.py: ZeroDivisionError"),
        ("--method Mine.py:Empty", 1, "finite"),
        ("--method Mine.py:First --dims 6", 1, "First gives 5"),
        ("--method Mine.py:First --energy 0.9", 2, "no eigenvalues"),
        ("--method Mine.py:First --skip 1", 2, "--skip does not go"),
        ("--set pca=4", 2, "no step here has"),
        ("--method rlda --set ridge=much", 2, "ridge must be a number"),
        ("--features lbp --set grid=0", 2, "grid must be a whole number"),
        ("--set ridge", 2, "pca=40"),
    ],
)
def test_a_wrong_step_is_named(cli, tiny_folder, options, status, words):
    message = cli.refuses("evaluate", "--data", tiny_folder, *options.split(), status=status)
    assert words.lower() in message.lower()


def test_a_model_holds_only_our_own_steps(cli, tiny, tiny_folder):
    with pytest.raises(UsageError, match="SVC cannot be stored"):
        train(tiny, classifier=SVC())
    cli("train", "--data", tiny_folder)
    Path("trap.py").write_text("open('imported', 'w')")
    with np.load("model.npz") as file:
        arrays = dict(file)
    np.savez("model.npz", **arrays | {"method": "trap.py:A"})
    assert "damaged" in cli.refuses("evaluate", "--model", "model.npz")


def test_the_cause_of_a_failure_reaches_a_python_caller(tiny):
    with pytest.raises(DataError) as caught:
        evaluate(tiny, method="Mine.py:Broken")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_subclass_of_ours_is_given_the_real_pixels(orl):
    class Top(KL):
        def fit(self, X, y=None):
            return super().fit(X[:, :5000])

        def transform(self, X):
            return super().transform(X[:, :5000])

        def augment(self):
            raise AssertionError("It is a helper of the user's own.")

    plain = Recogniser(method=Top(), dims=40).fit(orl.images[TRAINS], orl.labels[TRAINS])
    rate = plain.score(orl.images[~TRAINS], orl.labels[~TRAINS])
    assert evaluate(orl, method=Top(), dims=40).best.rate == rate


def test_2dpca_knows_the_shape_of_its_images_or_refuses(orl):
    class Same(TwoDPCA):
        pass

    assert evaluate(orl, method=Same(), dims=7).best.correct == 186
    with pytest.raises(UsageError, match="lines of an image"):
        evaluate(orl, features=FunctionTransformer(lambda X: X[:, :, :46]), method="2dpca")


def test_the_parameters_of_scikit_learn_s_steps_are_reached(tiny):
    assert evaluate(tiny, method="sklearn.decomposition:TruncatedSVD", dims=5).best.dims == 5
    result = evaluate(tiny, classifier=make_pipeline(SVC()), set={"svc__C": 10}, dims=3)
    assert result.steps["classifier"].step[0].C == 10


def test_dims_auto_chooses_for_a_method_of_one_s_own(tiny):
    class NoiseLast:
        def fit(self, rows, labels):
            return self

        def transform(self, rows):
            return np.hstack([rows, 1e4 * np.sin(rows)])

    assert evaluate(tiny, method=NoiseLast, dims="auto").best.dims == 80


def test_a_name_may_hold_features_and_a_classifier_of_one_s_own(cli, tiny_folder):
    names = (
        "Mine.py:Halves+rlda+Mine.py:Names",
        "features=Mine.py:Halves+9",
        "Mine.py:Halves+Mine.py:First",
    )
    results = cli.json("compare", *names, "--data", tiny_folder)["results"]
    assert [
        [each["settings"][role] for role in ("features", "method", "classifier")]
        for each in results
    ] == [
        ["Halves", "rlda", "Names"],
        ["Halves", "eigenfaces", "nearest"],
        ["Halves", "First", "nearest"],
    ]
