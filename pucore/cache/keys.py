"""Digests of values and of pucore's own code. No key is ever put together by hand."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

_PACKAGE = Path(__file__).parent.parent
_DISPLAY_ONLY = ("_app", "cli", "figures", "ui")
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")


class NoKey(Exception):
    """The value holds code from outside pucore, which may change unseen."""


def digest(*parts: object) -> str:
    """Return a short hash of arrays, read whole, and of plain values with a stable `repr`."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype != object:
            hasher.update(f"{part.dtype}{part.shape}".encode())
            hasher.update(part.tobytes())
        else:
            hasher.update(repr(part.tolist() if isinstance(part, np.ndarray) else part).encode())
        hasher.update(b"\0")
    return hasher.hexdigest()[:24]


def key_of(value: object, *, in_memory: bool) -> str:
    """Return a digest of all that `value` holds. An object may name that in its `cache_key`.

    Only numbers go to disk. A value in memory may hold the very objects that it was made from, so
    there an object's `memory_key` counts too.
    """

    def plain(value: object) -> object:
        if value is None or isinstance(value, str | int | float | np.generic | Path):
            return value
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(repr(plain(item)) for item in value)
        if isinstance(value, Mapping):
            return plain(list(value.items()))
        if isinstance(value, partial):
            return plain((value.func, value.args, value.keywords))
        if hasattr(value, "__qualname__"):
            return _own_name(value)
        if hasattr(value, "cache_key"):
            return plain((value.cache_key, in_memory and getattr(value, "memory_key", None)))
        if is_dataclass(value):
            return plain([type(value), *(getattr(value, field.name) for field in fields(value))])
        if isinstance(value, np.ndarray):
            return digest(value)
        raise NoKey

    return digest(plain(value))


def _own_name(code: object) -> str:
    name = f"{getattr(code, '__module__', '')}.{getattr(code, '__qualname__', '')}"
    # A closure or a bound method holds more than its name tells.
    if not name.startswith("pucore.") or "<" in name or hasattr(code, "__self__"):
        raise NoKey
    return name


def _computing_code() -> list[str]:
    files = sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py"))
    computing = [file for file in files if file.partition("/")[0] not in _DISPLAY_ONLY]
    return [(_PACKAGE / file).read_text(encoding="utf-8") for file in computing]


#: Taken at import: a server that outlives an upgrade must not file its answers under the new code.
#: The same on any two machines with the same pucore.
CODE_DIGEST = digest(_computing_code())
LIBRARY_VERSIONS = tuple(map(version, _LIBRARIES))
