import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from pucore.cache.keys import digest
from pucore.memo import Memo, forget_everywhere
from pucore.ownership import owned_by


def test_a_digest_reads_the_whole_array():
    large = np.zeros(1_000_000)
    changed = large.copy()
    changed[654_321] = 1
    assert len({digest(large), digest(changed), digest(large.reshape(1000, -1))}) == 3


def test_threads_asking_together_compute_once():
    memo, calls = Memo(1), []

    def slow():
        calls.append(time.sleep(0.05))
        return "answer"

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: memo.get("key", slow), range(4))) == {"answer"}
    assert len(calls) == 1


def test_a_memo_is_bounded_and_forgets_a_visitor_who_left():
    memo = Memo(2)
    memo.get("oldest", int)
    memo.get("public", int)
    with owned_by(Path("visitor")):
        memo.get("private", int)
    forget_everywhere(Path("visitor"))
    assert [key in memo for key in ("oldest", "public", "private")] == [False, True, False]
