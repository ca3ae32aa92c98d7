"""Slow work on a page: its progress bar, its turn on the processor, and its reuse."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from threading import Condition, get_ident
from typing import TypeVar

import streamlit as st

from pucore import progress
from pucore.cache.decorator import is_waited_for
from pucore.parallel import on_threads, spreading_with
from pucore.ui.runtime.markdown import plain
from pucore.wording import count

T = TypeVar("T")

_TICK_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS, _QUICK_SECONDS = 3, 2


class Queue:
    """First come, first served, with `width` jobs running at once."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._tickets: list[object] = []
        self._changed = Condition()
        self.last_step = 0.0

    @property
    def is_advancing(self) -> bool:
        """This is whether a job is running and getting on, and so waits for no other work."""
        return bool(self._tickets) and time.monotonic() - self.last_step < 1 and not is_waited_for()

    @contextmanager
    def turn(self, waiting: Callable[[int], object]) -> Iterator[None]:
        """`waiting` hears how many jobs are ahead, a few times a second. It may raise to leave."""
        ticket = object()
        with self._changed:
            self._tickets.append(ticket)
        try:
            while ahead := self._wait(ticket):
                waiting(ahead)
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()

    def _wait(self, ticket: object) -> int:
        def ahead() -> int:
            return max(0, self._tickets.index(ticket) + 1 - self._width)

        with self._changed:
            self._changed.wait_for(lambda: not ahead(), _TICK_SECONDS)
            return ahead()


_CORES = os.cpu_count() or 1
#: What a visitor is waiting to see. Wider than the cores, so one slow answer blocks no quick one.
ANSWERS = Queue(_CORES + 1)
#: Answers for which `auto` must first be fitted, as after a change of sources.
FITS = Queue(max(1, _CORES // 2))
#: Answers of methods that fit a whole network first.
SLOW_ANSWERS = Queue(max(1, _CORES // 2))
#: What follows an answer, such as its held-out test.
FOLLOW_UPS = Queue(max(1, _CORES // 2))
#: The tests behind the curves of controls, which nobody waits for.
CURVES = Queue(max(1, _CORES // 2))
#: Runs of minutes: experiments and dataset builds.
LONG_JOBS = Queue(1)


#: By its thread, when each page began that a visitor is waiting to see.
_awaited: dict[int, float] = {}


@contextmanager
def answering() -> Iterator[None]:
    """Around a page. Other work gives way to it, until it starts such work itself."""
    _awaited[get_ident()] = time.monotonic()
    try:
        yield
    finally:
        _awaited.pop(get_ident(), None)


def is_answering() -> bool:
    """An older page does not count: it may be waiting for the very work that would pause."""
    return any(time.monotonic() - began < _QUICK_SECONDS for began in list(_awaited.values()))


def give_way() -> None:
    """Pause briefly while answers are under way. All other work calls it between steps."""
    until = time.monotonic() + _LONGEST_PAUSE_SECONDS
    while is_answering() and time.monotonic() < until:
        time.sleep(0.05)


def compute(label: str, work: Callable[[], T], queue: Queue = ANSWERS, ready: bool = False) -> T:
    """Do `work` in its turn, showing its progress here. Do not nest calls.

    Streamlit raises from a progress update once the visitor has moved on or left, which stops
    the work. Work that is `ready` only looks up a result, and waits for nobody.
    """
    # Taken either way: a table that moves up a place is drawn anew, and loses its sorting.
    slot = st.empty()
    if ready:
        return work()
    if queue is not ANSWERS:
        _awaited.pop(get_ident(), None)
    shown_at = time.monotonic()
    shown_step = ""

    def show(step: str, done: int, total: int) -> None:
        nonlocal shown_at, shown_step
        queue.last_step = time.monotonic()
        # A new step of unknown length may report nothing more for seconds.
        if time.monotonic() - shown_at > _TICK_SECONDS or (not total and step != shown_step):
            slot.progress(min(done / total, 1.0) if total else 0.0, plain(f"{label}. {step}"))
            shown_at, shown_step = time.monotonic(), step
        if queue is not ANSWERS:
            give_way()

    def waiting(ahead: int) -> None:
        slot.progress(0.0, plain(f"{label}. Waiting for {count(ahead, 'other job')}"))

    try:
        pausing = spreading_with(partial(on_threads, between_steps=give_way))
        with (
            queue.turn(waiting),
            progress.listening(show),
            pausing if queue is FITS else nullcontext(),
        ):
            return work()
    finally:
        slot.empty()
