import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from eigenfaces import (
    FaceSet,
    UsageError,
    analyze,
    enroll,
    evaluate,
    evaluate_model,
    identify,
    load_faces,
    load_model,
    save_model,
    train,
)
from eigenfaces.choices import METRICS, STEPS
from eigenfaces.output.basis import basis_tiles
from eigenfaces.recipe import resolve

FEATURES, METHODS = STEPS["features"], STEPS["method"]


@pytest.fixture(scope="module")
def small():
    return load_faces(people="first:7", size="16x20")


def is_sensible(options):
    try:
        resolve(options)
    except UsageError:
        return False
    return True


EVERY_RECOGNISER = [
    options
    for choices in product(FEATURES, METHODS, METRICS)
    if is_sensible(options := dict(zip(("features", "method", "metric"), choices, strict=True)))
]


def in_pairs(recognisers):
    """Keep enough of them that each choice meets every other at least once."""
    kept, met = [], set()
    for options in random.Random(0).sample(recognisers, len(recognisers)):
        if not (pairs := set(combinations(options.items(), 2))) <= met:
            kept.append(options)
            met |= pairs
    return kept


EVERY_FIT = [options for options in EVERY_RECOGNISER if options["metric"] == "sqeuclidean"]


def name(options):
    return "+".join(options.values())


def up_to_signs(ours, theirs):
    assert_allclose(ours * np.sign(ours[0] * theirs[0]), theirs, atol=1e-6 * np.abs(theirs).max())


@pytest.mark.parametrize("options", in_pairs(EVERY_RECOGNISER), ids=name)
def test_every_recogniser_is_saved_scored_enrolled_and_drawn(small, options):
    known, newcomer = small.select(slice(60)), small.select(slice(60, 63))
    save_model(train(known, **options), "model.npz")
    model = load_model("model.npz")
    direct, saved = evaluate(known, dims=model.dims, **options), evaluate_model(model, known)
    assert direct.best.correct == saved.scores[-1].correct > 15

    results = identify(
        enroll(model, "new", newcomer), small.select(np.isin(np.arange(70), [0, 61]))
    )
    assert [(each.verdict, each.nearest) for each in results] == [("match", "s1"), ("match", "new")]
    assert all(tile.pixels.std() > 0 for tile in basis_tiles(model, 3))


@pytest.mark.parametrize("options", EVERY_FIT, ids=name)
def test_no_test_image_changes_the_answer_to_another(small, options):
    images = small.images.copy()
    images[9] = 255 - images[9]
    before, after = (
        analyze(evaluate(faces, split="kfold:2", **options), open_set=False).tests
        for faces in (small, replace(small, images=images))
    )
    its_fold = slice(35) if 9 in before.images[:35] else slice(35, None)
    others = before.images[its_fold] != 9
    assert_allclose(before.to_people[its_fold][others], after.to_people[its_fold][others], 1e-7)


@pytest.mark.parametrize("options", EVERY_FIT, ids=name)
def test_shared_products_give_what_a_single_split_gives(small, options):
    swept = evaluate(small, split="first:4..5", **options).scores
    alone = evaluate(small, split="first:5", **options).scores
    assert [s.correct for s in swept if s.train_size == 5] == [s.correct for s in alone]


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_kernel_kl_is_scikit_learns(small, kernel):
    model = train(small, method="kernel", kernel=kernel, dims=8)
    rows = model.gallery.rows.astype(float)
    scale = (
        cdist(rows, rows, "sqeuclidean").mean()
        if kernel == "rbf"
        else np.square(rows).sum(1).mean()
    )
    peer = KernelPCA(8, kernel=kernel, gamma=1 / scale, eigen_solver="dense").fit(rows)
    up_to_signs(model.project(small), peer.transform(small.rows.astype(float)))


def test_without_a_ridge_rlda_gives_scikit_learns_discriminants():
    faces = load_faces(people="first:6", size="3x4").select(np.arange(60) % 13 > 0)
    model = train(faces, method="rlda", set={"ridge": 0}, split="all")
    peer = LinearDiscriminantAnalysis(solver="eigen").fit(faces.rows.astype(float), faces.labels)
    assert model.dims == 5
    up_to_signs(model.projections, peer.transform(faces.rows - faces.rows.mean(axis=0)))


@pytest.mark.parametrize("method", ["rlda", "robust"])
def test_one_image_of_each_person_is_enough(small, method):
    assert evaluate(small, method=method, split="first:1").best.rate > 0.6


@pytest.mark.parametrize(
    ("metric", "plain"), [("mahalanobis", "sqeuclidean"), ("mahcosine", "cosine")]
)
def test_mahalanobis_is_distance_after_whitening(small, metric, plain):
    model = train(small, metric=metric, dims=10)
    peer = PCA(10, whiten=True, svd_solver="full").fit(model.gallery.rows)
    expected = cdist(peer.transform(small.rows), peer.transform(model.gallery.rows), plain)
    to_n = 35 / 34 if metric == "mahalanobis" else 1  # scikit-learn divides by N - 1.
    found = model.fit.classifier.distances(model.project(small))
    assert_allclose(found, expected * to_n, atol=1e-8)


@pytest.mark.parametrize(
    ("features", "tolerance"), [("equalized", 0), ("lbp", 0), ("gradients", 2e-3)]
)
def test_features_ignore_exposure(small, features, tolerance):
    dim = replace(small, images=small.images // 2)
    rows = [
        train(faces, features=features, method="none").projections
        for faces in (dim, replace(dim, images=dim.images * 2))
    ]
    assert_allclose(*rows, atol=tolerance)


@pytest.mark.parametrize("shape", [(1, 1), (2, 90), (3, 3)])
@pytest.mark.parametrize("features", FEATURES)
def test_features_of_odd_and_blank_images_are_finite(features, shape):
    images = np.random.default_rng(0).integers(0, 256, (4, *shape), np.uint8)
    images[0] = 0
    labels = np.array(list("aabb"))
    model = train(FaceSet(images, labels, labels), features=features, method="none", split="all")
    assert np.isfinite(model.projections).all()
    assert (model.projections >= 0).all() or model.fit.chain.features.are_signed


@pytest.mark.parametrize("metric", ["sqeuclidean", "cosine", "chi2"])
def test_unreduced_distances_measured_once_are_each_splits_own(small, metric):
    options = {"method": "none", "metric": metric, "neighbors": 3}
    swept = evaluate(small, split="first:1..6", **options).scores
    alone = [evaluate(small, split=f"first:{size}", **options).best for size in range(1, 7)]
    assert [score.correct for score in swept] == [score.correct for score in alone]


@pytest.mark.parametrize(
    ("options", "setting", "printed"),
    [
        ("--method fisherfaces", "pca=3", "Fisherfaces (pca=3)"),
        ("--method rlda", "ridge=2.5", "(ridge=2.5)"),
        ("--method kernel", "gamma=0.0001", "gamma=0.0001"),
        ("--features lbp", "grid=2", "grid=2"),
        ("--features lbp", "radius=3", "radius=3"),
    ],
)
def test_a_parameter_is_set_stated_and_stored(cli, tiny_folder, options, setting, printed):
    (name, value), data = setting.split("="), ("--data", tiny_folder)
    command = "train", *data, *options.split()
    plain, changed = cli.json(*command), cli.json(*command, "--set", setting)
    assert plain["eigenvalues"] != pytest.approx(changed["eigenvalues"])
    assert plain["settings"][name] != changed["settings"][name] == float(value)
    for source in ["--model", "model.npz"], [*options.split(), "--set", setting]:
        assert printed in cli("evaluate", *data, *source).out
    cli("enroll", "--model", "model.npz", "--remove", "s1")
    assert printed in cli("evaluate", *data, "--model", "model.npz").out


def test_fisherfaces_need_two_images_of_a_person(cli, tiny_folder):
    options = "--data", tiny_folder, "--split", "first:1"
    assert "--method rlda" in cli.refuses("evaluate", "--method", "fisherfaces", *options)
    assert "rlda" in cli("compare", *options).out
