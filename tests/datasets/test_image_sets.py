import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

from eigenfaces import DataError, load_faces, load_photos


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


def renamed(faces, form):
    """Names like form(person's number, image's number, serial number)."""
    numbers = [re.findall(r"\d+", name) for name in faces.names]
    return [form(int(person), int(n), serial) for serial, (person, n) in enumerate(numbers, 1)]


@pytest.mark.parametrize(
    "form",
    [
        lambda p, n, _: f"download/ORL 人脸/s{p}/{n}.png",
        lambda p, n, _: f"s{p}/s{p}/{n}.pgm",
        lambda p, n, _: f"s{p}_{n}.bmp",
        lambda p, n, _: f"wrapper/{'Ss'[n % 2]}{p}_{n}.BMP",
        lambda p, n, _: f"s{p}_{'train' if n < 6 else 'test'}_{n}.bmp",
        lambda p, n, _: f"M-{p:03}-{n:02}.bmp",
        lambda p, n, serial: f"{serial:03}_{p}.png",
        lambda p, n, _: f"{'ABCDEFGHIJK'[p]} Lee{f' ({n})' * (n > 1)}.png",
    ],
)
def test_every_layout_gives_the_clean_set(tiny, save_images, same_set, form):
    same_set(load_faces(save_images(tiny.images, renamed(tiny, form))), tiny)


def test_a_suffix_that_is_no_format_is_judged_by_content(tiny, save_images, same_set):
    folder = save_images(tiny.images, renamed(tiny, lambda p, n, _: f"subject{p:02}.{n}x.gif"))
    for path in list(folder.iterdir()):
        path.rename(path.with_suffix(""))
    (folder / "subject01.notes").write_text("taken in May")
    same_set(load_faces(folder), tiny)

    (folder / "subject01.3x").write_bytes(b"")
    with pytest.raises(DataError, match=r"subject01.3x is empty"):
        load_faces(folder)


def test_images_set_aside_and_a_cover_are_skipped(tiny, tiny_folder, same_set):
    extras = ["cover.pgm", "s1/1.pgm.bak", "s1/2.pgm~", "s1/3.pgm.png"]
    for name in extras:
        shutil.copy(tiny_folder / "s1/3.pgm", tiny_folder / name)
    (tiny_folder / "s1/P5.log").write_text("P5 is the format")
    (tiny_folder / "empty").mkdir()
    faces = load_faces(tiny_folder)
    same_set(faces, tiny)
    assert set(faces.reading.skipped) == {*extras, "s1/P5.log", "empty/"}


def test_numbered_files_need_per_person(tiny, save_images, same_set):
    folder = save_images(tiny.images, renamed(tiny, lambda p, n, serial: f"orl{serial}.bmp"))
    with pytest.raises(DataError, match="per_person"):
        load_faces(folder)
    with pytest.raises(DataError, match="not a multiple"):
        load_faces(folder, per_person=5)
    same_set(load_faces(folder, per_person=7), tiny)

    for number in range(2, 21, 3):
        (folder / f"orl{number}.bmp").unlink()
    with pytest.raises(DataError, match=r"missing before .*orl3.bmp"):
        load_faces(folder, per_person=7)


@pytest.mark.parametrize(
    ("form", "remedy", "pattern"),
    [
        (lambda p, n, _: f"{'train' if n < 5 else 'test'}/s{p}/{n}.pgm", "test_faces", r"s\d+"),
        (lambda p, n, _: f"{'训练集' if n < 5 else '测试集'}/s{p}_{n}.pgm", "test_faces", None),
        (lambda p, n, _: f"{'base' if n < 5 else 'test'}/s{p}_{n}.pgm", "test_faces", None),
        (lambda p, n, _: f"s{p}/day{n // 4}/{n}.pgm", "label_pattern", "^([^/]+)/"),
        (lambda p, n, _: f"{'ab'[p > 2]}/s{p}/{n}.pgm", "label_pattern", "([^/]+)/[^/]+$"),
        (lambda p, n, _: f"{'out/' * (n > 5)}s{p}_{n}.pgm", "exclude", None),
    ],
)
def test_an_unclear_layout_names_the_option_that_settles_it(
    tiny, save_images, form, remedy, pattern
):
    folder = save_images(tiny.images, renamed(tiny, form))
    with pytest.raises(DataError, match=remedy):
        load_faces(folder)
    faces = load_faces(folder, label_pattern=pattern or r"(s\d+)_")
    assert_array_equal(faces.labels, tiny.labels)


def test_two_sessions_are_not_two_people(orl, save_images):
    names = renamed(orl, lambda p, n, _: f"session{n % 2}/s{p}_{n}.pgm")
    with pytest.raises(DataError, match="label_pattern"):
        load_faces(save_images(orl.images, names))


def test_a_folder_of_results_is_refused(tiny, tiny_folder, save_images, same_set):
    save_images(tiny.images, [f"result/{number}.png" for number in range(21)])
    with pytest.raises(DataError, match=r'result .*people.*exclude="result/\*"'):
        load_faces(tiny_folder)
    for remedy in {"exclude": "RESULT/*"}, {"exclude": "result"}, {"people": "s1,s2,s10"}:
        same_set(load_faces(tiny_folder, **remedy), tiny)


@pytest.mark.parametrize(("person", "count"), [("me", 5), ("s41", 21)])
def test_a_folder_odd_in_only_one_way_is_a_person(tiny, tiny_folder, save_images, person, count):
    save_images(tiny.images[:count], [f"{person}/{number}.png" for number in range(count)])
    assert person in load_faces(tiny_folder).people


def test_exclude_matches_the_whole_path(tiny_folder):
    assert len(load_faces(tiny_folder, exclude="1.pgm")) == 21
    assert len(load_faces(tiny_folder, exclude=["*/1.PGM", "s2\\2.pgm"])) == 17


def test_size_fits_without_stretching(save_images):
    wide = np.zeros((100, 300), np.uint8)
    wide[25:75, 125:175] = 255
    faces = load_faces(save_images([wide, wide.T.copy()], ["a/1.png", "b/1.png"]), size="20x20")
    for image in faces.images:
        assert_array_equal(image > 127, np.pad(np.ones((10, 10), bool), 5))


def test_a_link_back_up_is_not_followed(tiny, tiny_folder, same_set, link):
    link(tiny_folder / "s1/up", tiny_folder)
    same_set(load_faces(tiny_folder), tiny)


def test_a_set_past_the_limit_is_refused(orl, save_images):
    with pytest.raises(DataError, match="limit of 4,000,000,000 pixels"):
        load_faces(save_images(orl.images[:50], orl.names[:50]), size="9999x9999")


def test_a_copied_folder_is_not_another_person(tiny_folder):
    shutil.copytree(tiny_folder / "s2", tiny_folder / "s2 - 副本")
    with pytest.raises(DataError, match="copy of s2"):
        load_faces(tiny_folder)


def test_runs_of_test_images_are_the_known_people_in_order(tiny, save_images):
    folder = save_images(tiny.images, [f"{number}.png" for number in range(21)])
    assert load_faces(folder, per_person=7, known_people=["A", "B", "C"]).people == ["A", "B", "C"]
    with pytest.raises(DataError, match="finds 3 people"):
        load_faces(folder, per_person=7, known_people=["s1", "s2", "s3", "s4"])


def test_a_folder_for_each_shot_is_not_taken_for_people(tiny, save_images):
    folder = save_images(tiny.images, [f"{shot}/s{n}.pgm" for shot in (1, 2, 3) for n in range(7)])
    with pytest.raises(DataError, match="may be its folders, or be named in its files"):
        load_faces(folder)
    assert len(load_faces(folder, label_pattern=r"^(s\d+)").people) == 7


def test_different_photos_of_one_name_are_all_read(orl, save_images):
    names = [f"s{n // 10}/{n % 10 // 2}.{'png' if n % 2 else 'jpg'}" for n in range(400)]
    faces = load_faces(save_images(orl.images, names))
    assert faces.names.tolist() == names


def test_copies_in_a_lossy_format_are_known_as_such(orl, save_images, same_set):
    folder = save_images(orl.images, orl.names)
    for image, name in zip(orl.images, orl.names, strict=True):
        Image.fromarray(image).save((folder / name).with_suffix(".jpg"), quality=40)
    same_set(load_faces(folder), orl)


@pytest.mark.parametrize("name", ["{}/all.tif", "{}.tif", "{}.gif", "{}/a.png", "{}_day1.tif"])
def test_every_page_is_an_image(tiny, same_set, name):
    for person in tiny.people:
        path = Path("faces", name.format(person))
        path.parent.mkdir(parents=True, exist_ok=True)
        first, *others = map(Image.fromarray, tiny.images[tiny.labels == person])
        first.save(path, save_all=True, append_images=others)
    same_set(load_faces("faces"), tiny)
    assert len(load_photos(path, (8, 10))) == 7


def test_a_preview_is_no_page(tiny):
    with tifffile.TiffWriter("a.tif") as file:
        file.write(tiny.images[0])
        file.write(tiny.images[0, ::2, ::2], subfiletype=1)
    assert_array_equal(load_photos("a.tif", (8, 10)).images, tiny.images[:1])


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("is_colour", [False, True])
def test_16_bit_files_go_on_0_to_255_and_lose_nothing(tiny, bits, is_colour):
    tiny.images[3] //= 5
    for image, name in zip(tiny.images, tiny.names, strict=True):
        path = Path("faces", name).with_suffix(".tif")
        path.parent.mkdir(parents=True, exist_ok=True)
        values = np.rint(image / 255 * (2**bits - 1)).astype(np.uint16)
        tifffile.imwrite(path, np.dstack([values] * 3) if is_colour else values)
    faces = load_faces("faces")
    saved = np.rint(tiny.images / 255 * (2**bits - 1))
    assert np.abs(faces.images * 257.0 - saved).max() < 0.01
    assert faces.images.dtype == (np.uint8 if bits == 16 else np.float32)


def test_min_images(cli, tiny_folder):
    for number in (5, 6, 7):
        (tiny_folder / f"s2/{number}.pgm").unlink()
    assert "--min-images 6" in cli.refuses("evaluate", "--data", tiny_folder)
    assert cli.json("evaluate", "--data", tiny_folder, "--min-images", 6)["dataset"]["people"] == 2
    assert "--min-images 7 or less" in cli.refuses(
        "inspect", "--data", tiny_folder, "--min-images", 8
    )


@pytest.mark.parametrize("command", ["inspect", "evaluate", "train"])
def test_one_image_under_two_names_is_pointed_out(cli, tiny_folder, command):
    shutil.copy(tiny_folder / "s1/1.pgm", tiny_folder / "s10/2.pgm")
    assert "s1 = s10" in cli(command, "--data", tiny_folder).out
    assert "s1 = s10" in cli.json(command, "--data", tiny_folder)["caveats"][0]
