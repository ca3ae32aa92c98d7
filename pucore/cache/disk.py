"""Derived arrays on disk. Losing, damaging or being unable to write them only costs time."""

import ctypes
import io
import logging
import os
import re
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock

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
    """Return the stored value, or compute and store it.

    It is a read-only array, or a dict of dense and sparse arrays.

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
                give_back_memory()
    _used.add(_shared_path(name))
    return value


def has(name: str) -> bool:
    return _shared_path(name).is_file() or _own_path(name).is_file()


def read(name: str) -> Any:
    """Return the value that is stored under this name, or None."""
    for path in dict.fromkeys([_shared_path(name), _own_path(name)]):
        # numpy raises many kinds of error on a damaged header, and each means the same here.
        with suppress(Exception), path.open("rb") as file:
            if _checksum(file, os.fstat(file.fileno()).st_size - 4) == file.read():
                with suppress(OSError):
                    os.utime(path)
                return _unpacked(_load(path))
    return None


def write(name: str, value: np.ndarray | Mapping[str, Any]) -> Any:
    """Store the value if that can be done, and give it back as `read` would."""
    path = _own_path(name)
    partial = path.with_suffix(".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w+b") as file:
            _save(file, value)
            file.write(_checksum(file, file.tell()))
        partial.replace(path)
        _trim(path)
        return _unpacked(_load(path))
    except OSError as error:
        _log.warning("Cannot write to the cache in %s (%s).", path.parent, error)
        with suppress(OSError):
            partial.unlink()
        if isinstance(value, np.ndarray):
            array = np.ascontiguousarray(value)
        else:
            _save(memory := io.BytesIO(), value)
            array = np.load(io.BytesIO(memory.getbuffer()))
        array.flags.writeable = False
        return _unpacked(array)


def size_limit() -> float:
    """Return the cache's limit in bytes, from `PUCORE_CACHE_GB`."""
    text = os.environ.get("PUCORE_CACHE_GB", "").strip() or str(DEFAULT_LIMIT_GB)
    with suppress(ValueError):
        if (gigabytes := float(re.sub("(?i)GB?$", "", text))) >= 0:
            return gigabytes * 1e9
    raise InputError(f"PUCORE_CACHE_GB must be a number of gigabytes, such as 12, not {text!r}.")


def files_in_use() -> list[Path]:
    """Return the files that this process has computed with, apart from visitors' own."""
    return sorted(p for p in _used.copy() if p.is_relative_to(cache_folder()) and p.is_file())


def give_back_memory() -> None:
    """Hand freed memory back to the system.

    glibc keeps what each thread of a fit has freed, which comes to over half a gigabyte.
    """
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


def _shared_path(name: str) -> Path:
    return cache_folder() / "arrays" / f"{name}.npy"


def _own_path(name: str) -> Path:
    return (current_owner() or cache_folder()) / "arrays" / f"{name}.npy"


def _load(path: Path) -> np.ndarray:
    array = np.asarray(np.load(path, "r" if path.stat().st_size > _MAPPED_BYTES else None))
    array.flags.writeable = False
    return array


def _checksum(file: BinaryIO, size: int) -> bytes:
    """Return the checksum of a file's first bytes, which a mapping would keep in memory."""
    file.seek(0)
    checksum = 0
    for start in range(0, size, _MAPPED_BYTES):
        checksum = zlib.crc32(file.read(min(_MAPPED_BYTES, size - start)), checksum)
    return checksum.to_bytes(4)


def _save(file: BinaryIO, value: np.ndarray | Mapping[str, Any]) -> None:
    """Write a value.

    A dict becomes one record, with a field "label/part" for each array's parts.
    """
    if isinstance(value, np.ndarray):
        np.save(file, np.ascontiguousarray(value), allow_pickle=False)
        return
    from scipy import sparse

    arrays: dict[str, np.ndarray] = {}
    for label, item in value.items():
        if sparse.issparse(item):
            rows = sparse.csr_array(item)
            parts = rows.data, *sparse.safely_cast_index_arrays(rows), np.array(rows.shape)
            arrays |= {f"{label}/{p}": part for p, part in zip(_SPARSE_PARTS, parts, strict=True)}
        else:
            arrays[f"{label}/dense"] = np.asarray(item)
    # The widest types come first, which keeps every field aligned.
    fields = sorted(arrays, key=lambda field: -arrays[field].dtype.alignment)
    record = np.dtype([(field, arrays[field].dtype, arrays[field].shape) for field in fields])
    if record.hasobject:
        raise TypeError("Only numbers and text are stored.")
    header = {"descr": np.lib.format.dtype_to_descr(record), "fortran_order": False, "shape": (1,)}
    np.lib.format.write_array_header_2_0(file, header)
    # Field by field, since a copy of the whole would double the memory.
    for field in fields:
        file.write(np.ascontiguousarray(arrays[field]).reshape(-1).view(np.uint8).data)


def _unpacked(array: np.ndarray) -> Any:
    # The first paint of a page imports this module, and must not wait for SciPy.
    from scipy import sparse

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
