"""Lets long loops report progress without printing; the command line supplies the display."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context, ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Display = Callable[[Sequence[Any], str], Iterable[Any]]

display: ContextVar[Display] = ContextVar("display", default=lambda items, label: items)


def track(items: Sequence[Item], label: str) -> Iterable[Item]:
    """Yield the items, showing how many are done."""
    return display.get()(items, label)


@contextmanager
def step(label: str) -> Iterator[None]:
    """Show that one long call, which cannot be divided, is under way."""
    for _ in track([None], label):
        yield


def quietly(work: Callable[[Item], Result], item: Item) -> Result:
    """Do one item's work without bars for its parts."""
    return Context().run(work, item)
