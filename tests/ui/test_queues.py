from contextlib import ExitStack

import pytest

from pucore.ui.runtime.queues import Queue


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
    assert heard == [1, 1, "ran"]
    assert not queue.full
