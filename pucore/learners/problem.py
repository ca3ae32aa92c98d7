"""One PU problem as the learners see it, after validation."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from pucore.cache.decorator import cached
from pucore.learners.validation import assign_folds

T = TypeVar("T")

KERNEL_KEY: ContextVar[str | None] = ContextVar("kernel_key", default=None)


@contextmanager
def reusing_steps(kernel_key: str) -> Iterator[None]:
    """Let fits in this block reuse the steps they share with earlier fits under the same key.

    The key stands for X, which is too large to hash: never use one key for two matrices, as
    cross-validation inside the block would.
    """
    token = KERNEL_KEY.set(kernel_key)
    try:
        yield
    finally:
        KERNEL_KEY.reset(token)


def drawn_seed(random_state: int | np.random.RandomState | None) -> int:
    """A problem's seed from anything that scikit-learn takes as a random state."""
    return int(check_random_state(random_state).randint(2**31 - 1))


@dataclass(frozen=True, eq=False)
class Problem:
    """`positives` and `unlabeled` are ascending rows of `gram`. Other rows are only scored."""

    gram: np.ndarray
    positives: np.ndarray
    unlabeled: np.ndarray
    groups: np.ndarray | None
    seed: int
    kernel_key: str | None = None

    def rng(self, purpose: str) -> np.random.Generator:
        """A random stream of its own, so that changing one step does not reshuffle another."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def step(self, inputs: tuple[object, ...], compute: Callable[[], T]) -> T:
        """`compute`, or its earlier answer for the same `inputs` on the same kernel."""
        if self.kernel_key is None:
            return compute()
        return _done(_Step((self.kernel_key, *inputs), compute))

    def folds(self, count: int, purpose: str) -> list[tuple["Problem", "Problem"]]:
        """`count` pairs of a training and a held-out part. A group stays on one side."""
        rows = np.union1d(self.positives, self.unlabeled)
        groups = None if self.groups is None else self.groups[rows]
        fold_of = np.full(len(self.gram), -1)
        fold_of[rows] = assign_folds(
            np.isin(rows, self.positives), groups, count, self.rng(purpose)
        )
        return [(self.only(fold_of != f), self.only(fold_of == f)) for f in range(count)]

    def only(self, kept: np.ndarray) -> "Problem":
        """The problem on the rows where the mask `kept` is true."""
        positives, unlabeled = self.positives, self.unlabeled
        return replace(
            self, positives=positives[kept[positives]], unlabeled=unlabeled[kept[unlabeled]]
        )

    @property
    def has_both(self) -> bool:
        return len(self.positives) > 0 and len(self.unlabeled) > 0


@dataclass(frozen=True)
class _Step:
    cache_key: tuple[object, ...]
    compute: Callable[[], Any]


@cached(keep=2500)
def _done(step: _Step) -> Any:
    """Rounds, one-class starts and grid searches, of about 60 kB each for yeast."""
    return step.compute()
