"""Time, memory and tables, measured and printed the same way in every benchmark."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import TypeVar

import pandas as pd
import psutil

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Wall-clock seconds, and the answer."""
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


@contextmanager
def watching_memory(pid: int | None = None) -> Iterator[list[float]]:
    """A growing list of a process's resident memory in GB, mapped cache files included."""
    process, over = psutil.Process(pid), Event()
    samples = [process.memory_info().rss / 1e9]

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            while not over.wait(0.02):
                samples.append(process.memory_info().rss / 1e9)

    Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        over.set()


def command_of(arguments: list[str]) -> Path:
    """The `pucore` that a benchmark was given, or else the one beside this Python."""
    return Path(arguments[1]) if arguments[1:] else Path(sys.executable).with_name("pucore")


def print_table(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    """In Markdown, as the docs hold it."""
    print(f"\n### {title}\n\n{table.to_markdown(index=False, floatfmt=f'.{digits}f')}", flush=True)
