import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenfaces import DataError, denoise, gain_in_db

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
    assert gain(REFLECTOR, "traces", REFLECTOR.std()) >= 15


def event(arrivals, width=4):
    depth = (np.arange(400)[:, None] - arrivals) / width
    return (1 - 2 * depth**2) * np.exp(-(depth**2))


TRACES = np.arange(40)
EVENTS = {
    "dipping": event(60 + 3 * TRACES),
    "steep": event(30 + 8 * TRACES),
    "curved": event(np.hypot(80, 6 * (TRACES - 20))),
    "crossing": event(60 + 5 * TRACES) - event(300 - 4 * TRACES),
}


@pytest.mark.parametrize("name", EVENTS)
def test_events_that_dip_or_curve_survive(name):
    assert gain(EVENTS[name], "traces", EVENTS[name].std()) >= 12


CLEAN = {name: ("traces", section) for name, section in EVENTS.items()} | {
    "channels": ("traces", np.sin(TIME[:900, None] / np.linspace(2, 50, 8)) * 10.0 ** np.arange(8)),
    "square": ("signal", np.sign(np.sin(TIME / 17))),
    "sawtooth": ("signal", TIME % 37.3),
    "sweep": ("signal", np.sin(TIME[:1000] ** 2 / 660)),
    "spikes": ("signal", np.random.default_rng(0).choice([0, 1, -2.0], 2000, p=[0.96, 0.02, 0.02])),
    "offset": ("signal", 1e10 + SINES),
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_input_changes_by_a_twentieth_at_most(name):
    kind, clean = CLEAN[name]
    change = np.sqrt(np.square(denoise(clean, kind).values - clean).mean(axis=0))
    assert (change <= 0.05 * clean.std(axis=0)).all()


@pytest.mark.parametrize("step", [1, 3])
def test_fine_detail_is_not_taken_for_noise(orl, step):
    for face in orl.images[::20].astype(float):
        small = face[:111, :90].reshape(111 // step, step, -1, step).mean(axis=(1, 3))
        assert np.std(denoise(small, "image").values - small) <= 0.05 * small.std()


def test_a_loud_channel_does_not_drown_the_quiet_ones():
    clean = np.sin(TIME[:900, None] / np.linspace(5, 50, 8)) * [1000, *[1] * 7]
    noisy = clean + np.random.default_rng(0).normal(0, [300, *[0.3] * 6, 0], clean.shape)
    errors = np.std(denoise(noisy, "traces").values - clean, axis=0)
    assert (errors < [150, *[0.15] * 6, 0.03]).all()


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
        denoise(values, kind, dims=denoise(values, kind, dims=1).row_length).values,
        values,
        atol=1e-8,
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


@pytest.mark.parametrize("length", [12, 30, 100, 400, 1500])
def test_a_clean_walk_is_kept_or_its_noise_is_asked_for(length):
    for walk in np.random.default_rng(length).normal(size=(20, length)).cumsum(axis=1):
        try:
            change = np.std(denoise(walk, "signal").values - walk)
        except DataError as error:
            change = 0 if "--noise" in error.message else np.inf
        assert change <= 0.05 * walk.std()
