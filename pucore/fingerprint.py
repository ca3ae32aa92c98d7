"""A digest of the code that computes scores."""

from functools import cache
from pathlib import Path

import pucore
from pucore.memo import digest

_DISPLAY_ONLY = ("_app", "cli", "figures", "ui")


@cache
def code_digest() -> str:
    """The same on any two machines with the same pucore."""
    root = Path(pucore.__file__).parent
    files = sorted(path.relative_to(root).parts for path in root.rglob("*.py"))
    computing = [parts for parts in files if parts[0] not in _DISPLAY_ONLY]
    return digest([root.joinpath(*parts).read_text(encoding="utf-8") for parts in computing])
