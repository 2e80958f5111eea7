import random

import pytest

from eigenfaces import DataError, load_faces
from eigenfaces.datasets.cells import split_cells
from eigenfaces.datasets.lists import parse_list
from eigenfaces.datasets.request import Request


@pytest.fixture
def read(tiny, tiny_folder, tmp_path):
    """Load a list of the tiny set, in the order of text, with lines made by `form`."""

    def load(form, above="", encoding="utf-8"):
        lines = sorted(
            form(name, label) for name, label in zip(tiny.names, tiny.labels, strict=True)
        )
        (tmp_path / "list.txt").write_bytes((above + "\r\n".join(lines)).encode(encoding))
        return load_faces(tmp_path / "list.txt")

    return load


@pytest.mark.parametrize(
    "form",
    [
        lambda name, label: f"faces/{name};{label[1:]}",
        lambda name, label: f"./faces/{name}\t{label}",
        lambda name, label: f'{label},"faces/{name}"',
        lambda name, label: f"/home/someone/my faces, old/faces/{name} {label}",
        lambda name, label: f"F:\\人脸\\FACES\\{name.upper()};{label}".replace("/", "\\"),
        lambda name, label: f"faces/{name}",
        lambda name, label: f"{label[1:]} faces/{name}",
    ],
)
def test_every_spelling_gives_the_clean_set(read, tiny, same_set, form):
    same_set(read(form), tiny)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_titles_headers_and_encodings(read, encoding):
    people = {"s1": "张三", "s2": "李四", "s10": "王五"}
    faces = read(
        lambda name, label: f"faces/{name},{people[label]}", "人脸库\n\npath,label\n", encoding
    )
    assert faces.people == ["张三", "李四", "王五"]
    assert list(faces.reading.skipped) == ["line 1", "line 3"]


def test_a_missing_file_is_not_found_as_another(read, tiny_folder, tmp_path):
    (tiny_folder / "s2/3.pgm").rename(tmp_path / "3.pgm")
    with pytest.raises(DataError, match=r"Line 17 .* names D:/faces/s2/3.pgm, which is not there"):
        read(lambda name, label: f"D:/faces/{name};{label}")


@pytest.mark.parametrize(
    ("above", "cause"),
    [
        ("faces/s1/1.pgm;s2\n", "Lines 1 and 2"),
        ("faces/s1/9.pgm;s1\n", "Line 1 .* not there"),
        ("faces/s1/1.pgm\n", "Line 1 .* no label"),
        ("faces/s1/1.pgm;s1;smiling\n", "Line 1 .* 3 fields"),
    ],
)
def test_a_bad_line_is_named(read, above, cause):
    with pytest.raises(DataError, match=cause):
        read(lambda name, label: f"faces/{name};{label}", above)


def test_a_folder_with_a_list_in_it_is_read_by_its_folders(tiny, tiny_folder, same_set):
    (tiny_folder / "at.txt").write_text("s1/1.pgm;7\ns2/1.pgm;7\n")
    same_set(load_faces(tiny_folder), tiny)


@pytest.mark.parametrize("seed", range(100))
def test_written_entries_are_read_back(seed):
    rng = random.Random(seed)
    separator = rng.choice([";", "; ", ",", "\t", " ", "   ", "，"])
    folders = ["s1", "my faces/Ann Lee", "C:/数据/张三", "v1.2/x"]
    suffixes = ["pgm", "JPG", "happy"]
    entries = [
        (
            f"{rng.choice(folders)}/{n}.{rng.choice(suffixes)}",
            rng.choice(["0", "17", "Ann Lee", "张三"]),
        )
        for n in range(rng.randint(1, 9))
    ]
    quote = rng.choice(["", '"'])
    lines = [rng.choice(["", "My list, 2 May", "# a comment", f"path{separator}label"])]
    lines += [
        f"{quote}{path}{quote}{separator}{label}{rng.choice(['', ' ', chr(10)])}"
        for path, label in entries
    ]
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines)
    parsed, _ = parse_list(split_cells(text, "list"), Request())
    assert [(entry.path, entry.label) for entry in parsed] == entries


def test_a_header_picks_the_label_out_of_more_columns(read, tiny, same_set):
    faces = read(
        lambda name, label: f"{name[-5]},faces/{name},{label[1:]}.0,x", ",path,Label,note\n"
    )
    same_set(faces, tiny)
    assert faces.people == ["1", "2", "10"]


@pytest.mark.parametrize(
    ("header", "line"),
    [("path label split", "faces/{0} {1} day{2}"), (",path", "{0[1]}{0[2]}{2},faces/{0}")],
)
def test_columns_that_are_not_labels_are_passed_over(read, tiny, same_set, header, line):
    same_set(read(lambda name, label: line.format(name, label, name[-5]), f"{header}\n"), tiny)


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [("path,split", "{0}", "training from test"), ("file,name,class", "{1},{0}", "3 fields")],
)
def test_columns_that_may_not_be_people_are_refused(read, header, cells, cause):
    def form(name, label):
        return f"faces/{name}," + cells.format("train" if name[-5] < "5" else "test", label)

    with pytest.raises(DataError, match=cause):
        read(form, f"{header}\n")
