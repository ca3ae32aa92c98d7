import time
from threading import Event

import pytest

from pucore import InputError, progress
from pucore.parallel import parallel_map
from pucore.ui.runtime import background
from pucore.ui.runtime.background import BackgroundRun, time_left


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def endless():
    def job(_):
        while True:
            progress.report("Fitting")
            time.sleep(0.01)

    list(parallel_map(job, range(4), "Testing"))


@pytest.fixture
def start():
    runs = []

    def started(work, abandoned=lambda: False):
        runs.append(BackgroundRun("A run", work, abandoned))
        return runs[-1]

    yield started
    for run in runs:
        run.stop()


def test_runs_take_turns_and_stop_in_the_middle_of_a_fit(start):
    first, done = start(endless), Event()
    wait_until(lambda: first.status()[1] == "Testing: 0 of 4")
    second = start(done.set)
    wait_until(lambda: second.status()[1] == "Waiting for 1 other job")
    assert not done.is_set()
    first.stop()
    wait_until(lambda: not first.active and not second.active)
    assert "stopped" in first.outcome
    assert (done.is_set(), second.outcome) == (True, "")


def test_a_run_stops_once_its_visitor_has_been_gone_for_a_while(start, monkeypatch):
    desk = background._Desk()
    run = start(endless, desk.abandoned)
    desk.leave()
    assert not desk.abandoned()
    monkeypatch.setattr(background, "GRACE_SECONDS", 0.05)
    wait_until(lambda: not run.active)
    assert "stopped" in run.outcome


def test_bad_input_becomes_the_outcome(start):
    def refuse():
        raise InputError("No term can be evaluated.")

    run = start(refuse)
    wait_until(lambda: not run.active)
    assert run.outcome == "No term can be evaluated."


def test_time_left_comes_from_this_runs_own_pace(start, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(background, "monotonic", lambda: clock[0])

    def resumed():
        progress.report("Testing", 80, 100)
        clock[0] += 40
        progress.report("Testing", 85, 100)

    run = start(resumed)
    wait_until(lambda: not run.active)
    assert run.status() == (0.85, "Testing: 85 of 100, about 2 min left")
    assert time_left(21) == "about 20 s left"
