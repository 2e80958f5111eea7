"""What a Jupyter notebook needs: progress bars, and figures that show once. Nothing else does."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any

_QUIET_SECONDS, _SECONDS_BETWEEN = 0.5, 0.2


def shell() -> Any:
    """Return the notebook's IPython, or None in a script or a terminal."""
    found = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return found if hasattr(found, "kernel") else None


def after_the_cell(action: Callable[[], object]) -> None:
    def once() -> None:
        shell().events.unregister("post_execute", once)
        action()

    shell().events.register("post_execute", once)


def show(thing: Any, **how: Any) -> Any:
    return import_module("IPython.display").display(thing, **how)


def show_once(figure: Any) -> None:
    """pyplot shows its figures after the cell, and a cell shows its last value. Let one do."""
    if figure.canvas.manager and "inline" in sys.modules["matplotlib"].get_backend():
        figure._ipython_display_ = partial(_show_and_close, figure)


def _show_and_close(figure: Any) -> None:
    del figure._ipython_display_
    show(figure)
    sys.modules["matplotlib.pyplot"].close(figure)


class _Bar:
    """One for all the loops of a cell, once the cell has proved long."""

    due: float | None = None
    handle: Any = None

    def track(self, items: Sequence[Any], label: str) -> Iterator[Any]:
        if self.due is None:
            self.due = time.monotonic() + _QUIET_SECONDS
            after_the_cell(self._clear)
        for n_done, item in enumerate(items):
            if time.monotonic() >= self.due:
                self.due = time.monotonic() + _SECONDS_BETWEEN
                count = f"{n_done} of {len(items)}" if len(items) > 1 else ""
                value = f' value="{n_done}" max="{len(items)}"' if count else ""
                bar = f"<progress{value}></progress> {label} {count}"
                self._draw({"text/html": bar, "text/plain": f"{label} {count}"})
            yield item

    def _draw(self, content: dict[str, str]) -> None:
        if self.handle:
            self.handle.update(content, raw=True)
        else:
            self.handle = show(content, raw=True, display_id=True)

    def _clear(self) -> None:
        if self.handle:
            self._draw({"text/html": "", "text/plain": ""})
        self.due = self.handle = None


_bar = _Bar()


def with_progress(items: Sequence[Any], label: str) -> Iterable[Any]:
    return _bar.track(items, label) if shell() else items
