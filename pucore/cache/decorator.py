"""`@cached`, and the bounded store in memory behind it."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from inspect import signature
from pathlib import Path
from threading import Lock
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache

from pucore import progress
from pucore.cache import disk, keys
from pucore.cache import shipped as derived
from pucore.cache.owner import current_owner

Arguments = ParamSpec("Arguments")
T = TypeVar("T")


def cached(
    keep: int, *, on_disk: bool = False, shipped: bool = False
) -> Callable[[Callable[Arguments, T]], Callable[Arguments, T]]:
    """Keep a function's `keep` most recently used answers. They are shared: do not change them.

    The answer must follow from the arguments alone. With `on_disk` it must be an array or a dict
    of arrays, and it outlasts the process until the code or a numerical library changes. Nothing
    is kept for arguments that hold a user's own code. A `shipped` answer may come with pucore,
    and is then used under any code.
    """

    def decorate(function: Callable[Arguments, T]) -> Callable[Arguments, T]:
        store, parameters = _Store(keep), signature(function)

        @wraps(function)
        def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> T:
            call = parameters.bind(*args, **kwargs)
            call.apply_defaults()
            compute = partial(function, *args, **kwargs)
            try:
                key = keys.key_of(call.arguments, in_memory=True)
            except keys.NoKey:
                return compute()

            def from_disk() -> T:
                arguments = tuple(call.arguments.values())
                stored = partial(disk.read_or_compute, entry_name(function, *arguments), compute)
                if not shipped:
                    return stored()
                return derived.read_or_compute(_name(function, arguments), stored)

            return store.get(key, from_disk if on_disk else compute)

        with _lock:
            _stores[answer] = store
        return answer

    return decorate


def entry_name(function: Callable[..., object], *arguments: object) -> str:
    """Return the name that a call's answer has on disk, or raise `NoKey` if it may have none."""
    return _name(
        function, (keys.CODE_DIGEST, keys.LIBRARY_VERSIONS, function.__module__, arguments)
    )


def _name(function: Callable[..., object], call: object) -> str:
    return f"{function.__qualname__.strip('_')}-{keys.key_of(call, in_memory=False)}"


def is_ready(function: Callable[..., object], *arguments: object) -> bool:
    """Return whether a cached function would answer from memory. Give it all of its arguments."""
    named = signature(function).bind(*arguments).arguments
    return keys.key_of(named, in_memory=True) in _stores[function].entries


def is_stored(function: Callable[..., object], *arguments: object) -> bool:
    """Return whether a cached function's answer to these arguments has a file on disk."""
    return disk.has(entry_name(function, *arguments))


def forget(owner: Path | None) -> None:
    """Drop from memory what was computed for this owner."""
    with _lock:
        for store in list(_stores.values()):
            for key in [key for key, whose in store.owners.items() if whose == owner]:
                del store.owners[key], store.entries[key]


def is_waited_for() -> bool:
    """Return whether a thread is waiting for an answer that another is computing."""
    return time.monotonic() - _Turn.last_wait < 1


class _Turn:
    """A turn is the right to compute one answer.

    Those who wait for it hear how the work is going.
    """

    last_wait = -math.inf

    def __init__(self) -> None:
        self._lock = Lock()
        self._latest = ("Waiting for work that is under way", 0, 0)

    @contextmanager
    def taken(self) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.2):
            _Turn.last_wait = time.monotonic()
            progress.report(*self._latest)
        try:
            with progress.overheard(self._note):
                yield
        finally:
            self._lock.release()

    def _note(self, step: str, done: int, total: int) -> None:
        self._latest = step, done, total


class _Store:
    """A store keeps one function's answers. Threads that ask for one key compute it once."""

    def __init__(self, size: int) -> None:
        self.entries: LRUCache[str, Any] = LRUCache(size)
        self.owners: dict[str, Path | None] = {}
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()

    def get(self, key: str, compute: Callable[[], T]) -> T:
        with _lock:
            if key in self.entries:
                return self.entries[key]
            turn = self._turns.setdefault(key, _Turn())
        with turn.taken():
            with _lock:
                if key in self.entries:
                    return self.entries[key]
            value = compute()
            with _lock:
                if len(self.entries) == self.entries.maxsize:
                    del self.owners[self.entries.popitem()[0]]
                self.entries[key], self.owners[key] = value, current_owner()
            return value


_stores: WeakKeyDictionary[Callable[..., object], _Store] = WeakKeyDictionary()
_lock = Lock()
