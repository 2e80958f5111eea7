import sys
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
        lambda images: np.stack([np.moveaxis(images, 0, 2)] * 3, axis=2),
    ],
    ids=["rows", "columns, 0..1", "pages", "colour"],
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
        lambda images: images[..., None].astype(np.uint16),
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
    with pytest.raises(DataError, match="per_person"):
        load_faces("faces.mat")
    assert_array_equal(load_faces("faces.mat", per_person=7).images, squares)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"images": np.ones((21, 80), int), "labels": NUMBERS}, "80 pixels.*shape="),
        ({"images": np.ones((20, 100), int)}, "per_person=7"),
        ({"images": np.ones((49, 196), int)}, "rows or the columns.*shape="),
        ({"images": np.ones((21, 64), int), "labels": NUMBERS[1:]}, "20 labels"),
        ({"images": np.ones((21, 64), int), "labels": NUMBERS / 3}, "whole number"),
        ({"images": np.ones((14, 14, 21), int)}, 'shape="21x14" for 14 .* shape="14x14" for 21'),
        ({"images": np.ones((14, 14, 14), int)}, "either end"),
        ({"images": np.full((21, 64), np.nan), "labels": NUMBERS}, "image 1 has nan"),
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


@pytest.mark.parametrize("has_names", [False, True])
def test_matlab_7_3(tiny, same_set, has_names):
    h5py = pytest.importorskip("h5py", reason="it is not installed on Python 3.15")
    with h5py.File("faces.mat", "w", userblock_size=512) as file:
        file["fea"] = column_major(tiny.images).T
        for person in tiny.people:
            file[f"#refs#/{person}"] = np.array([[ord(letter)] for letter in person], np.uint16)
            file[f"#refs#/{person}"].attrs["MATLAB_class"] = np.bytes_("char")
        cells = np.array([[file[f"#refs#/{name}"].ref for name in tiny.labels]], h5py.ref_dtype)
        file["gnd"] = cells if has_names else NUMBERS[None]
        file["images"] = h5py.ExternalLink("elsewhere.h5", "images")
    faces = load_faces("faces.mat", shape="8x10")
    same_set(faces, tiny)
    assert faces.people == (tiny.people if has_names else ["1", "2", "10"])


@pytest.mark.parametrize("form", ["first", "last", "headed", "pandas", "target", "names", "packed"])
def test_rows_of_pixels(orl, same_set, form):
    small = load_faces(people="s1,s2,s3,s4", size="24x24")
    people = small.labels if form == "names" else small.person_numbers
    rows = [[*row, person] for row, person in zip(small.rows, people, strict=True)]
    if form == "first":
        rows = [row[-1:] + row[:-1] for row in rows]
    elif form == "headed":
        rows.insert(0, [*(f"pixel{n}" for n in range(576)), "Label"])
    elif form == "packed":
        rows = [["person", "pixels"], *([row[-1], " ".join(map(str, row[:-1]))] for row in rows)]
    elif form in ("pandas", "target"):
        rows = [
            ["", *range(576), form.replace("pandas", "576")],
            *([number, *row] for number, row in enumerate(rows)),
        ]
    Path("faces.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    same_set(load_faces("faces.csv"), small)


def test_too_many_images_are_refused_before_they_are_unpacked(monkeypatch):
    np.savez_compressed("many.npz", images=np.zeros((200_001, 4, 4), np.uint8))
    monkeypatch.setattr("numpy.lib.format.read_array", None)
    with pytest.raises(DataError, match="limit of 200,000 images"):
        load_faces("many.npz", per_person=1)


def test_without_h5py_a_v73_file_names_the_remedy(monkeypatch):
    Path("faces.mat").write_bytes(bytes(512) + b"\x89HDF\r\n\x1a\n")
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(DataError, match="save -v7"):
        load_faces("faces.mat")


def test_names_that_differ_only_in_case(tiny):
    notes = np.array([{"a": 1}, np.eye(2)], object)
    arrays = {"X": tiny.images, "y": tiny.person_numbers, "n": 1, "N": 2, "notes": notes}
    savemat("a.mat", arrays)
    assert_array_equal(load_faces("a.mat").images, tiny.images)
    savemat("a.mat", arrays | {"x": tiny.images[::-1]})
    with pytest.raises(DataError, match="both X and x"):
        load_faces("a.mat")
