import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pucore import progress
from pucore.cache.owner import current_owner, owned_by
from pucore.parallel import parallel_map, serial_blas


def test_answers_keep_their_order_and_progress_counts_earlier_work():
    heard = []
    with progress.listening(lambda *report: heard.append(report)):
        answers = list(parallel_map(lambda x: x * x, range(5), "Squaring", here=1, finished=10))
    assert answers == [0, 1, 4, 9, 16]
    assert heard == [("Squaring", done, 15) for done in range(11, 16)]


def test_the_first_items_run_in_this_thread():
    threads = list(parallel_map(lambda _: threading.get_ident(), range(4), "Naming", here=2))
    assert threads[:2] == [threading.get_ident()] * 2


def test_jobs_belong_to_the_callers_owner(tmp_path):
    with owned_by(tmp_path):
        assert set(parallel_map(lambda _: current_owner(), range(6), "Asking")) == {tmp_path}


def test_a_listener_stops_the_jobs():
    started, stopped = [], threading.Event()

    def work(item):
        started.append(item)
        if item:
            stopped.wait(0.05)

    def stop(_step, done, _total):
        if done:
            raise KeyboardInterrupt

    with progress.listening(stop), pytest.raises(KeyboardInterrupt):
        list(parallel_map(work, range(5000), "Waiting"))
    stopped.set()
    assert len(started) < 5000


def test_threads_come_back_when_overlapping_limits_end_out_of_order():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), serial_blas(), serial_blas()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
