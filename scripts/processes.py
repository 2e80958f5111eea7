"""Runs one Python process, and measures its time and memory. For Linux and macOS."""

# No numpy here or in a caller: a child's peak memory is never reported as less than its parent's.
import compileall
import os
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import eigenfaces


class Finished(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


def run_python(*arguments: str | Path, folder: Path | None = None, **environment: str) -> Finished:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as notes:
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=os.environ | environment,
            stdout=output,
            stderr=notes,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        notes.seek(0)
        if status:
            sys.exit(f"{' '.join(map(str, arguments))} failed: {notes.read()}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Finished(seconds, peak_bytes / 2**20, output.read())


def prepare(*packages: str) -> None:
    # pip has compiled the peers; an editable install is compiled only if Python may write.
    compileall.compile_dir(Path(eigenfaces.__file__).parent, quiet=1)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    print(", ".join(f"{package} {version(package)}" for package in packages))
