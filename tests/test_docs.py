"""Runs every example in the manual, page by page, and checks what it is said to print."""

import re
import shlex
from pathlib import Path

import pytest

from eigenfaces.choices import STEPS

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data/README.md"]
A_COUNT_OF_RIGHT_ANSWERS = r"\d+ of \d+(,| +right| +\d+\.\d+%)"


def blocks(page):
    return re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def check(printed, promised, example):
    """`promised` is what follows `# prints:`, with `;` between its pieces."""
    printed = " ".join(printed.split())
    assert printed, example
    assert promised or not re.search(A_COUNT_OF_RIGHT_ANSWERS, printed), f"{example}\n{printed}"
    for piece in promised.split(";") if promised else []:
        assert re.search(rf"(?<!\d){re.escape(piece.strip())}(?!\d)", printed), (
            f"{example}\n{printed}"
        )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"sh", "python"} & dict(blocks(page)).keys()],
    ids=lambda page: page.name,
)
def test_examples_print_what_the_page_says(cli, capsys, page):
    n_run, names = 0, {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
            n_run += 1
            if printed := capsys.readouterr().out:
                check(printed, re.search("# prints: (.*)", code)[1], code)
        else:
            for line, promised in re.findall("^eigenfaces (.*)\n(?:# prints: (.*))?", code, re.M):
                check(cli(*shlex.split(line, comments=True)).out, promised, line)
                n_run += 1
    assert n_run > 0


def test_the_readme_shows_what_evaluate_prints(cli):
    assert cli("evaluate").out in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)'
    for file, anchor in re.findall(links, page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_python_page_has_an_example_of_every_estimator():
    examples = "".join(code for _, code in blocks(ROOT / "docs/python.md"))
    for steps in STEPS.values():
        for path in steps.values():
            assert f"ef.{path.partition(':')[2]}(" in examples
