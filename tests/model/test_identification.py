from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import (
    DataError,
    FaceSet,
    enroll,
    identify,
    load_model,
    remove_person,
    save_model,
    train,
)


@pytest.fixture(scope="module")
def model(orl):
    return train(orl.select(slice(320)), split="first:6")


def photos(images):
    names = np.array([f"photo {number}" for number in range(len(images))])
    return FaceSet(np.clip(images, 0, 255).astype(np.uint8), names, names)


def verdicts(model, faces, **options):
    return np.array([result.verdict for result in identify(model, faces, **options)])


@pytest.mark.parametrize(("preset", "least_named"), [(None, 0.65), ("accurate", 0.95)])
def test_strangers_stay_under_the_ceiling_and_most_known_faces_are_named(orl, preset, least_named):
    place = np.arange(400)
    named, let_in = [], []
    for block in range(5):
        strangers = place // 80 == block
        model = train(orl.select(~strangers), split="first:6", preset=preset)
        known = orl.select(~strangers & (place % 10 >= 6))
        for result, person in zip(identify(model, known), known.labels, strict=True):
            named.append((result.verdict, result.nearest) == ("match", person))
        seen = verdicts(model, orl.select(strangers))
        assert "not-a-face" not in seen
        let_in += list(seen == "match")
    assert np.mean(let_in) <= 0.05
    assert np.mean(named) >= least_named


def test_a_higher_ceiling_lets_more_through(model, orl):
    counts = [
        (verdicts(model, orl, false_accept=rate) == "match").sum() for rate in (0.001, 0.05, 0.5)
    ]
    assert 192 <= counts[0] < counts[1] < counts[2]


def test_blanks_noise_and_landscapes_are_not_faces(model):
    rng = np.random.default_rng(0)
    down, across = np.mgrid[:112, :92] / 100
    blanks = [np.full((112, 92), grey) for grey in (0, 110, 255)]
    noise = [*rng.integers(0, 256, (10, 112, 92)), *rng.normal(110, 20, (10, 112, 92))]
    hills = [np.where(down < 0.5 + np.sin(k * across) / 10, 230 - 60 * down, 60) for k in (0, 4, 9)]
    scenes = photos(np.array([*blanks, *noise, *hills, 230 * down, 250 * across]))
    assert set(verdicts(model, scenes)) == {"not-a-face"}


def test_candidates_are_distinct_people_by_true_distance(model, orl):
    probe = orl.select(slice(7, 8))
    [result] = identify(model, probe, top=99)
    distances = np.square(model.project(probe) - model.projections).sum(axis=1)
    nearest = sorted((distances[model.gallery.labels == p].min(), p) for p in model.gallery.people)
    assert [each.person for each in result.candidates] == [person for _, person in nearest]
    assert_allclose([each.distance for each in result.candidates], [d for d, _ in nearest])


def test_test_images_do_not_move_the_thresholds(model, orl):
    images = orl.images.copy()
    images[np.arange(400) % 10 >= 6] = 0
    other = train(replace(orl, images=images).select(slice(320)), split="first:6")
    assert_array_equal(other.thresholds.stranger_scores, model.thresholds.stranger_scores)
    for theirs, ours in zip(other.face_check, model.face_check, strict=True):
        assert_array_equal(theirs, ours)


def test_a_saved_model_gives_the_same_verdicts(model, orl):
    save_model(model, "model.npz")
    assert_array_equal(verdicts(load_model("model.npz"), orl), verdicts(model, orl))


def test_one_person_matches_only_their_training_images(orl):
    save_model(train(orl.select(slice(10))), "model.npz")
    matches = verdicts(load_model("model.npz"), orl) == "match"
    assert np.flatnonzero(matches).tolist() == [0, 1, 2, 3, 4]


def test_enrolling_and_removing(model, orl):
    s33, again = orl.select(slice(322, 327)), orl.select(slice(321, 322))
    assert identify(model, again)[0].verdict == "unknown"
    larger = enroll(model, "张三", s33)
    [result] = identify(larger, again)
    assert (result.verdict, result.nearest) == ("match", "张三")
    assert_array_equal(larger.basis, model.basis)
    assert len(enroll(larger, "张三", s33).gallery) == len(larger.gallery) == 197
    assert_array_equal(remove_person(larger, "张三").projections, model.projections)


def test_what_cannot_be_enrolled(model, orl):
    with pytest.raises(DataError, match="already in the model as s1"):
        enroll(model, "Ann", orl.select(slice(1)))
    with pytest.raises(DataError, match="no face in photo 0"):
        enroll(model, "Ann", photos(np.zeros((1, 112, 92))))
    with pytest.raises(DataError, match="no person 'Ann'"):
        remove_person(model, "Ann")


def test_one_photo_is_not_outvoted_by_strangers(orl):
    photo = orl.select(slice(340, 341))
    model = enroll(train(orl.select(slice(320)), neighbors=5), "Ann", photo)
    assert identify(model, photo)[0].nearest == "Ann"


def test_any_classifier_of_2dpca_is_judged_by_the_distance_that_was_calibrated(orl):
    models = [train(orl, method="2dpca", classifier=name) for name in ("nearest", "centroid")]
    tests = orl.select(np.arange(400) % 10 == 7)
    n_nearest, n_centroid = (
        sum(result.verdict == "match" for result in identify(model, tests)) for model in models
    )
    assert n_nearest >= n_centroid > 20
