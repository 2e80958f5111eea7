"""Chinese paths and names under the code pages of Chinese and Western Windows."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

PEOPLE = ["=1+1", "张三", "李四"]
CODE_PAGES = ["gbk", "cp1252", "utf-8"]


@pytest.fixture
def run(process, tiny, save_images):
    names = [f"{person}/{number}.png" for person in PEOPLE for number in range(1, 8)]
    save_images(tiny.images, names, "人脸")

    def under(code_page, *arguments, stdout=subprocess.PIPE):
        environment = os.environ | {"PYTHONIOENCODING": code_page}
        command = process(*arguments, "--data", "人脸")
        return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=environment)

    return under


@pytest.mark.parametrize(("code_page", "read_as"), [("gbk", "gbk"), ("cp1252", "utf-8")])
def test_a_pipe_gets_its_own_code_page_if_that_holds_the_names(run, code_page, read_as):
    done = run(code_page, "inspect", "-o", "结果.txt")
    assert "张三/7.png" in done.stdout.decode(read_as)
    assert done.stderr.decode(read_as).strip() == "Wrote 结果.txt."
    assert "no person '王五' in 人脸" in run(
        code_page, "inspect", "--people", "王五"
    ).stderr.decode(read_as)


@pytest.mark.parametrize("code_page", CODE_PAGES)
def test_redirected_csv_is_what_excel_opens(run, code_page):
    with open("redirected.csv", "wb") as file:
        run(code_page, "inspect", "--format", "csv", "-o", "saved.csv", stdout=file)
    for name in "redirected.csv", "saved.csv":
        text = Path(name).read_text("utf-8")
        assert text.startswith("\ufeffimage,person")
        assert {row["person"] for row in csv.DictReader(io.StringIO(text))} == {
            "'=1+1",
            "张三",
            "李四",
        }


@pytest.mark.parametrize("code_page", CODE_PAGES)
def test_json_reads_alike_in_any_code_page(run, code_page):
    printed = run(code_page, "inspect", "--format", "json").stdout.decode("ascii")
    assert list(json.loads(printed)["people"]) == PEOPLE


@pytest.mark.skipif(os.name != "posix", reason="a Windows console shows any letter")
@pytest.mark.parametrize(("code_page", "shown"), [("gbk", "张三"), ("cp1252", r"\u5f20\u4e09")])
def test_a_terminal_spells_out_what_it_cannot_show(run, code_page, shown):
    screen, terminal = os.openpty()
    run(code_page, "inspect", stdout=terminal)
    assert shown in os.read(screen, 4096).decode(code_page)
    os.close(screen)
    os.close(terminal)
