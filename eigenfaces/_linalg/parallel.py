"""Shares independent pieces of work among the processor's cores."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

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

    from threadpoolctl import ThreadpoolController

    # BLAS shares out only its own calls. A thread for each piece shares out the steps between too.
    blas = ThreadpoolController().select(user_api="blas")
    n_cores = min((each["num_threads"] for each in blas.info()), default=os.cpu_count() or 1)
    workers = ThreadPoolExecutor(min(n_cores, _MOST_THREADS), _WORKER)
    with blas.limit(limits=1):
        try:
            futures = [workers.submit(quietly, work, item) for item in items]
            return [future.result() for future in track(futures, label)]
        finally:
            workers.shutdown(cancel_futures=True)
