import random

import pytest

from eigenfaces import UsageError
from eigenfaces.choices import MAX_DIMS, parse_dims, parse_energy, parse_split


@pytest.mark.parametrize(
    ("text", "dims"),
    [
        ("40", [40]),
        ("10..13", [10, 11, 12, 13]),
        ("10..35:10", [10, 20, 30]),
        ("5..7, 1,2,6,", [1, 2, 5, 6, 7]),
        ("４０，1", [1, 40]),
        (range(2, 4), [2, 3]),
    ],
)
def test_dims(text, dims):
    assert parse_dims(text) == dims


@pytest.mark.parametrize(
    "text",
    ["", "0", "-3", "ten", "9..1", "1..", "1...5", "1-5", "1..9:0", "4.5", "1 2", "1..9" * 9],
)
def test_malformed_dims_are_refused(text):
    with pytest.raises(UsageError, match="dims"):
        parse_dims(text)


def test_a_huge_range_is_refused_before_it_is_spelled_out():
    with pytest.raises(UsageError, match="from 1 to"):
        parse_dims("1..999999999999")


@pytest.mark.parametrize("seed", range(50))
def test_written_ranges_are_read_back(seed):
    rng = random.Random(seed)
    starts = rng.sample(range(1, 300), rng.randint(1, 4))
    ranges = [range(start, start + rng.randint(1, 50), rng.randint(1, 9)) for start in starts]
    text = rng.choice([",", ", ", "，"]).join(f"{r.start}..{r.stop - 1}:{r.step}" for r in ranges)
    assert parse_dims(text) == sorted(set().union(*ranges))


def test_any_text_gives_ascending_dims_or_a_usage_error():
    rng = random.Random(0)
    parsed = []
    for _ in range(2000):
        text = "".join(rng.choices(["1", "7", "0", "..", ".", ",", ":", " ", "-", "²", "e"], k=4))
        try:
            parsed.append(parse_dims(text))
        except UsageError:
            continue
    assert len(parsed) > 100
    assert all(dims == sorted(set(dims)) and 0 < dims[0] <= dims[-1] <= MAX_DIMS for dims in parsed)


def test_energy():
    assert parse_energy("0.9, 80%,1") == [0.8, 0.9, 1]
    assert parse_energy(0.5) == [0.5]


@pytest.mark.parametrize("text", ["", "0", "95", "0,95", "nan", "much", "-0.5", "%"])
def test_malformed_energy_is_refused(text):
    with pytest.raises(UsageError, match="energy"):
        parse_energy(text)


def test_split():
    assert parse_split(" First: 05") == ("first", (5,), "first:5")
    assert parse_split("random：1..9").numbers == tuple(range(1, 10))
    assert parse_split("random:6,2，4").numbers == (2, 4, 6)
    assert parse_split("random:80%,.05").numbers == (0.05, 0.8)
    assert parse_split("LOO").kind == "loo"


@pytest.mark.parametrize(
    "text",
    [
        "first",
        "first:0",
        "first:-1",
        "5",
        "last:5",
        "kfold:1",
        "kfold:2..5",
        "first:9..1",
        "",
        "random:100%",
        "random:0%",
        "random:2,50%",
        "random:1.5",
    ],
)
def test_malformed_split_is_refused(text):
    with pytest.raises(UsageError, match="split"):
        parse_split(text)
