"""Settings of the whole process, which are changed for a while and then put back."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Shared(Generic[Value]):
    """A context that the first thread to come enters, and the last to go leaves.

    If each thread entered it, the last to leave would put back what another had set.
    """

    def __init__(self, context: Callable[[], AbstractContextManager[Value]]) -> None:
        self._context, self._n_users = context, 0
        self._lock, self._stack = threading.Lock(), ExitStack()

    def __enter__(self) -> Value:
        with self._lock:
            if not self._n_users:
                self._value = self._stack.enter_context(self._context())
            self._n_users += 1
            return self._value

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._n_users -= 1
            if not self._n_users:
                self._stack.close()


@Shared
@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield
