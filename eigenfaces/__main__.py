"""The entry point of both `eigenfaces` and `python -m eigenfaces`."""

import gc
import os
import sys


def main() -> None:
    # Imports create most of a run's objects and none of its garbage. Searching them for cycles,
    # while loading and again at exit, would take a tenth of the whole ORL experiment.
    gc.set_threshold(200_000)
    # Idle OpenBLAS threads spin for 2**26 cycles, and slow down the Python that runs meanwhile.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Jupyter names its own backend, which may not be installed beside us. We only write files.
    os.environ["MPLBACKEND"] = "agg"
    try:
        from eigenfaces.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.stderr.write("Interrupted. No file was left half written.\n")
        status = 130
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
