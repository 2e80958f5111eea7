import random
import re
from itertools import product

import pytest

from eigenfaces.datasets.filenames import (
    UnclearError,
    pattern_advice,
    people_by_pattern,
    people_in_names,
)
from eigenfaces.datasets.names import natural_key

NAMES = ["Alice", "Bob Lee", "Bob_Dylan_Jr", "张三", "李四光", "José", "O'Neil"]
MOODS = ["happy", "sad", "wink", "glasses", "leftlight", "normal"]

# Each gives a file's name and its person from the numbers of the person, the image and the file.
FORMS = [
    lambda p, n, k: (f"s{p}_{n}", f"s{p}"),
    lambda p, n, k: (f"{p}-{n:02}", f"{p}"),
    lambda p, n, k: (f"{p} ({n})", f"{p}"),
    lambda p, n, k: (f"subject{p:02}.{MOODS[n - 1]}", f"subject{p:02}"),
    lambda p, n, k: (f"{'MW'[p % 2]}-{p // 2:03}-{n:02}", f"{'MW'[p % 2]}-{p // 2:03}"),
    lambda p, n, k: (f"yaleB{p:02}_P00A+{n:03}E+{n % 2}0", f"yaleB{p:02}"),
    lambda p, n, k: (f"User.{p}.{n}", f"User.{p}"),
    lambda p, n, k: (f"2024_s{p}p{n}", f"2024_s{p}"),
    lambda p, n, k: (f"{p:03}A{n:02}", f"{p:03}"),
    lambda p, n, k: (f"{k:03}_{p}", f"{p}"),
    lambda p, n, k: (f"img{k}_s{p}", f"s{p}"),
    lambda p, n, k: (f"{k}_s{p}_{n}", f"s{p}"),
    lambda p, n, k: (f"{k}_{NAMES[p - 1]}", NAMES[p - 1]),
    lambda p, n, k: (f"{NAMES[p - 1]}_{n:04}", NAMES[p - 1]),
    lambda p, n, k: (f"{NAMES[p - 1]}{k}", NAMES[p - 1]),
    lambda p, n, k: (NAMES[p - 1] + f" ({n})" * (n > 1), NAMES[p - 1]),
    lambda p, n, k: (f"{'abcdefg'[p - 1] * 3}_{MOODS[n - 1]}", "abcdefg"[p - 1] * 3),
]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("form", FORMS)
def test_people_are_read_back_from_generated_names(form, seed):
    rng = random.Random(seed)
    people = sorted(rng.sample(range(1, 8), rng.randint(2, 7)))
    images = [(person, n) for person in people for n in range(1, rng.randint(3, 7))]
    named = dict(form(person, n, serial) for serial, (person, n) in enumerate(images, 1))
    stems = sorted(named, key=natural_key)
    assert people_in_names(stems) == [named[stem] for stem in stems]


@pytest.mark.parametrize(
    "stems",
    [
        "orl001 orl002 orl003 orl004",
        "1 2 3 4",
        "s1_1 s1_2 s1_3",
        "IMG_0001 IMG_0002 DSC_0001 DSC_0002",
        "PXL_20240101_1 PXL_20240101_2 PXL_20240102_1 PXL_20240102_2",
    ],
)
def test_names_that_do_not_say(stems):
    assert people_in_names(stems.split()) is None


@pytest.mark.parametrize(
    "form",
    [
        "{who}_{day}_{n}",
        "{who}_{mood}_{n}",
        "{n}_{who}",
        "{n}_s{p}",
        "img{n}_s{p}",
        "session{day}_s{p}_{n}",
        "2023-05-{n}_{who}",
        "{day}班_{who}_{n}",
        "{who}_{mood}{who}",
        "{mood}_{p}",
        "{mood}_{who}",
        "{mood}{n}_s{p}",
        "take{day}_subject{p}",
        "{mood}x_10{p}",
    ],
)
def test_names_with_two_readings_get_a_pattern_that_works(form):
    person_in = {
        form.format(who=who, p=p, day=day, mood=mood, n=n): who
        for (p, who), day, mood, n in product(enumerate(["ann", "bob", "cyd"]), "12", MOODS, "1234")
    }
    with pytest.raises(UnclearError):
        people_in_names(list(person_in))
    names = [f"{stem}.png" for stem in person_in]
    readings = [people_by_pattern(p, names) for p in re.findall('"(.*?)"', pattern_advice(names))]
    assert any(
        len(set(people)) == len(set(zip(people, person_in.values(), strict=True))) == 3
        for people in readings
    )


@pytest.mark.parametrize(
    ("stems", "people"),
    [
        ("Al_Gore_0001,Al_Pacino_0001,Li_Na_0001,Li_Si_0001", "Al_Gore,Al_Pacino,Li_Na,Li_Si"),
        ("Ann,Ann copy,Ann copy 2,Bob - Copy (2),Bob - 副本", "Ann,Ann,Ann,Bob,Bob"),
        ("Ann_1,Ann_2,Ann_2 (1),Bob_1,Bob_2", "Ann,Ann,Ann,Bob,Bob"),
    ],
)
def test_shared_first_names_and_copies(stems, people):
    assert people_in_names(stems.split(",")) == people.split(",")


def test_surnames_that_recur_are_not_taken_for_conditions():
    people = ["zhang_wei", "zhang_min", "li_wei", "li_min", "wang_fang"]
    stems = [f"{person}_{mood}" for person in people for mood in MOODS]
    with pytest.raises(UnclearError):
        people_in_names(stems)
    assert "for 5 (zhang_wei" in pattern_advice([f"{stem}.png" for stem in stems])


def test_the_later_half_of_each_person_s_images():
    assert (
        people_in_names(["ann6", "ann7", "ann8", "bob6", "bob7", "bob8"])
        == ["ann"] * 3 + ["bob"] * 3
    )


def test_known_people_are_not_taken_from_bare_serial_numbers():
    assert people_in_names(["1", "2", "3"], ["1", "2", "3"]) is None
    assert people_in_names(["006_1", "016_2"], ["1", "2", "6", "16"]) == ["1", "2"]
    with pytest.raises(UnclearError):
        people_in_names(["1_2", "2_3", "3_1"], ["1", "2", "3"])


def test_known_people_settle_one_image_each():
    assert people_in_names(["S1_3", "s2_7", "s10_3"], ["s1", "s2", "s10"]) == ["s1", "s2", "s10"]
    assert people_in_names(["s2_6", "s2_7"], ["s1", "s2"]) == ["s2", "s2"]


def test_any_names_give_a_person_each_or_no_answer():
    rng = random.Random(0)
    answered = 0
    for _ in range(1500):
        stems = {"".join(rng.choices("ab12_ (.张", k=rng.randint(1, 5))) for _ in range(5)}
        try:
            people = people_in_names(sorted(stems))
        except UnclearError:
            continue
        if people:
            answered += 1
            assert len(people) == len(stems)
            assert all(people)
    assert answered > 100
