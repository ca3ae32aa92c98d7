"""Whose private data the current computation is about, if anyone's.

On a shared server, whatever is derived from a visitor's uploads or lists must go when they do.
Work done inside `owned_by` is cached in their own folder, and marked as theirs in memory.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_owner: ContextVar[Path | None] = ContextVar("owner", default=None)


def current_owner() -> Path | None:
    return _owner.get()


@contextmanager
def owned_by(folder: Path | None) -> Iterator[None]:
    token = _owner.set(folder)
    try:
        yield
    finally:
        _owner.reset(token)
