"""Progress bars on a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from eigenfaces import progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show bars once a run has proved long. A short one does not even import tqdm."""
    quiet_until = time.monotonic() + _QUIET_SECONDS

    def display(items: Sequence[Any], label: str) -> Iterator[Any]:
        n_done = 0
        while n_done < len(items) and time.monotonic() < quiet_until:
            yield items[n_done]
            n_done += 1
        if n_done < len(items):
            from tqdm import tqdm

            layout = "{desc} ..." if len(items) == 1 else None
            bar = tqdm(items[n_done:], label, len(items), False, initial=n_done, bar_format=layout)
            # Closed from outside too, so that an error message finds a clean line.
            cleanup.callback(bar.close)
            yield from bar

    with ExitStack() as cleanup:
        if sys.stderr.isatty():
            cleanup.callback(progress.display.reset, progress.display.set(display))
        yield
