"""What shows only in a process of its own: start-up, terminals, pipes and signals."""

import os
import signal
import struct
import subprocess
from contextlib import suppress

import pytest

from eigenfaces.cli.app import app
from eigenfaces.cli.kl import kl

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")


def modules_loaded(process, *arguments):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = subprocess.run(process(*arguments, first=report), capture_output=True, check=True)
    return set(done.stderr.decode().split())


@pytest.mark.parametrize(
    "arguments", [["--help"], ["--version"], ["evaluate", "--help"], ["kl", "--help"]]
)
def test_help_and_version_load_no_numpy(process, arguments):
    modules = modules_loaded(process, *arguments)
    assert "click" in modules
    assert "numpy" not in modules


def test_the_main_job_loads_nothing_slow(process, tiny_folder):
    modules = modules_loaded(process, "evaluate", "--data", tiny_folder)
    assert "numpy" in modules
    assert not modules & {
        "matplotlib",
        "scipy",
        "sklearn",
        "tqdm",
        "zipfile",
        "charset_normalizer",
        "rasterio",
        "pillow_heif",
        "eigenfaces.cli.kl",
    }


@pytest.mark.parametrize(
    "name", [[], *([name] for name in app.names), *(["kl", name] for name in kl.names)]
)
def test_every_help_has_an_example(cli, name):
    assert " ".join(["eigenfaces", *name]) in cli(*name, "--help").out.partition("Examples:")[2]


EVERYTHING_IS_LONG = "from eigenfaces.cli import terminal; terminal._QUIET_SECONDS = 0"


@posix_only
def test_long_work_shows_a_bar_on_a_terminal(process):
    import fcntl
    import termios

    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    arguments = process("evaluate", first=EVERYTHING_IS_LONG)
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"Inner products:   0%" in shown


def test_long_work_shows_nothing_in_a_pipe(process):
    done = subprocess.run(process("evaluate", first=EVERYTHING_IS_LONG), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_closed_pipe_ends_the_run_quietly(process):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(process("evaluate"), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@posix_only
@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_stream_does_not_stop_the_work(process, descriptor):
    command = process("evaluate", "-o", "rates.csv")
    done = subprocess.run(command, capture_output=True, preexec_fn=lambda: os.close(descriptor))
    assert (done.returncode, os.listdir()) == (0, ["rates.csv"])


@posix_only
def test_ctrl_c_while_writing_leaves_nothing(process, tmp_path):
    interrupt = f"""
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
os.fsync = lambda _: signal.raise_signal({signal.SIGINT:d})"""
    done = subprocess.run(process("train", "--export", "csv", first=interrupt), capture_output=True)
    assert done.returncode == 130
    assert done.stderr.decode().splitlines() == ["Interrupted. No file was left half written."]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["evaluate", "compare", "report", "train", "reconstruct", "kl table"]
)
def test_brief_help_fits_a_screen(cli, name):
    brief, whole = (cli(*name.split(), flag).out for flag in ("-h", "--help"))
    assert len(brief.splitlines()) <= 23
    assert whole.index("  --dims") < whole.index("  --decimal")
    assert ("  --metric" in whole) == (name not in ("reconstruct", "kl table"))
