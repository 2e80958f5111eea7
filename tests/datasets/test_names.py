import random

import pytest

from eigenfaces import DataError
from eigenfaces.datasets.names import choose_people, natural_key, spelled_as

EVERYONE = ["s1", "s2", "s10", "张三"]


@pytest.mark.parametrize("seed", range(20))
def test_numbers_sort_by_value_whatever_the_padding_and_case(seed):
    rng = random.Random(seed)
    numbers = sorted(rng.sample(range(2000), 30))
    names = [f"{rng.choice('sS')}{number:0{rng.randint(1, 4)}}.pgm" for number in numbers]
    assert sorted(rng.sample(names, 30), key=natural_key) == names


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [("s10, S1", ["s1", "s10"]), ("张三，s2", ["s2", "张三"]), ("first:2", ["s1", "s2"])],
)
def test_people_are_chosen_in_the_order_of_the_data(wanted, chosen):
    assert choose_people(EVERYONE, wanted, "faces") == chosen


@pytest.mark.parametrize(("wanted", "cause"), [("s1,s3", "no person 's3'"), ("first:5", "first:4")])
def test_people_who_are_not_there(wanted, cause):
    with pytest.raises(DataError, match=cause):
        choose_people(EVERYONE, wanted, "faces")


def test_one_person_is_known_under_other_gaps():
    labels = ["ben_afflek", "BEN-AFFLEK", "Lina", "1", "11"]
    assert (
        spelled_as(["Ben Afflek", "Li Na", "-1", "1_1"], labels) == ["Ben Afflek"] * 2 + labels[2:]
    )
