"""Our steps inside scikit-learn, and the examples."""

import copy
import doctest
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import (
    check_estimator,
    check_set_output_transform_pandas,
    check_transformer_get_feature_names_out,
)

import eigenfaces as ef
from eigenfaces import kl, recogniser
from eigenfaces.choices import STEPS
from eigenfaces.recipe import resolve

TRAINS = np.arange(400) % 10 < 5
FIRST_FIVE = PredefinedSplit(np.where(TRAINS, -1, 0))
EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        *(ef.KL(), ef.KL(2, skip=1), ef.Fisherfaces(), ef.RLDA(), ef.TwoDPCA(), ef.KernelKL()),
        *(ef.RobustWhitening(), ef.LocalKL(), ef.NoReduction(), ef.NearestNeighbour()),
        *(ef.LPP(), ef.LPP(supervised=False), ef.KernelFisher(), ef.NearestCentroid()),
        *(ef.LRC(), ef.CRC(), ef.SRC(), ef.SVM()),
        ef.NearestNeighbour(3, metric="mahalanobis"),
    ],
    ids=repr,
)
def test_scikit_learn_s_contract(estimator):
    results = check_estimator(estimator)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize(
    ("steps", "right"),
    [
        ([ef.Pixels(), ef.KL(40), KNeighborsClassifier(1)], 177),
        ([ef.Pixels(), ef.Fisherfaces(), ef.NearestNeighbour()], 163),
        ([ef.TwoDPCA(7), ef.NearestNeighbour(block=112)], 186),
        ([ef.LBP(), ef.NearestNeighbour(metric="chi2")], 195),
        ([FunctionTransformer(lambda images: images / 255), ef.Recogniser(dims=40)], 177),
        ([ef.Recogniser(method=ef.KL(78))], 181),
    ],
)
def test_in_a_pipeline(orl, steps, right):
    [rate] = cross_val_score(make_pipeline(*steps), orl.images, orl.labels, cv=FIRST_FIVE)
    assert rate == right / 200


@pytest.mark.parametrize(
    ("given", "grid"),
    [({}, {"dims": [10, 40, 78]}), ({"method": ef.KL()}, {"method__n_components": [10, 40, 78]})],
)
def test_in_a_grid_search(orl, given, grid):
    search = GridSearchCV(ef.Recogniser(**given), grid, cv=FIRST_FIVE).fit(orl.images, orl.labels)
    assert_allclose(search.cv_results_["mean_test_score"] * 200, [168, 177, 181])
    assert search.predict(orl.images[-1:]).tolist() == ["s40"]


def test_a_recogniser_refuses_what_it_cannot_do(tiny):
    with pytest.raises(NotFittedError):
        clone(ef.Recogniser(dims=2).fit(tiny.images, tiny.labels)).predict(tiny.images)
    with pytest.raises(ef.UsageError, match="no images"):
        ef.Recogniser(features="lbp").fit(tiny.rows, tiny.labels)
    with pytest.raises(ef.DataError, match="rank 20"):
        ef.Recogniser(dims=21).fit(tiny.images, tiny.labels)
    with pytest.raises(ef.DataError, match="8x10"):
        ef.Recogniser().fit(tiny.images, tiny.labels).predict(tiny.images.transpose(0, 2, 1))


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_faces_models_and_results_can_be_copied(tiny, tiny_folder, duplicate):
    faces = ef.load_faces(tiny_folder)
    model, evaluation = (
        ef.train(faces, method="kernel"),
        ef.evaluate(faces, split="loo", method="none"),
    )
    analysis, entries = ef.analyze(evaluation), ef.compare(faces, ["eigenfaces", "rlda"])
    assert_array_equal(duplicate(tiny).images, duplicate(faces).images)
    assert ef.identify(duplicate(model), faces) == duplicate(ef.identify(model, faces))
    assert duplicate(evaluation).scores == evaluation.scores
    assert_array_equal(duplicate(analysis).open_set.true_rates, analysis.open_set.true_rates)
    assert duplicate(entries)[1].curve().scores == entries[1].curve().scores


def test_reading_a_result_fits_nothing(tiny, monkeypatch):
    model, analysis = ef.train(tiny), ef.analyze(ef.evaluate(tiny))
    monkeypatch.setattr(ef.KL, "_fit", None)
    assert model.thresholds.stranger_people == 3
    assert analysis.open_set.n_impostors == 6


@pytest.mark.parametrize("module", [kl, recogniser])
def test_the_docstrings_examples(module):
    n_failed, n_tried = doctest.testmod(module)
    assert n_tried > n_failed == 0


def test_the_textbook_example(capsys):
    runpy.run_path(str(EXAMPLES / "textbook.py"))
    counts = [int(line.split()[2]) for line in capsys.readouterr().out.splitlines()]
    assert counts == [168, 171, 175, 177, 177, 178, 177, 179, 176, 175]


def test_the_example_of_one_s_own_method(cli, capsys):
    runpy.run_path(str(EXAMPLES / "own_method.py"), run_name="__main__")
    printed = capsys.readouterr().out
    name = f"{EXAMPLES / 'own_method.py'}:ClassMeanKL"
    [*_, last] = cli.json("evaluate", "--method", name, "--dims", "10..39")["results"]
    assert f"class means: {last['correct']} of 200" in printed
    assert last["correct"] > 170


def test_a_step_keeps_the_parameters_that_it_was_given():
    assert resolve({"method": "none", "classifier": ef.SVM(scale=7)}).classifier.scale == 7
    assert resolve({"method": "none", "classifier": ef.SVM()}).classifier.scale == 255


@pytest.mark.parametrize("method", ["LOCAL", ef.LocalKL, ef.LocalKL(pca=12)])
def test_the_preset_knows_its_own_method_in_any_form(method):
    assert resolve({"preset": "accurate", "method": method}).classifier.metric == "elastic"


def test_a_switch_is_true_or_false():
    with pytest.raises(ef.UsageError, match="supervised=false"):
        resolve({"method": "lpp", "set": {"supervised": "no"}})


@pytest.mark.parametrize("name", STEPS["classifier"])
def test_the_highest_score_is_the_answer(orl, name):
    images, labels = orl.images[:80, ::6, ::6], orl.labels[:80]
    recogniser = ef.Recogniser(
        classifier=name, dims=8, **{"neighbors": 4} if name == "nearest" else {}
    )
    scores = recogniser.fit(images[::2], labels[::2]).decision_function(images)
    assert_array_equal(recogniser.classes_[scores.argmax(axis=1)], recogniser.predict(images))
    top_two = cross_val_score(recogniser, images, labels, cv=2, scoring="top_k_accuracy")
    assert (top_two >= cross_val_score(recogniser, images, labels, cv=2)).all()


def test_labels_as_a_mat_file_holds_them(orl):
    recogniser = ef.Recogniser(dims=40).fit(orl.images[TRAINS], orl.labels[TRAINS])
    for shape in (-1, 1), (1, -1):
        assert recogniser.score(orl.images[~TRAINS], orl.labels[~TRAINS].reshape(shape)) == 0.885
    with pytest.raises(ef.UsageError, match="200 samples, and 1 labels"):
        recogniser.score(orl.images[~TRAINS], ["s1"])


def test_frames_names_weights_and_routing_in_a_pipeline(tiny):
    steps = make_pipeline(ef.Pixels(), ef.Fisherfaces(), ef.KL(1), ef.NearestNeighbour())
    steps = clone(steps.set_output(transform="pandas")).fit(tiny.images, tiny.labels)
    assert (
        [*steps[:-1].transform(tiny.images).columns]
        == [*steps[:-1].get_feature_names_out()]
        == ["kl0"]
    )
    labels, weights = np.r_[["nobody"], tiny.labels[1:]], np.r_[20, np.ones(20)]
    assert steps.score(tiny.images, labels, sample_weight=weights) == 0.5
    with config_context(enable_metadata_routing=True):
        assert steps.score(tiny.images, tiny.labels) == 1
        steps[-1].set_score_request(sample_weight=True)
        assert (
            clone(steps)
            .fit(tiny.images, tiny.labels)
            .score(tiny.images, labels, sample_weight=weights)
            == 0.5
        )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator", [ef.KL(), ef.KernelKL(), ef.RLDA(), ef.NoReduction()], ids=repr
)
def test_scikit_learn_s_contract_for_frames(estimator):
    for check in check_set_output_transform_pandas, check_transformer_get_feature_names_out:
        assert check(type(estimator).__name__, estimator) is None
