"""Digests of content, and a bounded in-memory store for work worth reusing."""

from collections.abc import Callable, Hashable
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakSet, WeakValueDictionary

from cachetools import LRUCache

from pucore.cache.owner import current_owner

T = TypeVar("T")


class Memo:
    """Keeps the `size` most recently used values. Threads asking for one key compute it once."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(size)
        self._key_locks: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()
        self._owners: dict[Hashable, Path] = {}
        self._lock = Lock()
        with _memos_lock:
            _memos.add(self)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._values

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            key_lock = self._key_locks.setdefault(key, Lock())
        with key_lock:
            with self._lock:
                if key in self._values:
                    return self._values[key]
            value = compute()
            with self._lock:
                self._values[key] = value
                self._owners = {k: v for k, v in self._owners.items() if k in self._values}
                if owner := current_owner():
                    self._owners[key] = owner
            return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def forget(self, owner: Path) -> None:
        with self._lock:
            for key in [key for key, its_owner in self._owners.items() if its_owner == owner]:
                del self._owners[key]
                self._values.pop(key, None)


_memos: WeakSet[Memo] = WeakSet()
_memos_lock = Lock()


def forget(owner: Path) -> None:
    """Drop from every store what was computed for this owner."""
    with _memos_lock:
        memos = list(_memos)
    for memo in memos:
        memo.forget(owner)
