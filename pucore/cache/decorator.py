"""`@cached`, and the bounded store in memory behind it."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import signature
from pathlib import Path
from threading import Lock
from typing import Any, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache

from pucore.cache import disk, keys
from pucore.cache.owner import current_owner

Arguments = ParamSpec("Arguments")
T = TypeVar("T")


def cached(
    keep: int, *, on_disk: bool = False
) -> Callable[[Callable[Arguments, T]], Callable[Arguments, T]]:
    """Keep a function's `keep` most recently used answers. They are shared: do not change them.

    The answer must follow from the arguments alone. With `on_disk` it must be an array or a dict
    of arrays, and it outlasts the process until the code or a numerical library changes. Nothing
    is kept for arguments that hold a user's own code.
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
                return disk.read_or_compute(entry_name(function, *call.arguments.values()), compute)

            return store.get(key, from_disk if on_disk else compute)

        with _lock:
            _stores[answer] = store
        return answer

    return decorate


def entry_name(function: Callable[..., object], *arguments: object) -> str:
    """What the answer to a call is stored as on disk. Raises `NoKey` if it must not be."""
    call = (keys.CODE_DIGEST, keys.LIBRARY_VERSIONS, function.__module__, arguments)
    return f"{function.__qualname__.strip('_')}-{keys.key_of(call, in_memory=False)}"


def is_ready(function: Callable[..., object], *arguments: object) -> bool:
    """Whether a cached function would answer from memory. Give it all of its arguments."""
    named = signature(function).bind(*arguments).arguments
    return keys.key_of(named, in_memory=True) in _stores[function].entries


def forget(owner: Path | None) -> None:
    """Drop from memory what was computed for this owner."""
    with _lock:
        for store in list(_stores.values()):
            for key in [key for key, whose in store.owners.items() if whose == owner]:
                del store.owners[key], store.entries[key]


class _Store:
    """Threads asking for one key compute it once."""

    def __init__(self, size: int) -> None:
        self.entries: LRUCache[str, Any] = LRUCache(size)
        self.owners: dict[str, Path | None] = {}
        self._key_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()

    def get(self, key: str, compute: Callable[[], T]) -> T:
        with _lock:
            key_lock = self._key_locks.setdefault(key, Lock())
        with key_lock:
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
