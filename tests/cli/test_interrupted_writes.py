"""A full disk or a kill, in the middle of each kind of file, leaves the earlier one whole."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image

pytest.importorskip("resource", reason="needs a limit on the size of files")

COMMANDS = [
    "train --data faces --export matrices",
    "enroll --model known.npz Ann faces/s10/7.pgm",
    "evaluate --data faces -o rates.csv",
    "evaluate --data faces --plot rates.pdf",
    "report --data faces",
    "show-basis --data faces",
    "inspect --data faces --sheet sheet.png",
    "inspect --data faces --export set.mat",
    "inspect --data faces --export set.npz",
    "kl table table.txt -o rows.csv",
    "kl bands photo.tif",
    "kl compress photo.tif",
    "kl decompress known.klz -o restored.jpg",
    "kl denoise photo.tif",
    "kl denoise sound.wav",
]


@pytest.fixture(autouse=True)
def _inputs(cli, tiny_folder):
    rng = np.random.default_rng(0)
    np.savetxt("table.txt", rng.normal(size=(40, 3)))
    Image.fromarray(rng.integers(0, 256, (30, 30, 3), np.uint8)).save("photo.tif")
    soundfile.write("sound.wav", rng.normal(0, 0.1, 500), 8000)
    cli("train", "--data", "faces", "-o", "known.npz")
    cli("kl", "compress", "photo.tif", "-o", "known.klz")


def files():
    paths = (path for path in Path().rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in paths}


def limit(n_bytes, on_reaching_it):
    """Past the limit a write fails as on a full disk or, by default, the process is killed."""
    return f"""
import resource, signal, sys
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.{on_reaching_it})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({n_bytes}, {n_bytes}))"""


@pytest.mark.parametrize("command", COMMANDS)
def test_the_earlier_files_stay_whole(cli, process, command):
    inputs = files()
    cli(*command.split())
    earlier = files()
    longest = max(len(content) for path, content in earlier.items() if inputs.get(path) != content)

    # With only the last bytes lost, a library that ignores a short write is found out.
    full = subprocess.run(
        process(*command.split(), first=limit(longest - 9, "SIG_IGN")),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, full.stdout, full.stderr.count("\n")) == (1, "", 1), full.stderr
    assert full.stderr.startswith("Error: Cannot write")
    assert files() == earlier

    killed = subprocess.run(process(*command.split(), first=limit(longest // 2, "SIG_DFL")))
    assert killed.returncode == -signal.SIGXFSZ
    assert {path: content for path, content in files().items() if path.suffix != ".part"} == earlier


@pytest.mark.parametrize("on_reaching_it", ["SIG_IGN", "SIG_DFL"])
def test_half_a_folder_never_appears(process, on_reaching_it):
    command = process(
        "inspect", "--data", "faces", "--export", "copy", first=limit(50, on_reaching_it)
    )
    assert subprocess.run(command, capture_output=True).returncode != 0
    assert not Path("copy").exists()
