"""Derived arrays on disk. Losing, damaging or being unable to write the cache only costs time."""

import logging
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from pucore.cache.keys import CODE_DIGEST, digest
from pucore.errors import InputError
from pucore.memo import Memo
from pucore.ownership import current_owner
from pucore.paths import cache_folder

DEFAULT_LIMIT_GB = 12.0

_log = logging.getLogger(__name__)
#: Stands in for a cache folder that is full or read-only.
_unwritten = Memo(24)
_used: set[Path] = set()


def cached_array(name: str, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """The array that `compute` gives, read-only and memory-mapped.

    `key` must be a digest of all data and parameters that it depends on. Of several processes that
    ask at once, one computes and the others wait for it.
    """
    room = size_limit()
    stem = cache_folder() / "arrays" / f"{name}-{digest(key, CODE_DIGEST)}"
    if (stored := _read(stem)) is not None:
        return stored
    if owner := current_owner():
        stem = owner / "arrays" / stem.name
    with _locked(stem):
        if (stored := _read(stem)) is not None:
            return stored
        if stem in _unwritten:
            return _unwritten.get(stem, compute)
        array = np.ascontiguousarray(compute())
        try:
            path = _write(stem, array)
            _trim(stem.parent, room, keep=path)
            _note_use(path)
            return np.asarray(np.load(path, mmap_mode="r"))
        except OSError as error:
            _log.warning("Cannot write to the cache in %s (%s).", stem.parent, error)
            array.flags.writeable = False
            return _unwritten.get(stem, lambda: array)


def size_limit() -> float:
    """`PUCORE_CACHE_GB`, in bytes."""
    text = os.environ.get("PUCORE_CACHE_GB", "").strip() or str(DEFAULT_LIMIT_GB)
    with suppress(ValueError):
        if (gigabytes := float(re.sub("(?i)GB?$", "", text))) >= 0:
            return gigabytes * 1e9
    raise InputError(f"PUCORE_CACHE_GB must be a number of gigabytes, such as 12, not {text!r}.")


def files_in_use() -> list[Path]:
    """The files that this process has taken arrays from, apart from visitors' own."""
    return sorted(path for path in _used.copy() if path.is_file())


def _note_use(path: Path) -> None:
    if path.is_relative_to(cache_folder()):
        _used.add(path)
    with suppress(OSError):
        os.utime(path)


@contextmanager
def _locked(stem: Path) -> Iterator[None]:
    with ExitStack() as stack:
        # Where no lock can be made nothing can be written either, so none is needed.
        with suppress(OSError):
            stem.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{stem}.lock"))
        yield


def _path(stem: Path, array: np.ndarray) -> Path:
    """The name carries a checksum of shape, type and values, so that damage is noticed."""
    header = zlib.crc32(f"{array.dtype}{array.shape}{array.flags.c_contiguous}".encode())
    return Path(f"{stem}.{zlib.crc32(array.reshape(-1).view(np.uint8).data, header):08x}.npy")


def _read(stem: Path) -> np.ndarray | None:
    for path in stem.parent.glob(f"{stem.name}.*.npy"):
        # numpy raises many kinds of error on a damaged header, and each means the same here.
        with suppress(Exception):
            array = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
            if path == _path(stem, array):
                _note_use(path)
                return array
    return None


def _write(stem: Path, array: np.ndarray) -> Path:
    partial = Path(f"{stem}.partial")
    try:
        with partial.open("wb") as file:
            np.save(file, array, allow_pickle=False)
        return partial.replace(_path(stem, array))
    finally:
        partial.unlink(missing_ok=True)


def _trim(folder: Path, room: float, keep: Path) -> None:
    """Delete the least recently used arrays that do not fit in `room` bytes."""
    # Another process may delete a file first, and Windows refuses while one is mapped.
    with suppress(OSError):
        stored = [(path.stat(), path) for path in folder.glob("*.npy")]
        for status, path in sorted(stored, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0 and path != keep:
                path.unlink()
