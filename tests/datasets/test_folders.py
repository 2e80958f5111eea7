import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from eigenfaces import DataError, load_faces


def test_orl_from_files_is_the_built_in_one(orl, save_images):
    faces = load_faces(save_images(orl.images, orl.names))
    assert_array_equal(faces.images, orl.images)
    assert_array_equal(faces.labels, orl.labels)


def test_chinese_names_spaces_and_capitals(tiny, save_images):
    names = [name.replace("s", "人 ").replace("pgm", "BMP") for name in tiny.names]
    faces = load_faces(save_images(tiny.images, names, "人脸 库"))
    assert faces.people == ["人 1", "人 2", "人 10"]
    assert_array_equal(faces.images, tiny.images)


def test_stray_files_are_skipped_and_listed(tiny, tiny_folder):
    strays = ["README", "s1/._1.pgm", "s1/Thumbs.db", "s2/.DS_Store"]
    for name in strays:
        (tiny_folder / name).write_bytes(b"stray")
    faces = load_faces(tiny_folder)
    assert_array_equal(faces.images, tiny.images)
    assert sorted(faces.reading.skipped) == strays


def test_of_one_picture_in_two_formats_the_lossless_one_is_read(tiny, tiny_folder):
    Image.open(tiny_folder / "s1/1.pgm").save(tiny_folder / "s1/1.jpg")
    assert_array_equal(load_faces(tiny_folder).images, tiny.images)


@pytest.mark.parametrize("odd", ["s1/1.pgm", "s2/3.pgm"])
def test_the_image_of_another_size_is_named(tiny_folder, odd):
    Image.new("L", (10, 8)).save(tiny_folder / odd)
    with pytest.raises(DataError, match=rf"most are 8x10, but not {odd} \(10x8\)"):
        load_faces(tiny_folder)
