"""Times whole processes of eigenfaces and its peers on the same files, and checks their answers.

Usage: python scripts/bench.py [ROUNDS]      (Linux or macOS)
"""

# No numpy here: a child's peak memory is never reported as less than its parent's.
import compileall
import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import eigenfaces

PEERS = Path(__file__).with_name("peers")
PACKAGES = ["numpy", "pillow", "opencv-contrib-python-headless", "scikit-learn"]


class Side(NamedTuple):
    name: str
    arguments: list[str | Path]
    answers: Callable[[str], list[str]] = str.split


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    answers: list[str]


def ours(name: str, column: str, *arguments: str | Path) -> Side:
    def answers(output: str) -> list[str]:
        return [row[column] for row in csv.DictReader(output.splitlines())]

    return Side(name, ["-m", "eigenfaces", *arguments, "--format", "csv"], answers)


def run(side: Side) -> Run:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *side.arguments], stdout=subprocess.PIPE, text=True)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{side.name} failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, peak_bytes / 2**20, side.answers(output))


def race(title: str, sides: list[Side], rounds: int) -> None:
    """Print each side's median time and peak memory, and their ratios to the first side's."""
    # The sides take turns, so that a busy moment costs them all alike, and in a changing order,
    # as whoever follows a large process starts with cold caches.
    shuffler = random.Random(0)
    runs = [[] for _ in sides]
    for _ in range(rounds):
        for place in shuffler.sample(range(len(sides)), len(sides)):
            runs[place].append(run(sides[place]))
    expected = runs[0][0].answers
    for side, its_runs in zip(sides, runs, strict=True):
        if not expected or any(each.answers != expected for each in its_runs):
            sys.exit(f"{side.name} does not give the answers of {sides[0].name}.")

    print(f"\n{title}: all sides give the same {len(expected)} answers")
    print(f"{'':24}{'seconds':>8}{'ratio':>8}{'peak MiB':>10}{'ratio':>8}")
    times = [statistics.median(each.seconds for each in its_runs) for its_runs in runs]
    peaks = [max(each.mebibytes for each in its_runs) for its_runs in runs]
    for side, seconds, peak in zip(sides, times, peaks, strict=True):
        ratios = seconds / times[0], peak / peaks[0]
        print(f"{side.name:24}{seconds:8.3f}{ratios[0]:7.2f}x{peak:10.0f}{ratios[1]:7.2f}x")


def main(rounds: int = 21) -> None:
    # pip has compiled the peers; an editable install is compiled only if Python may write.
    compileall.compile_dir(Path(eigenfaces.__file__).parent, quiet=1)
    print(f"Median of {rounds} rounds on {os.cpu_count()} cores, Python {sys.version.split()[0]}")
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES))
    with tempfile.TemporaryDirectory() as scratch:
        names = "orl", "model.npz", "plain.yml", "base64.yml"
        orl, our_model, plain, base64 = (Path(scratch, name) for name in names)
        run(ours("export", "image", "inspect", "--export", orl))
        sweep = "evaluate", "--dims", "10..100"
        sides = [
            ours("eigenfaces --data", "correct", *sweep, "--data", orl),
            ours("eigenfaces, built-in", "correct", *sweep),
            Side("OpenCV", [PEERS / "opencv_sweep.py", orl]),
            Side("scikit-learn", [PEERS / "sklearn_sweep.py", orl]),
        ]
        race("ORL, first five, dims 10..100", sides, rounds)

        run(ours("training", "component", "train", "--data", orl, "-o", our_model))
        run(Side("OpenCV's training", [PEERS / "opencv_train.py", orl, plain, base64]))
        photos = [orl / f"s{person}/{n}.pgm" for person in range(1, 41) for n in range(6, 11)]
        sides = [
            ours("eigenfaces", "nearest", "identify", "--model", our_model, *photos),
            Side("OpenCV, default YAML", [PEERS / "opencv_identify.py", plain, *photos]),
            Side("OpenCV, base64 YAML", [PEERS / "opencv_identify.py", base64, *photos]),
        ]
        race("Load a 100-dim model and identify 200 photos", sides, rounds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
