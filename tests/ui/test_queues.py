import time
from contextlib import ExitStack

import pytest

from pucore.ui.runtime.queues import FITS, Queue, answering, compute, is_answering


class Left(Exception):
    pass


def test_a_job_waits_its_turn_and_an_abandoned_one_gives_up_its_place():
    queue, heard = Queue(1), []

    def leave(ahead):
        heard.append(ahead)
        raise Left

    with ExitStack() as running:
        running.enter_context(queue.turn(leave))
        with pytest.raises(Left), queue.turn(leave):
            heard.append("ran out of turn")
        with queue.turn(lambda ahead: (heard.append(ahead), running.close())):
            heard.append("ran")
    with queue.turn(leave):
        assert heard == [1, 1, "ran"]


def test_other_work_pauses_for_a_fresh_page_but_not_for_one_that_may_wait_on_it(monkeypatch):
    assert not is_answering()
    with answering():
        assert is_answering()
        later = time.monotonic() + 10
        monkeypatch.setattr(time, "monotonic", lambda: later)
        assert not is_answering()


def test_a_page_that_starts_a_fit_does_not_give_way_to_itself():
    with answering():
        assert compute("Answering", is_answering)
        assert not compute("Fitting", is_answering, FITS)


def test_a_job_that_is_stuck_or_waits_for_other_work_holds_nothing_up(monkeypatch):
    queue, waiting = Queue(1), [False]
    monkeypatch.setattr("pucore.ui.runtime.queues.is_waited_for", waiting.pop)
    with queue.turn(print):
        assert not queue.is_advancing
        queue.last_step = time.monotonic()
        assert queue.is_advancing
        waiting.append(True)
        assert not queue.is_advancing
    assert not queue.is_advancing
