"""Answers that come with pucore, since they are costly to derive and small to store."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pucore.cache.keys import DERIVING_DIGEST
from pucore.installation import BUNDLED_FOLDER

FOLDER = BUNDLED_FOLDER / "derived"
#: Holds the digest of the code that they were derived with. Under any other they are not used.
CODE_FILE = "code.txt"

_collected: ContextVar[dict[str, Any] | None] = ContextVar("collected", default=None)


def read_or_compute(name: str, compute: Callable[[], Any]) -> Any:
    if (collected := _collected.get()) is not None:
        return collected.setdefault(name, compute())
    if not (path := FOLDER / f"{name}.npz").is_file() or not is_current():
        return compute()
    with np.load(path, allow_pickle=False) as stored:
        return _decoded(dict(stored))


def is_current() -> bool:
    return (FOLDER / CODE_FILE).read_text(encoding="utf-8").strip() == DERIVING_DIGEST


@contextmanager
def collecting() -> Iterator[dict[str, Any]]:
    """Inside the block such answers are derived anew, and gathered by name."""
    token = _collected.set(collected := dict[str, Any]())
    try:
        yield collected
    finally:
        _collected.reset(token)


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
    arrays = {}
    items: Mapping[str, Any] = {"": value} if isinstance(value, np.ndarray) else value
    for label, item in items.items():
        if isinstance(item, np.ndarray):
            arrays[f"{label}/dense"] = item
            continue
        # Gaps between entries are small, and the high and low bytes of a number unlike each other.
        gaps = np.diff(np.ravel_multi_index(item.tocoo().coords, item.shape), prepend=0)
        arrays[f"{label}/shape"] = np.array(item.shape)
        for part, numbers in (("gaps", gaps.astype("<u4")), ("data", item.data.astype("<f2"))):
            arrays[f"{label}/{part}"] = numbers.view(np.uint8).reshape(len(numbers), -1).T.copy()
    return arrays


def _decoded(arrays: dict[str, np.ndarray]) -> Any:
    value = {}
    for field, array in arrays.items():
        label, _, part = field.partition("/")
        if part == "dense":
            value[label] = array
        elif part == "shape":
            gaps, data = (arrays[f"{label}/{name}"].T.copy() for name in ("gaps", "data"))
            at = np.unravel_index(gaps.view("<u4").cumsum(dtype=np.int64), array)
            entries = data.view("<f2").ravel().astype(np.float32), np.array(at, np.int32)
            value[label] = sparse.csr_array((entries[0], tuple(entries[1])), tuple(array))
    return value.get("", value)
