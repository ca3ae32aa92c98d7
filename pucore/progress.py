"""Progress from deep inside a computation to whoever is waiting for it.

Slow code calls `report`. The command line and the dashboard each install a listener. A listener
may raise, which is how a run is stopped.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(step: str, done: int = 0, total: int = 0) -> None:
    """Say that `done` of `total` parts of `step` are finished. A total of 0 means unknown."""
    listener = _listener.get()
    if listener is not None:
        listener(step, done, total)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send reports made inside the block to `listener`; None silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def overheard(second: Listener) -> AbstractContextManager[None]:
    """Send the reports made inside the block to `second` as well."""
    first = _listener.get()

    def both(step: str, done: int, total: int) -> None:
        second(step, done, total)
        if first is not None:
            first(step, done, total)

    return listening(both)


def as_part_of(step: str, done: int, total: int) -> AbstractContextManager[None]:
    """Report all inner steps as this outer one: the bar holds still, yet the run can be stopped."""
    outer = _listener.get()
    return listening(None if outer is None else lambda *_: outer(step, done, total))
