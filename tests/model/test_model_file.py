import random
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from eigenfaces import (
    DataError,
    UsageError,
    evaluate,
    evaluate_model,
    identify,
    load_model,
    save_model,
    train,
)
from eigenfaces.output.conditions import settings_record


@pytest.fixture
def saved(tiny, tmp_path):
    save_model(train(tiny, skip=1, dims=4), tmp_path / "tiny.npz")
    return tmp_path / "tiny.npz"


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | changes)


def test_orl_model_is_small_and_gives_the_same_scores(orl):
    save_model(train(orl), "model.npz")
    assert Path("model.npz").stat().st_size < 10_000_000
    assert evaluate_model(load_model("model.npz"), orl).scores == evaluate(orl).scores


def test_everything_comes_back(tiny, saved):
    model, loaded = train(tiny, skip=1, dims=4), load_model(saved)
    assert settings_record(loaded.fit.steps) == settings_record(model.fit.steps)
    assert_allclose(loaded.basis, model.basis, atol=1e-7)
    for part in ("mean", "eigenvalues", "projections"):
        assert_array_equal(getattr(loaded, part), getattr(model, part))
    for part in ("images", "labels", "names", "source"):
        assert_array_equal(getattr(loaded.gallery, part), getattr(model.gallery, part))


def test_a_newer_format_is_refused(saved):
    rewrite(saved, eigenfaces_format=99)
    with pytest.raises(DataError, match=r"tiny.npz has model format 99.*Upgrade"):
        load_model(saved)


def test_a_foreign_npz_is_refused():
    np.savez("other.npz", mean=np.zeros(3))
    with pytest.raises(DataError, match=r"other.npz is not an eigenfaces model"):
        load_model("other.npz")


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_a_pickle_is_never_opened(saved):
    rewrite(saved, labels=np.array([Trap()], object))
    with pytest.raises(DataError, match=r"tiny.npz"):
        load_model(saved)
    assert not Path("unpickled").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"mean": np.zeros(3)},
        {"mean": np.full(80, np.nan)},
        {"skip": 3},
        {"skip": -1},
        {"eigenvalues_rest": -1.0},
        {"dims": 0},
    ],
)
def test_arrays_that_do_not_fit_are_refused(saved, change):
    rewrite(saved, **change)
    with pytest.raises(DataError, match="damaged"):
        load_model(saved)


def test_a_cut_off_file_is_refused(saved):
    content = saved.read_bytes()
    for length in range(0, len(content), 211):
        saved.write_bytes(content[:length])
        with pytest.raises(DataError, match=r"tiny.npz is cut off"):
            load_model(saved)


def test_a_changed_byte_is_refused_or_harmless(tiny, saved):
    content, expected = saved.read_bytes(), identify(load_model(saved), tiny, top=3)
    rng = random.Random(0)
    for place in rng.sample(range(len(content)), 150):
        saved.write_bytes(content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :])
        try:
            model = load_model(saved)
        except DataError:
            continue
        assert identify(model, tiny, top=3) == expected


def test_every_parameter_is_stored(tiny):
    model = train(tiny, dims=4, set={"block": 2})
    save_model(model, "blocks.npz")
    assert load_model("blocks.npz").fit.classifier.block == 2
    with pytest.raises(UsageError, match="block"):
        train(tiny, dims=5, set={"block": 2})
