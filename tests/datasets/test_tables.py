import random
import re
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from eigenfaces import DataError, load_table

ROWS = [[1.5, -2], [3, 4000.25], [5, 6]]


def read(text, encoding="utf-8", **options):
    Path("table.txt").write_bytes(text.encode(encoding))
    return load_table("table.txt", **options)


@pytest.mark.parametrize(
    "text",
    [
        "  1.5   -2\n 3\t4000.25\n\n5 6 \n",
        "1.5\t-2\t\n3\t4000.25\n\t\t\n5\t6\t",
        "1.5\t\t-2\n3\t\t4000.25\n5\t\t6",
        "(1.5, -2)\n(3, 4000.25)\n(5, 6)",
        "1,5;-2\r\n3;4.000,25\r\n5;6\r\n;",
        '"1,5",-2\n3,"4000,25"\n5,6',
        '1.5,-2\n3,"4,000.25"\n5,6',
        "1.5，\u22122\n3，４０００．25\n5，6",
        "Table 1\n\nx y\n1.5 -2\n3 4000.25\n5 6",
        "Samples of 3 May,\nheight,weight\ncm,kg\n1.5,-2\n3,4000.25\n5,6",
        "sep=;\nx;y\n1.5;-2\n# a comment\n3;4000.25\n5;6",
        "1,5;-2\n3;4 000,25\n5;6",
        "1.5,-2;\n3,4000.25;\n5,6;",
        "Table 1\n1.5 -2\n3 4000.25\n5 6",
        "#,x,y\n1,1.5,-2\n2,3,4000.25\n3,5,6",
        "1,5\t-2\n3\t4 000,25\n5\t6",
        "1,5;-2\n3;4\u202f000,25\n5;6",
        "3/2 -4/2\n3 16001/4\n5 6",
        "x;y\n3/2;-2\n3;4000,25\n5/1;6",
        "1.5|-2\n3|4'000.25\n5|6",
        "1.5\t\t-2\n3\t4000.25\n5\t\t\t6",
        '"","x","y"\n"Aa",1.5,-2\n"Bb",3,4000.25\n"Cc",5,6',
        '"x" "y"\n"Aa" 1.5 -2\n"Bb" 3 4000.25\n"Cc" 5 6',
        "x,y,StudentID\n1.5,-2,77\n3,4000.25,12\n5,6,40",
        ",0,1\n4,1.5,-2\n9,3,4000.25\n2,5,6",
        "x,y\n1.5,-2\n#9,9\n3,4000.25\n5,6",
        ",6,24\nAa,1.5,-2\nBb,3,4000.25\nCc,5,6",
        ",x,y\n0,1.5,-2\n1,3,4000.25\n2,5,6",
    ],
)
def test_tables_as_people_save_them(text):
    assert_array_equal(read(text), ROWS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings(encoding):
    assert_array_equal(read("身高体重表\n身高\t体重\n1.5\t-2\n3\t4000.25\n5\t6\n", encoding), ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"1/{day},{day % 3}.5\n" for day in range(2, 9)),
        "date,x\n3/14,1\n3/5,7\n",
        "x,pressure\n1,152/65\n7,120/80\n4,131/77\n",
        "3/1 5\n3/2 4\n3/3 7\n",
        "1/2 1\n3/2 0\n1/4 2",
        "when,x\n1/2,9.5\n1/3,8.6\n1/4,8.1\n",
    ],
)
def test_dates_and_codes_are_not_taken_for_fractions(text):
    with pytest.raises(DataError, match="may hold dates or codes"):
        read(text)
    assert read(text, ignore_column="none").shape[1] == 2


def test_fractions_beside_other_cells_with_a_slash(cli):
    assert read("1/2 1\n3 0\n1/4 2")[:, 0].tolist() == [0.5, 3, 0.25]
    assert_array_equal(read("month,x\n2023/1,1/2\n2023/2,3\n2023/3,4"), [[0.5], [3], [4]])
    assert_array_equal(read("city,1/22,1/23\nAa,1,2\nBb,3,4\nCc,5,0"), [[1, 2], [3, 4], [5, 0]])
    with pytest.raises(DataError, match="may be a header"):
        read("1/22,1/23\n1,2\n3,4")
    Path("classes.csv").write_text("x,class\n1,1/3\n2,1/3\n7,2/3\n9,2/3\n")
    assert cli.json("kl", "table", "classes.csv")["classes"] == ["1/3", "2/3"]
    Path("matrix.txt").write_text("1/20 1/40\n1/40 1/20\n")
    eigenvalues = cli.json("kl", "table", "matrix.txt", "--covariance")["eigenvalues"]
    assert eigenvalues == pytest.approx([3 / 40, 1 / 40])


def test_samples_in_columns():
    assert_array_equal(read("height 1.5 3 5\nweight -2 4000.25 6", transpose=True), ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n4,,6\n7,8,9", "Line 2, column 2 .* is empty"),
        ("1\t2\t3\n\n4\t\t6\n7\t8\t9", "Line 3, column 2 .* is empty"),
        ("x y\n1 2\n3\n4 5", "Line 3, column 2 .* is empty"),
        ("x,y,z\n1,2,\n3,4,\n", "Line 2, column 3 .* is empty"),
        ("1,x\n3,4\n5,6", "Line 1, column 2 .* 'x', not a number"),
        ("1,2\nnan,4\n5,6", "Line 2, column 1 .* 'nan', not a number"),
        ("1,2\n3,4\n5,6\nTotal,12", "Line 4 .* sums up"),
        ("1,2,a\n3,4,b", "label_column=3"),
        ("x,y,c\n,2,a\n3,4,b\n5,6,a", "Line 2, column 1 .* is empty"),
        ("1,2\n#DIV/0!,4\n5,6", "Line 2, column 1 .* not a number"),
        ("NaN,NaN\n3,4\n5,6", "Line 1, column 1"),
        ("1/0 3\n3 4\n5 6", "Line 1, column 1"),
        ("#N/A,#N/A\n3,4\n5,6", "Line 1, column 1"),
        ("who,x\na,1\nb,2\nMean,1.5\nStd. dev.,0.5", "Line 4 .* sums up"),
        ("x,姓名\n1,甲\n2,乙\n1.5,平均分", "Line 4 .* sums up"),
        ("who,x\na,1\nb,2\nMax,2\nMin,1", "Line 4 .* sums up"),
        ("height\n9,58\n8,62", 'decimal=","'),
        ("1,500;2\n3,250;4", "decimal"),
        ("x,y\nabout,1,so\n3,4\n5,6", "Line 2, column 1"),
        ("46;900\n81;4.295", "decimal"),
        ("46\t900\n81\t4.295", "decimal"),
        ("1,2\n3,4_0", "Line 2, column 2"),
        ("who,x\na,1\nb,2\nTotal,3", "Line 4 .* sums up"),
        (
            "gene,0,6,24\n" + "".join(f"g{c},{ord(c) % 7},30,{ord(c) % 40}\n" for c in "abcdef"),
            "header=True",
        ),
        ("only words", "no row of plain numbers"),
        ("", "no row of plain numbers"),
    ],
)
def test_a_bad_cell_is_named(text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_the_user_settles_the_decimal_mark():
    assert read("1,500;2", decimal=",")[0, 0] == 1.5
    assert read("1,500;2", decimal=".")[0, 0] == 1500


@pytest.mark.parametrize("seed", range(200))
def test_written_tables_are_read_back(seed):
    rng = random.Random(seed)
    separator, mark = rng.choice(
        [(",", "."), (", ", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", "."), ("  ", ",")]
    )
    width = rng.randint(2, 5)
    rows = np.round(
        [[rng.uniform(-300, 300) for _ in range(width)] for _ in range(rng.randint(2, 9))],
        rng.randint(0, 2),
    )
    lines = rng.choice([[], ["Measurements"], ["Lab work, second part", ""]])
    lines += rng.choice([[], [separator.join("abcde"[:width])]])
    for row in rows:
        lines.append(
            separator.join(f"{x:g}".replace(".", mark) for x in row)
            + rng.choice(["", separator, "\n"])
        )
    assert_array_equal(read(rng.choice(["\n", "\r\n"]).join(lines)), rows)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_damaged_byte_is_refused_or_stays_in_its_cell(separator, seed):
    """Text has no checksum, so a digit may change. No other row or column may, or go missing."""
    rng = random.Random(seed)
    rows = np.array([[rng.randint(1000, 99999) / 100 for _ in range(3)] for _ in range(8)])
    header = f"age{separator}height{separator}weight\n".encode() if seed % 2 else b""
    body = "".join(separator.join(f"{x:.2f}" for x in row) + "\n" for row in rows).encode()
    n_refused = 0
    for _ in range(150):
        damaged = bytearray(body)
        # A comment mark would rightly hide its line.
        damaged[rng.randrange(len(body))] = rng.choice([b for b in range(256) if b not in b"#%"])
        Path("table.txt").write_bytes(header + damaged)
        try:
            found = load_table("table.txt")
        except DataError as error:
            n_refused += "table.txt" in str(error)
            continue
        assert found.shape == rows.shape, damaged
        assert np.count_nonzero(found != rows) <= 1, damaged
    assert n_refused > 100


MEASURED = np.random.default_rng(0).normal(9, 1, (12, 3)).round(2)


def lines_of(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,2021", "400,450,520"])
def test_a_header_of_numbers(header):
    assert_array_equal(read(f"{header}\n{lines_of(MEASURED)}"), MEASURED)
    assert len(read(f"{header}\n{lines_of(MEASURED)}", header=False)) == 13


@pytest.mark.parametrize("first", ["8,9,10", "1043.5,877.5,2210.5"])
def test_a_row_that_may_be_a_header_is_asked_about(first):
    text = f"{first}\n{lines_of(MEASURED)}"
    with pytest.raises(DataError, match=r"Line 1 .* header=True or header=False"):
        read(text)
    assert_array_equal(read(text, header=True), MEASURED)


@pytest.mark.parametrize(
    "rows",
    [
        np.arange(12).reshape(4, 3),
        np.arange(1, 25).reshape(12, 2),
        [(0, 0), (0, 1), (1, 0), (1, 1)],
        [(1, 2, 3), (4, 5, 7), (2, 2, 9)],
        [(160 + n * 7 % 23, 50 + n * 5 % 31) for n in range(30)],
    ],
)
def test_a_textbook_s_whole_numbers_are_all_data(cli, rows):
    assert_array_equal(read(lines_of(rows)), rows)
    assert cli.json("kl", "table", "table.txt")["features"] == len(rows[0])


@pytest.mark.parametrize(
    "numbers", [range(1, 13), range(101, 137, 3), [20230000 + n * 37 % 100 for n in range(12)]]
)
def test_a_column_that_may_number_the_rows_is_asked_about(numbers):
    text = "who,a,b,c\n" + lines_of([n, *row] for n, row in zip(numbers, MEASURED, strict=True))
    with pytest.raises(DataError, match=r'ignore_column=1.*ignore_column="none"'):
        read(text)
    assert_array_equal(read(text, ignore_column="who"), MEASURED)
    assert read(text, ignore_column="none").shape == (12, 4)


def test_nitric_oxide_is_no_row_number():
    assert read("NO,NO2\n41,3\n92,5\n17,4").shape == (3, 2)


def test_marks_between_thousands():
    assert read("46;900\n81;4.295", decimal=",")[1, 1] == 4295
    assert read("1.234.567;900\n81;4.295")[1, 1] == 4295
    assert read("0.5;900\n81;4.295")[1, 1] == 4.295


def test_one_column_with_a_decimal_comma():
    assert_array_equal(read("1,5\n2,05\n3"), [[1.5], [2.05], [3]])
    assert_array_equal(read("1,5\n2,25", decimal=","), [[1.5], [2.25]])


def test_a_name_or_a_class_is_no_summary(cli):
    assert read("who,x\nAnn,1\nBob,2\nMax,3").shape == (3, 1)
    Path("wines.csv").write_text("class,x\ngood,1\naverage,2\ngood,3\naverage,5\n")
    assert cli.json("kl", "table", "wines.csv")["classes"] == ["average", "good"]


def test_a_table_with_a_margin():
    assert_array_equal(read(lines_of(["", "", *row] for row in MEASURED)), MEASURED)
    assert_array_equal(read("Scores,,,\n" + lines_of(["", *row] for row in MEASURED)), MEASURED)
    assert_array_equal(read(",,0,1\n,a,1.5,-2\n,b,3,4000.25\n,c,5,6"), ROWS)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ["#DIV/0!", "#N/A"], *ROWS], "Line 4, column 1 .* '#DIV/0!'"),
        ([[*row, "=A1*B1"] for row in ROWS], "formula in C1 .* never calculated"),
    ],
)
def test_cells_without_a_value_are_refused(workbook, rows, message):
    workbook("table.xlsx", rows)
    with pytest.raises(DataError, match=message):
        load_table("table.xlsx")


def test_hidden_sheets_and_merged_classes(cli, workbook):
    book = openpyxl.Workbook()
    book.active.append([7, 7, "=A1"])
    sheet = book.create_sheet("new")
    book.active.sheet_state, book.active = "hidden", 1
    for row in ["Title"], ["class", "x"], ["A", 1], [None, 2], ["B", 6], [None, 7]:
        sheet.append(row)
    for cells in "A1:B1", "A3:A4", "A5:A6":
        sheet.merge_cells(cells)
    book.save("table.xlsx")
    document = cli.json("kl", "table", "table.xlsx")
    assert (document["classes"], document["mean"]) == (["A", "B"], [4])


def test_a_workbook(workbook):
    workbook(
        "table.xlsx", [["Class 3"], [], [None, "身高", "体重"], *([None, *row] for row in ROWS)]
    )
    assert_array_equal(load_table("table.xlsx"), ROWS)
    Path("table.xlsx").write_bytes(Path("table.xlsx").read_bytes()[:-200])
    with pytest.raises(DataError, match="cut off"):
        load_table("table.xlsx")


def test_a_workbook_past_the_limit_is_refused_before_it_is_opened(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save("far.xlsx")
    calamine = pytest.importorskip("python_calamine", exc_type=ImportError)
    book.active["XFD1000000"].value, book.active["XFD1000000"].style = None, "Good"
    book.save("formatted.xlsx")
    assert load_table("formatted.xlsx").tolist() == [[1]]
    monkeypatch.setattr(calamine, "CalamineWorkbook", None)
    with pytest.raises(DataError, match="limit of 30,000,000 cells"):
        load_table("far.xlsx")


@pytest.mark.parametrize(
    ("command", "line", "n_lines"),
    [
        ("kl table", "1," * 3000 + "1", 700),
        ("kl table --kernel rbf", "1.25,2.5", 600_000),
        ("inspect --data", "s1/1.pgm;1", 600_000),
    ],
    ids=["wide", "kernel", "list"],
)
def test_a_long_text_past_a_limit_is_refused_before_it_is_split(cli, command, line, n_lines):
    Path("long.csv").write_text(f"{line}\n" * n_lines)
    tracemalloc.start()
    error = cli.refuses(*command.split(), "long.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert re.search("past the limit|at most 5,000", error)
    assert peak < 100e6
