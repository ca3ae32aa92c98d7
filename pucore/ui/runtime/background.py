"""A visitor's long run. It has a thread of its own, so it goes on while they use other pages."""

import logging
from collections.abc import Callable
from functools import partial
from threading import Event, Thread
from time import monotonic

import streamlit as st

from pucore import progress
from pucore.cache.owner import current_owner, owned_by
from pucore.errors import OUT_OF_MEMORY, InputError
from pucore.parallel import on_threads, spreading_with
from pucore.ui.runtime import visitor
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import LONG_JOBS, Queue, give_way
from pucore.wording import count

#: On a shared server, how long a run waits for a dropped connection to come back.
GRACE_SECONDS = 20.0
_SECONDS_TO_ESTIMATE = 2
MOST_KEPT = 32

#: What a run was, and the link that shows its result.
Finished = tuple[str, dict[str, str]]

_log = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


class BackgroundRun:
    """Does `work` in its turn in the `queue`, until it is stopped or `abandoned`."""

    def __init__(
        self,
        label: str,
        work: Callable[[], object],
        abandoned: Callable[[], bool],
        queue: Queue = LONG_JOBS,
    ) -> None:
        self.label = label
        #: Why it ended early, if it did.
        self.outcome = ""
        self._abandoned = abandoned
        self._stop = Event()
        self._now = ("Starting", 0, 0)
        self._step_began = (monotonic(), 0)
        self._owner = current_owner()
        self._thread = Thread(target=self._do, args=(work, queue), daemon=True)
        self._thread.start()

    @property
    def active(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stop.set()

    def status(self) -> tuple[float, str]:
        """The share done, and that in words with the time left."""
        (step, done, total), (began, done_before) = self._now, self._step_began
        if self._stop.is_set():
            step, total = "Stopping", 0
        if not total:
            return 0.0, step
        text, seconds = f"{step}: {done:,} of {total:,}", monotonic() - began
        if done > done_before and seconds > _SECONDS_TO_ESTIMATE:
            text += f", {time_left(seconds / (done - done_before) * (total - done))}"
        return min(done / total, 1.0), text

    def _do(self, work: Callable[[], object], queue: Queue) -> None:
        try:
            with (
                owned_by(self._owner),
                queue.turn(self._waiting),
                progress.listening(self._hear),
                spreading_with(partial(on_threads, between_steps=self._pause_or_stop)),
            ):
                work()
        except _Stopped:
            self.outcome = "It was stopped. Run it again to go on from the fits that are finished."
        except InputError as error:
            self.outcome = str(error)
        except MemoryError:
            self.outcome = OUT_OF_MEMORY
        except Exception:
            _log.exception("%s failed", self.label)
            self.outcome = "It failed unexpectedly. The server's log has the details."

    def _waiting(self, ahead: int) -> None:
        self._hear(f"Waiting for {count(ahead, 'other job')}", 0, 0)

    def _hear(self, step: str, done: int, total: int) -> None:
        if step != self._now[0]:
            self._step_began = (monotonic(), done)
        self._now = (step, done, total)
        self._stop_if_asked()

    def _pause_or_stop(self) -> None:
        give_way()
        self._stop_if_asked()

    def _stop_if_asked(self) -> None:
        if self._stop.is_set() or self._abandoned():
            raise _Stopped


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(1, round(seconds / 5)) * 5} s left"
    return f"about {round(seconds / 60)} min left"


class _Desk:
    """Where one visitor's run is kept."""

    def __init__(self) -> None:
        self.run: BackgroundRun | None = None
        self.finished: list[Finished] = []
        self.left_at: float | None = None

    def leave(self) -> None:
        self.left_at = monotonic()

    def abandoned(self) -> bool:
        return self.left_at is not None and monotonic() - self.left_at > GRACE_SECONDS


#: On one's own machine a run also outlasts a reload or a closed tab.
_LOCAL_DESK = _Desk()


@st.cache_resource(scope="session", on_release=_Desk.leave, show_spinner=False)
def _own_desk() -> _Desk:
    desk = st.session_state.setdefault("desk", _Desk())
    desk.left_at = None
    return desk


def _desk() -> _Desk:
    return _own_desk() if visitor.is_shared() else _LOCAL_DESK


def is_running() -> bool:
    run = _desk().run
    return run is not None and run.active


def start(label: str, work: Callable[[], object], entry: Finished) -> None:
    """Once it has ended well, `entry` is among the `finished`."""
    desk = _desk()

    def done() -> None:
        work()
        desk.finished = [*(one for one in desk.finished if one != entry), entry][-MOST_KEPT:]

    if not is_running():
        desk.run = BackgroundRun(label, done, desk.abandoned)


def finished() -> list[Finished]:
    return _desk().finished


def show_run() -> None:
    """The progress of this visitor's run, or once, how it ended."""
    desk = _desk()
    if (run := desk.run) is None:
        return
    if run.active:
        _follow(run)
        return
    desk.run = None
    if run.outcome:
        st.warning(message(f"{run.label} did not finish. {run.outcome}"))
    else:
        st.toast(plain(f"{run.label} is finished."))


@st.fragment(run_every=1)
def _follow(run: BackgroundRun) -> None:
    if not run.active:
        st.rerun()
    share, text = run.status()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(share, plain(f"{run.label}. {text}"))
        st.button("Stop", on_click=run.stop, icon=":material/stop:")
