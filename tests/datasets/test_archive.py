import random
import struct
import zipfile
import zlib
from pathlib import Path

import pytest

from eigenfaces import DataError, load_faces
from eigenfaces.datasets import limits


@pytest.fixture
def zipped(tiny, tiny_folder):
    def write(rename=lambda name: name, strays=()):
        with zipfile.ZipFile("faces.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name in sorted(tiny.names, reverse=True):
                archive.write(tiny_folder / name, rename(name))
            for name in strays:
                archive.writestr(name, b"\0\5\26\7")
        return Path("faces.zip")

    return write


def test_a_zip_from_a_mac(tiny, zipped, same_set):
    strays = ["__MACOSX/orl/s1/._1.pgm", "orl/.DS_Store"]
    faces = load_faces(zipped(lambda name: f"orl/{name}", strays))
    same_set(faces, tiny)
    assert list(faces.reading.skipped) == strays


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_in_an_unstated_encoding(zipped, encoding):
    people = {"s1": "张三", "s2": "李四", "s10": "王五"}
    length = len("张三".encode(encoding))
    path = zipped(lambda name: f"{name.partition('/')[0]:@<{length}}/{name[-5:]}")
    content = path.read_bytes()
    for placeholder, person in people.items():
        content = content.replace(
            f"{placeholder:@<{length}}/".encode(), f"{person}\\".encode(encoding)
        )
    path.write_bytes(content)
    assert set(load_faces(path).people) == set(people.values())


def test_a_folder_in_a_zip(zipped):
    zipped(lambda name: f"{'train' if name[-5] < '5' else 'test'}/{name}")
    with pytest.raises(DataError, match=r'test_faces=load_faces."faces.zip.test"'):
        load_faces("faces.zip")
    assert len(load_faces("faces.zip/test")) == 9


def test_too_much_to_unpack_is_refused(zipped, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="limit of 1,000 bytes unpacked"):
        load_faces(zipped())


def test_damage_is_refused_or_harmless(tiny, zipped, same_set):
    content = zipped().read_bytes()
    refused = 0
    for place in random.Random(0).sample(range(len(content)), 600):
        Path("bad.zip").write_bytes(
            content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]
        )
        try:
            faces = load_faces("bad.zip")
        except DataError:
            refused += 1
        else:
            same_set(faces, tiny)
    assert refused > 300


def test_the_unicode_path_field_is_honoured(tiny, tiny_folder):
    people = {"s1": "Жанна", "s2": "Ωμέγα", "s10": "김철수"}
    with zipfile.ZipFile("faces.zip", "w") as archive:
        for name, label in zip(tiny.names, tiny.labels, strict=True):
            field = struct.pack("<BI", 1, zlib.crc32(name.encode()))
            field += name.replace(label, people[label]).encode()
            member = zipfile.ZipInfo(name)
            member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, (tiny_folder / name).read_bytes())
    assert set(load_faces("faces.zip").people) == set(people.values())
