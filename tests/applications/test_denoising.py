import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import denoise, gain_in_db

TIME = np.arange(8000)
SINES = sum(np.sin(2 * np.pi * hertz * TIME / 8000) for hertz in (440, 1000, 1730))
DEPTH = (np.arange(200)[:, None] - 90) / 6
REFLECTOR = (1 - 2 * DEPTH**2) * np.exp(-(DEPTH**2)) * np.ones(40)


def gain(clean, kind, sigma, seed=0):
    noisy = clean + np.random.default_rng(seed).normal(0, sigma, clean.shape)
    result = denoise(noisy, kind)
    assert result.noise == pytest.approx(sigma, rel=0.2)
    return gain_in_db(clean, noisy, result.values)


def test_faces(orl):
    assert (
        np.mean([gain(face, "image", 20, seed) for seed, face in enumerate(orl.images[::20])]) >= 6
    )


@pytest.mark.parametrize("length", [1000, 8000])
def test_sines_at_0_db(length):
    assert gain(SINES[:length], "signal", SINES.std()) >= 12


def test_a_signal_that_changes_over_time():
    notes = np.concatenate([np.sin(TIME[:2000] * (0.1 + 0.17 * note)) for note in range(16)])
    assert gain(notes, "signal", notes.std()) >= 12


def test_a_flat_reflector():
    assert gain(REFLECTOR, "traces", REFLECTOR.std()) >= 10


def test_clean_input_comes_back_all_but_unchanged(orl):
    assert_allclose(denoise(SINES, "signal").values, SINES, atol=1e-6)
    assert_allclose(denoise(REFLECTOR, "traces").values, REFLECTOR, atol=1e-6)
    assert_allclose(denoise(np.zeros((20, 20)), "image").values, 0)
    assert (
        np.mean([np.std(denoise(face, "image").values - face) for face in orl.images[::40]]) < 2.5
    )


@pytest.mark.parametrize("seed", range(12))
def test_keeping_every_component_puts_any_shape_back_together(seed):
    rng = np.random.default_rng(seed)
    kind, shape = [("image", (9, 9, 3)), ("image", (8, 8)), ("signal", (8, 2)), ("traces", (8, 2))][
        seed % 4
    ]
    values = rng.normal(
        size=(
            shape[0] + rng.integers(90),
            shape[1] + rng.integers(50) * (kind != "signal"),
            *shape[2:],
        )
    )
    assert_allclose(
        denoise(values, kind, dims=denoise(values, kind).row_length).values, values, atol=1e-8
    )


def test_what_has_no_noise_does_not_hide_the_noise_elsewhere(orl):
    rng = np.random.default_rng(0)
    face, sound = rng.normal(orl.images[0], 20), rng.normal(SINES, 1)
    for values, kind, sigma in [
        (np.dstack([face] * 3), "image", 20),
        (np.pad(face, 40, constant_values=255), "image", 20),
        (np.column_stack([sound, SINES]), "signal", 1),
        (np.pad(sound, (12000, 0)), "signal", 1),
    ]:
        assert denoise(values, kind).noise == pytest.approx(sigma, rel=0.2)
