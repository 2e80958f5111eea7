"""Every step is treated alike, and every way to a recogniser gives the same one."""

import random
from contextlib import suppress

import numpy as np
import pytest
from sklearn.random_projection import GaussianRandomProjection

import eigenfaces as ef
from eigenfaces.choices import STEPS
from eigenfaces.recipe import find_step

TRAINS = np.arange(80) % 10 < 5


@pytest.fixture(scope="module")
def faces():
    return ef.load_faces(people="first:8", size="16x20")


def outcome(function):
    with suppress(ef.EigenfacesError):
        return function()
    return "refused"


CHAINS = [
    *({role: name} for role, names in STEPS.items() for name in names),
    {"method": "2dpca", "dims": 5, "features": "equalized"},
    {"method": "2dpca", "classifier": "lrc", "dims": 1},
    {"features": "pooled-gabor", "method": "local", "metric": "cosine"},
    {"features": "pooled-gabor", "method": "local", "preset": "accurate", "dims": 99},
    {"features": "gradients", "method": "robust"},
    {"method": "none", "classifier": "svm"},
    {"method": "none", "dims": 3},
    {"classifier": "lrc", "dims": 3},
    {"classifier": "lrc", "dims": "3..9"},
    {"metric": "chi2"},
    {"method": "none", "metric": "mahalanobis"},
    {"method": "fisherfaces", "energy": 0.9},
    {"method": "fisherfaces", "dims": 8},
    {"method": "kernel", "energy": 0.9, "skip": 1},
    {"method": "rlda", "dims": "auto"},
    {"dims": 40},
]


@pytest.mark.parametrize("keywords", CHAINS, ids=str)
@pytest.mark.parametrize("has_code", [False, True], ids=["empty", "with code"])
def test_a_subclass_gives_its_parent_s_scores_or_its_refusal(faces, keywords, has_code):
    def last(**changes):
        scores = ef.evaluate(faces, split="first:5", **keywords | changes).scores
        return [(s.dims, s.correct, s.energy) for s in scores[-1 if has_code else 0 :]]

    expected = outcome(last)
    for role, names in STEPS.items():
        parent = find_step(role, keywords.get(role, next(iter(names))))
        code = {"fit": lambda self, *more, base=parent, **keys: base.fit(self, *more, **keys)}
        child = type("Child", (parent,), code if has_code else {})
        if not (has_code and role == "features" and keywords.get("method") == "2dpca"):
            assert outcome(lambda role=role, child=child: last(**{role: child})) == expected, role


@pytest.mark.parametrize("keywords", CHAINS, ids=str)
def test_evaluate_a_recogniser_and_a_saved_model_agree(faces, keywords):
    def by_recogniser():
        recogniser = ef.Recogniser(**keywords).fit(faces.images[TRAINS], faces.labels[TRAINS])
        return recogniser.dims_, recogniser.score(faces.images[~TRAINS], faces.labels[~TRAINS])

    def by_model(**training):
        ef.save_model(ef.train(faces, **keywords | training), "model.npz")
        dims = {key: keywords.get(key) for key in ("dims", "energy")}
        return last(ef.evaluate_model(ef.load_model("model.npz"), faces, **dims))

    def last(evaluation):
        return evaluation.scores[-1].dims, evaluation.scores[-1].rate

    expected = outcome(lambda: last(ef.evaluate(faces, **keywords)))
    assert outcome(by_recogniser) == outcome(by_model) == expected
    if keywords.get("dims") != "auto":
        assert outcome(lambda: by_model(dims=None, energy=None)) == expected


def test_a_subclass_s_own_code_is_run(faces):
    class Stubborn(ef.NearestNeighbour):
        def predict(self, X):
            return np.zeros(len(X), int)

    class Learning(ef.Pixels):
        def fit(self, X, y=None):
            assert len(X) == 40
            return super().fit(X)

    assert {
        s.correct for s in ef.evaluate(faces, features=Learning, classifier=Stubborn).scores
    } == {5}


class Lines:
    """Like 2DPCA, it has a column for each line of each component."""

    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, rows, labels):
        self.inner_ = ef.TwoDPCA(self.n_components, width=16).fit(rows)

    def transform(self, rows):
        return self.inner_.transform(rows)


class NestedLines(Lines):
    nested = True


@pytest.mark.parametrize("kind", [Lines, NestedLines])
def test_a_component_of_several_columns_is_kept_whole(faces, kind):
    alone = [ef.evaluate(faces, method=kind(size)).scores for size in (1, 5)]
    assert [(score.dims, score.correct) for (score,) in alone] == [
        (score.dims, score.correct) for score in ef.evaluate(faces, method=kind, dims="1,5").scores
    ]
    assert alone[1] == ef.evaluate(faces, method=kind, set={"n_components": 5}).scores
    with pytest.raises(ef.UsageError, match="n_components is set"):
        ef.evaluate(faces, method=kind, set={"n_components": 5}, dims=3)


class Lottery:
    def fit(self, rows, labels):
        self.chosen_ = [random.randrange(320), *np.random.randint(320, size=3)]

    def transform(self, rows):
        return rows[:, self.chosen_]


@pytest.mark.parametrize("method", [GaussianRandomProjection(3), Lottery])
def test_the_seed_reaches_anyone_s_step(faces, method):
    before = random.getstate()
    one, again, other = (
        ef.evaluate(faces, method=method, seed=s).best.right[0].tolist() for s in (1, 1, 2)
    )
    assert one == again != other
    assert random.getstate() == before


@pytest.mark.parametrize("method", ["fisherfaces", "rlda", "lpp", "kernel-fisher"])
def test_discriminants_keep_one_less_than_the_people(method):
    images = np.random.default_rng(0).integers(0, 256, (390, 12, 12), np.uint8)
    labels = np.arange(390).astype(int) // 3
    faces = ef.FaceSet(images, labels.astype(str), labels.astype(str))
    assert ef.evaluate(faces, method=method, split="first:2").scores[-1].dims == 129


def test_a_subclass_that_hands_its_keywords_on_is_its_parent(faces):
    class Mine(ef.TwoDPCA):
        def __init__(self, extra=1, **keywords):
            super().__init__(**keywords)
            self.extra = extra

    rates = [ef.evaluate(faces, method=each, dims=2).best.rate for each in (Mine, ef.TwoDPCA)]
    assert rates[0] == rates[1]


def test_own_pixels_suit_2dpca_unless_they_change_the_size(faces):
    class Lines(ef.Pixels):
        def __init__(self, n_lines=20):
            super().__init__()
            self.n_lines, self.normalize = n_lines, False

        def transform(self, X):
            return super().transform(X[:, : self.n_lines])

    rates = [ef.evaluate(faces, features=f, method="2dpca").best.rate for f in (Lines, ef.Pixels)]
    assert rates[0] == rates[1]
    with pytest.raises(ef.UsageError, match="changed its size"):
        ef.evaluate(faces, features=Lines(10), method="2dpca")


def test_an_object_that_hides_its_size_is_cut_to_the_dims(faces):
    class Hidden:
        def __init__(self, n_components=10):
            self.kl = ef.KL(n_components)

        def fit(self, X, y):
            self.kl.fit(X)

        def transform(self, X):
            return self.kl.transform(X)

    assert ef.evaluate(faces, method=Hidden(20)).best.dims == 20
    rates = [ef.evaluate(faces, method=each, dims=2).best.rate for each in (Hidden(20), None)]
    assert rates[0] == rates[1]


def test_fit_transform_runs_a_subclass_s_own_transform(faces):
    class Halved(ef.KL):
        def transform(self, X):
            return super().transform(X) / 2

    assert np.allclose(2 * Halved(3).fit_transform(faces.rows), ef.KL(3).fit_transform(faces.rows))
