"""Derived arrays on disk. Losing, damaging or being unable to write them only costs time."""

import logging
import os
import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from scipy import sparse

from pucore.cache.owner import current_owner
from pucore.errors import InputError
from pucore.installation import cache_folder

DEFAULT_LIMIT_GB = 12.0
#: Smaller files are read whole, since a process may map only so many.
_MAPPED_BYTES = 2**20
#: Listing a large cache is slow, so it is trimmed once this share of its room has been written.
_TRIM_SHARE = 0.01
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")

_log = logging.getLogger(__name__)
_used: set[Path] = set()
_untrimmed: dict[Path, float] = {}


def read_or_compute(name: str, compute: Callable[[], Any]) -> Any:
    """An array, or a dict of dense and sparse arrays, read-only.

    Of several processes that ask at once, one computes and the others wait for it.
    """
    size_limit()
    if (value := read(name)) is None:
        with ExitStack() as stack:
            # Where no lock can be made nothing can be written either, so none is needed.
            with suppress(OSError):
                _own_path(name).parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(_own_path(name).with_suffix(".lock")))
            if (value := read(name)) is None:
                value = write(name, compute())
    _used.add(_shared_path(name))
    return value


def read(name: str) -> Any:
    """The stored value, or None."""
    for path in dict.fromkeys([_shared_path(name), _own_path(name)]):
        # numpy raises many kinds of error on a damaged header, and each means the same here.
        with suppress(Exception), path.open("rb") as file:
            array = _load(path)
            file.seek(-4, os.SEEK_END)
            if file.read() == _checksum(array):
                with suppress(OSError):
                    os.utime(path)
                return _unpacked(array)
    return None


def write(name: str, value: np.ndarray | Mapping[str, Any]) -> Any:
    """Store the value if that can be done, and give it back as `read` would."""
    array, path = _packed(value), _own_path(name)
    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.write(_checksum(array))
        partial.replace(path)
        _trim(path)
        return _unpacked(_load(path))
    except OSError as error:
        _log.warning("Cannot write to the cache in %s (%s).", path.parent, error)
        with suppress(OSError):
            partial.unlink()
        array.flags.writeable = False
        return _unpacked(array)


def size_limit() -> float:
    """`PUCORE_CACHE_GB`, in bytes."""
    text = os.environ.get("PUCORE_CACHE_GB", "").strip() or str(DEFAULT_LIMIT_GB)
    with suppress(ValueError):
        if (gigabytes := float(re.sub("(?i)GB?$", "", text))) >= 0:
            return gigabytes * 1e9
    raise InputError(f"PUCORE_CACHE_GB must be a number of gigabytes, such as 12, not {text!r}.")


def files_in_use() -> list[Path]:
    """The files that this process has computed with, apart from visitors' own."""
    return sorted(p for p in _used.copy() if p.is_relative_to(cache_folder()) and p.is_file())


def _shared_path(name: str) -> Path:
    return cache_folder() / "arrays" / f"{name}.npy"


def _own_path(name: str) -> Path:
    return (current_owner() or cache_folder()) / "arrays" / f"{name}.npy"


def _load(path: Path) -> np.ndarray:
    array = np.asarray(np.load(path, "r" if path.stat().st_size > _MAPPED_BYTES else None))
    array.flags.writeable = False
    return array


def _checksum(array: np.ndarray) -> bytes:
    header = zlib.crc32(f"{array.dtype}{array.shape}{array.flags.c_contiguous}".encode())
    return zlib.crc32(array.reshape(-1).view(np.uint8).data, header).to_bytes(4)


def _packed(value: np.ndarray | Mapping[str, Any]) -> np.ndarray:
    """A dict becomes one record, with a field "label/part" for each part of each array."""
    if isinstance(value, np.ndarray):
        return np.ascontiguousarray(value)
    arrays: dict[str, np.ndarray] = {}
    for label, item in value.items():
        if sparse.issparse(item):
            rows = sparse.csr_array(item)
            arrays |= {f"{label}/{p}": np.asarray(getattr(rows, p)) for p in _SPARSE_PARTS}
        else:
            arrays[f"{label}/dense"] = np.asarray(item)
    layout = [(field, array.dtype, array.shape) for field, array in arrays.items()]
    # The widest types come first, which keeps every field aligned.
    record = np.zeros(1, sorted(layout, key=lambda field: -field[1].alignment))
    for field, array in arrays.items():
        record[field][0] = array
    return record


def _unpacked(array: np.ndarray) -> Any:
    value = {}
    for field in array.dtype.names or ():
        label, _, part = field.partition("/")
        if part == "dense":
            value[label] = array[field][0]
        elif part == "data":
            *content, shape = (np.array(array[f"{label}/{p}"][0]) for p in _SPARSE_PARTS)
            value[label] = sparse.csr_array(tuple(content), shape=tuple(shape))
    return value or array


def _trim(newest: Path) -> None:
    """Delete the least recently used arrays that do not fit the limit."""
    folder, room = newest.parent, size_limit()
    _untrimmed[folder] = _untrimmed.get(folder, room) + newest.stat().st_size
    if _untrimmed[folder] < _TRIM_SHARE * room:
        return
    _untrimmed[folder] = 0
    # Another process may delete a file first, and Windows refuses while one is mapped.
    with suppress(OSError):
        stored = [(path.stat(), path) for path in folder.glob("*.npy")]
        for status, path in sorted(stored, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0 and path != newest:
                path.unlink()
