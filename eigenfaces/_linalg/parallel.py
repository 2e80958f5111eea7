"""Shares independent pieces of work among the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from eigenfaces.process import Shared
from eigenfaces.progress import quietly, track

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8
_WORKER = "eigenfaces-worker"


def do_each(work: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """Return each item's result, in order."""
    if len(items) < 2 or threading.current_thread().name.startswith(_WORKER):
        return [work(item) for item in items]

    from concurrent.futures import ThreadPoolExecutor

    with _one_core_for_blas as n_cores:
        workers = ThreadPoolExecutor(min(n_cores, _MOST_THREADS), _WORKER)
        try:
            futures = [workers.submit(quietly, work, item) for item in items]
            return [future.result() for future in track(futures, label)]
        finally:
            workers.shutdown(cancel_futures=True)


@Shared
@contextmanager
def _one_core_for_blas() -> Iterator[int]:
    """Yield how many it had. BLAS shares out only its own calls, and not the steps between."""
    from threadpoolctl import ThreadpoolController

    blas = ThreadpoolController().select(user_api="blas")
    n_cores = min((each["num_threads"] for each in blas.info()), default=os.cpu_count() or 1)
    with blas.limit(limits=1):
        yield n_cores
