"""Answers that come with pucore, since they are costly to derive and small to store.

A file is named for its function and the content of the arguments, and not for any code.
tests/cache/test_shipped.py derives every answer again, and fails if one has changed.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from pucore.installation import BUNDLED_FOLDER

FOLDER = BUNDLED_FOLDER / "derived"

#: For the whole process, since some answers are derived on other threads.
_collections: list[dict[str, Any]] = []


def read_or_compute(name: str, compute: Callable[[], Any]) -> Any:
    if _collections:
        _collections[-1][name] = compute()
    return read(name) if (FOLDER / f"{name}.npz").is_file() else compute()


def read(name: str) -> Any:
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as stored:
        return _decoded(dict(stored))


@contextmanager
def collecting() -> Iterator[dict[str, Any]]:
    """Derive such answers anew inside the block, and gather them by name.

    Later stages still go on from a shipped answer, so that each is checked on its own.
    """
    _collections.append({})
    try:
        yield _collections[-1]
    finally:
        _collections.pop()


def write(name: str, value: np.ndarray | Mapping[str, Any]) -> None:
    np.savez_compressed(FOLDER / f"{name}.npz", allow_pickle=False, **_encoded(value))


def _encoded(value: np.ndarray | Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Return a value's arrays in a form that compresses well.

    Gaps between entries are small, and the high and low bytes of a number are unlike each other.
    """
    from scipy import sparse

    arrays = {}
    items: Mapping[str, Any] = {"": value} if isinstance(value, np.ndarray) else value
    for label, item in items.items():
        parts = {"dense": item}
        if sparse.issparse(item):
            # A gap that wraps round at a row's end still adds up to the right column.
            gaps = np.diff(item.indices, prepend=0).astype(np.uint16)
            parts = {"gaps": gaps, "data": item.data, "starts": item.indptr}
            parts["shape"] = np.array(item.shape)
        for part, numbers in parts.items():
            by_byte = np.moveaxis(numbers[..., None].copy().view(np.uint8), -1, 0)
            arrays[f"{label}/{part}/{numbers.dtype}"] = by_byte.copy()
    return arrays


def _decoded(arrays: dict[str, np.ndarray]) -> Any:
    found: dict[str, dict[str, np.ndarray]] = {}
    for field, by_byte in arrays.items():
        label, part, dtype = field.split("/")
        found.setdefault(label, {})[part] = np.moveaxis(by_byte, 0, -1).copy().view(dtype)[..., 0]
    value = {label: p["dense"] if "dense" in p else _sparse(**p) for label, p in found.items()}
    return value.get("", value)


def _sparse(shape: np.ndarray, gaps: np.ndarray, data: np.ndarray, starts: np.ndarray) -> Any:
    from scipy import sparse

    columns = gaps.cumsum(dtype=np.uint16).astype(np.int32)
    return sparse.csr_array((data, columns, starts), tuple(shape))
