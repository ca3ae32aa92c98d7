"""Answers that come with pucore, since they are costly to derive and small to store."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pucore.cache.keys import DERIVING_DIGEST
from pucore.installation import BUNDLED_FOLDER

FOLDER = BUNDLED_FOLDER / "derived"
#: Holds the digest of the code that they were derived with. Under any other they are not used.
CODE_FILE = "code.txt"

#: For the whole process, since some answers are derived on other threads.
_collections: list[dict[str, Any]] = []


def read_or_compute(name: str, compute: Callable[[], Any]) -> Any:
    if _collections:
        return _collections[-1].setdefault(name, compute())
    if not (path := FOLDER / f"{name}.npz").is_file() or not is_current():
        return compute()
    with np.load(path, allow_pickle=False) as stored:
        return _decoded(dict(stored))


def is_current() -> bool:
    return (FOLDER / CODE_FILE).read_text(encoding="utf-8").strip() == DERIVING_DIGEST


@contextmanager
def collecting() -> Iterator[dict[str, Any]]:
    """Inside the block such answers are derived anew, and gathered by name."""
    _collections.append({})
    try:
        yield _collections[-1]
    finally:
        _collections.pop()


def write(folder: Path, name: str, value: np.ndarray | Mapping[str, Any]) -> None:
    np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, **_encoded(value))


def rounded(matrix: sparse.csr_array, step: float) -> sparse.csr_array:
    """To whole multiples of `step`, a power of two, which is what makes a matrix small to store."""
    steps = (matrix.data / np.float32(step)).round().clip(-(2**11), 2**11)
    matrix = matrix.copy()
    matrix.data = steps * np.float32(step)
    matrix.eliminate_zeros()
    return matrix.sorted_indices()


def _encoded(value: np.ndarray | Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Gaps between entries are small, and the high and low bytes of a number unlike each other."""
    arrays = {}
    items: Mapping[str, Any] = {"": value} if isinstance(value, np.ndarray) else value
    for label, item in items.items():
        parts = {"dense": item}
        if sparse.issparse(item):
            gaps = np.diff(np.ravel_multi_index(item.tocoo().coords, item.shape), prepend=0)
            parts = {"gaps": gaps.astype(np.uint32), "data": item.data.astype(np.float16)}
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


def _sparse(shape: np.ndarray, gaps: np.ndarray, data: np.ndarray) -> sparse.csr_array:
    at = np.array(np.unravel_index(gaps.cumsum(dtype=np.int64), tuple(shape)), np.int32)
    return sparse.csr_array((data.astype(np.float32), tuple(at)), tuple(shape))
