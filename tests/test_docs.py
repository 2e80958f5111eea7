"""Runs every example in the manual, page by page."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
    if re.search("```(sh|python)", page.read_text("utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(cli, page):
    n_run = 0
    for language, code in re.findall(
        r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL
    ):
        if language == "python":
            exec(code, {})
            n_run += 1
        for line in re.findall("^eigenfaces (.*)", code, re.MULTILINE) if language == "sh" else []:
            n_run += bool(cli(*shlex.split(line, comments=True)).out)
    assert n_run > 0


def test_the_readme_shows_what_evaluate_prints(cli):
    assert cli("evaluate").out in (ROOT / "README.md").read_text("utf-8")
