"""Spreading independent jobs, or blocks of a large matrix, over cores or over a cluster."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from threading import Event, Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from pucore import progress
from pucore.cache.owner import current_owner, owned_by

Item = TypeVar("Item")
Answer = TypeVar("Answer")
#: Runs a function on each item somewhere, and yields the answers in order.
Spreader = Callable[[Callable[[Any], Any], Sequence[Any]], Generator[Any, None, None]]

_spreader: ContextVar[Spreader | None] = ContextVar("spreader", default=None)

_lock, _limit = Lock(), ExitStack()
_holders: list[None] = []


class _Abandoned(Exception):
    """This ends a job whose answer nobody waits for any more."""


def parallel_map(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    step: str,
    *,
    here: int = 0,
    finished: int = 0,
) -> Iterator[Answer]:
    """Yield the answer of `work` for each item in order, and report the progress as `step`.

    The first `here` items run one by one in this thread, showing their own progress. They build
    the kernels that the others share, and that a cluster is sent. The progress also counts the
    `finished` items of an earlier run.
    """
    yield from map(work, items[:here])
    if len(items) <= here:
        return
    total = finished + len(items)
    progress.report(step, finished + here, total)
    answers = (_spreader.get() or on_threads)(work, items[here:])
    try:
        for done, answer in enumerate(answers, finished + here + 1):
            yield answer
            progress.report(step, done, total)
    finally:
        # Not `close`, after which joblib warns that the jobs left were cancelled.
        with suppress(_Abandoned):
            answers.throw(_Abandoned())


@contextmanager
def spreading_with(spreader: Spreader) -> Iterator[None]:
    """Hand the jobs of each `parallel_map` inside the block to `spreader`."""
    token = _spreader.set(spreader)
    try:
        yield
    finally:
        _spreader.reset(token)


def one_by_one(
    work: Callable[[Item], Answer], items: Sequence[Item]
) -> Generator[Answer, None, None]:
    """Do the work on each item in the calling thread."""
    yield from map(work, items)


def on_threads(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    between_steps: Callable[[], object] = lambda: None,
) -> Generator[Answer, None, None]:
    """Spread the work over threads, as is usual.

    The solvers release the GIL, and threads share the kernels.

    Each job calls `between_steps` whenever it reports progress. That may pause it, or raise.
    """
    from joblib import Parallel, delayed

    over, owner = Event(), current_owner()

    def check(*_: object) -> None:
        if over.is_set():
            raise _Abandoned
        between_steps()

    def job(item: Item) -> Answer:
        check()
        with owned_by(owner), progress.listening(check), spreading_with(one_by_one):
            return work(item)

    jobs = Parallel(n_jobs=-1, backend="threading", return_as="generator")
    try:
        yield from jobs(delayed(job)(item) for item in items)
    finally:
        over.set()


def blocks(count: int, size: int = 256) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def row_blocks(rows: int, columns: int, cells: int) -> list[slice]:
    """Split a matrix's rows into blocks, each of about so many `cells`."""
    return blocks(rows, max(1, cells // max(columns, 1)))


def each(work: Callable[[Item], Answer], items: Sequence[Item], step: str) -> list[Answer]:
    """Return the answer of `work` for each item, using this machine's cores."""
    if len(items) < 2:
        return list(map(work, items))
    # The caller's own way of using this machine's cores stands; a cluster is not used.
    chosen = _spreader.get()
    local = isinstance(chosen, partial) and chosen.func is on_threads
    with spreading_with(chosen if chosen and local else on_threads):
        return list(parallel_map(work, items, step))


def on_idle_cores(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """Do the parts of one fit that are done sooner than `each` could hand them out.

    Where whole fits are being spread, or are to keep to one core, they run one by one.
    """
    if _spreader.get() or len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(work, items))


@lru_cache(maxsize=1)
def _pools(modules: int) -> ThreadpoolController:
    """Find the linear algebra libraries. That takes 10 ms, and only an import brings a new one."""
    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep the linear algebra libraries to one thread, until the last such block has ended.

    NumPy's and SciPy's own threads would fight those of `each`, and each other. Sums also come
    out the same whatever the number of cores.
    """
    with _lock:
        if not _holders:
            _limit.enter_context(_pools(len(sys.modules)).limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()
