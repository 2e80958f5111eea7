from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from eigenfaces import DataError, load_faces

NUMBERS = np.repeat([1.0, 2, 10], 7)


def column_major(images):
    return images.transpose(0, 2, 1).reshape(len(images), -1)


@pytest.mark.parametrize(
    "arrange",
    [
        column_major,
        lambda images: column_major(images).T / 255,
        lambda images: np.moveaxis(images, 0, 2).astype(float),
    ],
    ids=["rows", "columns, 0..1", "pages"],
)
def test_mat(tiny, same_set, arrange):
    savemat("faces.mat", {"fea": arrange(tiny.images), "gnd": NUMBERS[:, None]})
    faces = load_faces("faces.mat", shape="8x10")
    same_set(faces, tiny)
    assert faces.people == ["1", "2", "10"]


@pytest.mark.parametrize(
    "arrange",
    [
        lambda images: images,
        lambda images: images.reshape(21, 80).T.astype(int),
        lambda images: images[..., None] * np.uint16(257),
        lambda images: np.stack([images] * 3, axis=-1),
    ],
    ids=["images", "columns", "16 bits", "colour"],
)
def test_npz_and_npy(tiny, same_set, arrange):
    np.savez("faces.npz", images=arrange(tiny.images), labels=tiny.labels)
    np.save("faces.npy", arrange(tiny.images))
    same_set(load_faces("faces.npz", shape=(8, 10)), tiny)
    same_set(load_faces("faces.npy", shape=(8, 10), per_person=7), tiny)


def test_a_square_number_of_pixels_is_a_square_image(tiny):
    squares = tiny.images[:, :8]
    savemat("faces.mat", {"faces": column_major(squares).T})
    with pytest.raises(DataError, match="--per-person"):
        load_faces("faces.mat")
    assert_array_equal(load_faces("faces.mat", per_person=7).images, squares)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"images": np.ones((21, 80), int), "labels": NUMBERS}, "80 pixels.*--shape"),
        ({"images": np.ones((20, 100), int)}, "--per-person 7"),
        ({"images": np.ones((49, 196), int)}, "rows or the columns.*--shape"),
        ({"images": np.ones((21, 64), int), "labels": NUMBERS[1:]}, "20 labels"),
        ({"images": np.ones((21, 64), int), "labels": NUMBERS / 3}, "whole number"),
        ({"images": np.full((21, 64), -1.0), "labels": NUMBERS}, "not grey levels"),
        ({"images": np.full((21, 64), 0.03), "labels": NUMBERS}, "not grey levels"),
        ({"images": np.full((21, 64), np.nan), "labels": NUMBERS}, "not grey levels"),
        ({"a": np.ones((21, 64)), "b": np.ones((21, 64))}, "which array"),
        ({"images": np.ones((21, 64)), "labels": NUMBERS.astype(object)}, "pickled"),
    ],
)
def test_arrays_that_are_unclear_or_no_images(arrays, cause):
    np.savez("faces.npz", **arrays)
    with pytest.raises(DataError, match=cause):
        load_faces("faces.npz", per_person=7)


@pytest.mark.parametrize("name", ["faces.mat", "faces.npz"])
def test_a_cut_off_file_is_refused(cli, tiny_folder, name):
    cli("inspect", "--data", tiny_folder, "--export", name)
    content = Path(name).read_bytes()
    for length in 0, 100, len(content) // 2, len(content) - 9:
        Path(name).write_bytes(content[:length])
        with pytest.raises(DataError, match=name):
            load_faces(name)


def test_the_only_vector_that_fits_is_the_labels(tiny, same_set):
    np.savez("faces.npz", tiny.images, NUMBERS, np.arange(21))
    same_set(load_faces("faces.npz"), tiny)


def test_images_counted_along_the_last_axis_are_not_cut_into_strips(tiny):
    images = np.concatenate([tiny.images] * 2)
    np.save("faces.npy", np.moveaxis(images, 0, 2))
    assert_array_equal(load_faces("faces.npy", per_person=2).images, images)
