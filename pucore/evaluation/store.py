"""Finished held-out scores in the cache, so that a run resumes. Losing them only costs time."""

import shutil
import uuid
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pucore.cache.keys import CODE_DIGEST, digest
from pucore.ownership import current_owner
from pucore.paths import cache_folder

LIMIT_BYTES = 2e9


class Scored(NamedTuple):
    """The scores of some genes, and which of them are predicted."""

    score: np.ndarray
    predicted: np.ndarray

    def agrees_with(self, other: object) -> bool:
        """Up to the rounding that differs between processors and thread counts."""
        if not isinstance(other, Scored):
            return False
        close = np.allclose(self.score, other.score, rtol=0, atol=1e-3 * self.score.std() + 1e-9)
        return bool(close and (self.predicted == other.predicted).all())


@cache
def current_maker() -> str:
    """Scores by another maker, that is by other code or libraries, may be out of date."""
    return digest(CODE_DIGEST, [version(name) for name in ("numpy", "scipy", "scikit-learn")])


def read(contender: str, job: str) -> tuple[Scored, str] | None:
    """The stored scores and their maker."""
    # The archive has checksums. numpy raises many kinds of error on damage, and all mean the same.
    with suppress(Exception), _path(contender, job).open("rb") as file, np.load(file) as stored:
        return Scored(stored["score"], stored["predicted"]), str(stored["maker"])
    return None


def write(contender: str, job: str, scored: Scored) -> None:
    path = _path(contender, job)
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            np.savez(file, score=scored.score, predicted=scored.predicted, maker=current_maker())
        partial.replace(path)


def trim() -> None:
    """Delete the scores of the contenders run longest ago, until the rest fit the limit."""
    room = LIMIT_BYTES
    # Another process may be trimming too.
    with suppress(OSError):
        for folder in sorted(_root().iterdir(), key=lambda path: -path.stat().st_mtime):
            if room < 0:
                shutil.rmtree(folder)
            else:
                room -= sum(path.stat().st_size for path in folder.iterdir())


def _root() -> Path:
    return (current_owner() or cache_folder()) / "scores"


def _path(contender: str, job: str) -> Path:
    return _root() / contender / f"{job}.npz"
