import json
import re
import shlex
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

INSPECTION = """<script>
onload = async () => {
  const images = [...document.images];
  const plots = images.filter(image => image.src.includes("svg"));
  const parsed = await Promise.all(plots.map(async plot =>
    new DOMParser().parseFromString(await (await fetch(plot.src)).text(), "image/svg+xml")));
  document.body.textContent = JSON.stringify({
    widths: images.map(image => image.naturalWidth),
    overflow: document.documentElement.scrollWidth - innerWidth,
    text: document.body.innerText,
    plots: parsed.map(plot => [...plot.querySelectorAll("text")].map(text => text.textContent)),
  });
};
</script>"""


@pytest.fixture
def page(cli, orl, save_images):
    people = {"s1": "张三", "s2": "a&amp;b", "s3": "$x$", "s4": "_d"}
    names = [f"{people[label]}/{n % 10}.png" for n, label in enumerate(orl.labels[:40])]
    save_images(orl.images[:40], names, "人脸 库")
    cli("report", "--data", "人脸 库", "--dims", "1..3")
    return Path("report.html").read_text("utf-8")


def test_the_page_stands_alone_and_its_command_reproduces_it(cli, page):
    assert len(re.findall("<h2>", page)) == 13
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', page))
    assert "a&amp;b" not in page
    [command] = re.findall("<pre>(.*)</pre>", page)
    Path("report.html").unlink()
    cli(*shlex.split(unescape(command))[1:])
    assert Path("report.html").read_text("utf-8") == page


@pytest.mark.parametrize(
    "options",
    [
        "--preset accurate --split kfold:2",
        "--method none",
        "--method 2dpca --dims 1",
        "--people s1,s2",
        "--neighbors 11",
    ],
)
def test_other_experiments_are_reported(cli, tiny_folder, options):
    [*_, last] = cli.json("report", "--data", tiny_folder, *options.split())["results"]
    assert f"right {last['correct']} of {last['total']}" in Path("report.html").read_text("utf-8")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_a_browser_shows_every_picture_and_name(page, tmp_path):
    copy = tmp_path / "inspected.html"
    copy.write_text(page + INSPECTION, "utf-8")
    options = ["--headless", "--no-sandbox", "--virtual-time-budget=20000", "--dump-dom"]
    browser = [CHROMIUM, *options, f"--user-data-dir={tmp_path / 'profile'}", copy.as_uri()]
    dom = subprocess.run(browser, capture_output=True, check=True, timeout=120).stdout.decode()
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert len(seen["widths"]) == 13
    assert min(seen["widths"]) > 100
    assert seen["overflow"] <= 0
    assert "人脸 库, 4 people" in seen["text"]
    assert sum({"张三", "a&amp;b", "$x$", "_d"} <= set(texts) for texts in seen["plots"]) == 3
