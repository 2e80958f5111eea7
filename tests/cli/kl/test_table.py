from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose


@pytest.fixture
def classes():
    Path("tall.txt").write_text("180 80\n175 72\n178 70\n")
    Path("short.txt").write_text("160 50\n155 52\n163 55\n")
    Path("test.txt").write_text("179 75 1\n158 51 2\n159 53 1\n")
    return "kl", "table", "tall.txt", "short.txt"


def test_steps_end_with_the_diagonal_covariance(cli):
    Path("p.txt").write_text("1 -1\n2 2\n-1 1\n-2 -2\n")
    text = cli("kl", "table", "p.txt", "--steps", "--plot", "p.png").out
    assert "4 samples of 2 features" in text
    assert "L^2 - 5 L + 4 = 0" in text
    assert "which is diagonal\n  4  0\n  0  1\n" in text


def test_projected_and_rebuilt_rows(cli):
    Path("p.txt").write_text("1 3 5\n2 4 6\n")
    command = "kl", "table", "p.txt", "--transpose", "--energy", 0.9, "-o", "rows.csv"
    assert cli.json(*command, "--ddof", 1)["eigenvalues"] == pytest.approx([8, 0])
    assert_allclose(np.loadtxt("rows.csv", skiprows=1, encoding="utf-8"), [-(8**0.5), 0, 8**0.5])
    cli(*command, "--rebuilt")
    assert_allclose(
        np.loadtxt("rows.csv", delimiter=",", skiprows=1, encoding="utf-8"),
        [[1, 2], [3, 4], [5, 6]],
    )


def test_test_classes_are_the_files_in_the_order_given(cli, classes):
    text = cli(*classes, "--test", "test.txt", "--plot", "p.png").out
    assert "1 = tall (3), 2 = short (3)" in text
    assert text.count("2 of 3") == 3
    assert (
        cli("kl", "table", "short.txt", "tall.txt", "--test", "test.txt").out.count("1 of 3") == 3
    )


def test_errors_of_each_class(cli, classes):
    _, tested = cli.json(*classes, "--test", "test.txt")["directions"][2]["results"]
    assert tested["classes"] == [
        {"class": "tall", "correct": 1, "total": 2, "error_rate": 0.5},
        {"class": "short", "correct": 1, "total": 1, "error_rate": 0},
    ]


def test_a_plot_names_its_axes_and_its_lines(cli):
    Path("a.csv").write_text("Height in centimetres,$w$,class\n1,2,a\n2,1,a\n5,7,b\n6,5,b\n")
    cli("kl", "table", "a.csv", "--plot", "classes.svg")
    cli("kl", "table", "a.csv", "--ignore-column", "class", "--plot", "axes.svg")
    for file, line in ("classes.svg", "the boundary between classes"), ("axes.svg", "KL axis u2"):
        for words in "Height in centimetres", "$w$", line:
            assert f">{words}" in Path(file).read_text("utf-8")


def test_classes_from_a_column(cli):
    Path("all.csv").write_text(
        "sex,h,w,age\nM,180,80,3\nM,175,72,5\nm,178,70,4\nF,160,50,4\nF,155,52,3\n"
    )
    Path("same.csv").write_text("sex,h,w,age\nF,158,51,3\n")
    Path("last.csv").write_text("158,51,3,F\n")
    tests = "--test", "same.csv", "--test", "last.csv"
    document = cli.json(
        "kl", "table", "all.csv", "--label-column", "SEX", *tests, "--plot", "p.svg"
    )
    assert (document["features"], document["classes"]) == (3, ["F", "M"])
    assert [result["correct"] for result in document["directions"][0]["results"]] == [5, 1, 1]


@pytest.mark.parametrize(
    ("more", "status", "words"),
    [
        ("test.txt", 1, "after --test"),
        ("tall.txt", 1, "given twice"),
        ("--test tall.txt", 1, "then the class"),
        ("--dims 3", 1, "there are 2"),
        ("--covariance", 2, "one matrix"),
        ("-o tall.txt", 2, "being read"),
    ],
)
def test_bad_tables(cli, classes, more, status, words):
    assert words in cli.refuses(*classes, *more.split(), status=status)


def test_a_first_row_with_a_remark_is_not_dropped(cli):
    rows = "M,180,80,estimated\nM,175,72\nF,160,50\nF,155,52\n"
    Path("headed.csv").write_text(f"sex,h,w\n{rows}")
    assert "Line" in cli.refuses("kl", "table", "headed.csv", "--label-column", 1)
    Path("bare.csv").write_text(rows)
    assert (
        "Line 1 of bare.csv is taken for a title"
        in cli("kl", "table", "bare.csv", "--label-column", 1).err
    )


def test_a_kernel_on_many_samples_gives_the_same_shares(cli, request):
    np.savetxt("cloud.txt", np.random.default_rng(0).normal(size=(300, 3)))
    whole = cli.json("kl", "table", "cloud.txt", "--kernel", "rbf")
    request.getfixturevalue("all_is_large")
    leading = cli.json("kl", "table", "cloud.txt", "--kernel", "rbf")
    for key in "eigenvalues", "energy", "truncation_error":
        assert_allclose(leading[key], whole[key][:10])


def test_classes_in_the_wrong_order_are_pointed_out(cli, classes):
    Path("test.txt").write_text("179 75 1\n158 51 2\n")
    assert "other order" not in cli(*classes, "--test", "test.txt").err
    assert "other order" in cli("kl", "table", "short.txt", "tall.txt", "--test", "test.txt").err


MEASURED = np.random.default_rng(0).normal(9, 1, (12, 2)).round(2)


def write_labelled(name, labels, header="", rows=MEASURED):
    lines = [f"{a},{b},{label}\n" for (a, b), label in zip(rows, labels, strict=True)]
    Path(name).write_text(header + "".join(lines))


def test_a_column_of_classes_never_passes_as_a_feature(cli):
    write_labelled("bare.csv", [1, 2, 3] * 4)
    assert "--label-column 3" in cli.refuses("kl", "table", "bare.csv")
    assert cli.json("kl", "table", "bare.csv", "--ignore-column", "none")["features"] == 3
    write_labelled("headed.csv", [1, 2, 3] * 4, "a,b,Class\n")
    write_labelled("one.csv", [1] * 6, rows=MEASURED[:6])
    write_labelled("two.csv", [2] * 6, rows=MEASURED[6:])
    for files in ["bare.csv", "--label-column", 3], ["headed.csv"], ["one.csv", "two.csv"]:
        assert_allclose(cli.json("kl", "table", *files)["matrix"], np.cov(MEASURED.T, ddof=0))


@pytest.mark.parametrize("classes", [["#1", "#2"], ["#1", "B"], ["%a", "%b"]])
def test_a_class_may_begin_like_a_comment(cli, classes):
    lines = [f"{classes[n % 2]},{a},{b}" for n, (a, b) in enumerate(MEASURED)]
    Path("a.csv").write_text("\n".join(["# measured in May", *lines]))
    document = cli.json("kl", "table", "a.csv", "--label-column", 1)
    assert (document["samples"], document["classes"]) == (12, classes)


@pytest.mark.parametrize(
    ("heading", "encoding", "options"),
    [
        ("Temp °C", "cp1252", []),
        ("身高", "gbk", []),
        ("张喆", "gbk", []),
        ("Рост", "cp1251", ["--encoding", "cp1251"]),
    ],
)
def test_the_output_says_how_the_table_was_read(cli, heading, encoding, options):
    Path("a.csv").write_bytes(f"id;{heading};b\n7;1,5;2\n9;3;5\n".encode(encoding))
    text = cli("kl", "table", "a.csv", *options).out
    assert f"{heading}, b\n" in text
    assert "semicolons; decimal comma; header on line 1; column 1 (id) left out" in text


def test_a_matrix_with_named_rows(cli):
    Path("c.csv").write_text(",a,b\na,1,0.5\nb,0.5,1\n")
    assert cli.json("kl", "table", "c.csv", "--covariance")["eigenvalues"] == pytest.approx(
        [1.5, 0.5]
    )
