"""The caller's process is left as it was found."""

import os
import subprocess
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits

from eigenfaces import load_faces
from eigenfaces._linalg.parallel import do_each


def test_threads_that_overlap_leave_blas_its_cores():
    first_in, second_in, first_out = (threading.Event() for _ in range(3))

    def first():
        do_each(lambda _: (first_in.set(), second_in.wait(9)), [1, 2], "")
        first_out.set()

    with threadpool_limits(2, "blas"), ThreadPoolExecutor() as pool:
        before = threadpool_info()
        pool.submit(first)
        first_in.wait(9)
        do_each(lambda _: (second_in.set(), first_out.wait(9)), [1, 2], "")
        assert threadpool_info() == before


def test_reading_in_threads_leaves_the_warnings_on(tiny_folder):
    load_faces(tiny_folder)
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(load_faces, [tiny_folder] * 16))
    assert warnings.filters == before


def test_plots_do_not_depend_on_jupyter_or_on_tex(process, tiny_folder):
    Path("matplotlibrc").write_text("text.usetex: True")
    settings = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    for command in ["report"], ["evaluate", "--plot", "a.pdf"], ["show-basis"]:
        done = subprocess.run(
            process(*command, "--data", tiny_folder), env=settings, capture_output=True
        )
        assert done.returncode == 0, done.stderr
