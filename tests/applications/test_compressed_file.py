import random
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from eigenfaces import DataError, compress, decompress, load_compressed, save_compressed


def test_a_damaged_file_is_refused(orl):
    coded = compress(orl.images[0], dims=4)
    save_compressed(coded, "picture.klz")
    expected = decompress(coded)
    content, rng = Path("picture.klz").read_bytes(), random.Random(0)
    damaged = [content[:length] for length in range(0, len(content), 37)] + [content + b"x"]
    for place in [*range(60), *rng.sample(range(len(content)), 150)]:
        damaged.append(content[:place] + bytes([content[place] ^ 8]) + content[place + 1 :])
    n_refused = 0
    for bad in damaged:
        Path("bad.klz").write_bytes(bad)
        try:
            assert_array_equal(decompress(load_compressed("bad.klz")), expected)
        except DataError:
            n_refused += 1
    assert n_refused > len(damaged) - 5


def test_a_newer_format_is_named():
    Path("new.klz").write_bytes(b"\x89KLZ\x02 and more")
    with pytest.raises(DataError, match=r"new.klz has format 2.*Upgrade"):
        load_compressed("new.klz")
