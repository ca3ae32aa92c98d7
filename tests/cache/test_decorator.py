import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pucore import Dataset, SpeRne, progress
from pucore.cache.decorator import cached, forget, is_ready
from pucore.cache.keys import NoKey, digest, key_of
from pucore.cache.owner import owned_by
from pucore.methods.table import settings_for
from pucore.tasks.task import Task
from tests.simulated import UNKNOWN, module_term


def test_a_digest_reads_the_whole_array():
    large = np.zeros(1_000_000)
    changed = large.copy()
    changed[654_321] = 1
    assert len({digest(large), digest(changed), digest(large.reshape(1000, -1))}) == 3


def test_whatever_can_change_an_answer_changes_its_key(toy):
    labels = toy.term_labels()
    task = Task(toy, labels, module_term(0))
    different = [
        *(1, 1.5, "1", None, (1,), ((1,),), {"a": 1}, {"a": 2}, {"b": 1}, {"a", "b"}),
        *(toy, toy.only("expression"), toy.only("hits"), labels, labels.hide_genes(UNKNOWN)),
        *(task, replace(task, key=module_term(1)), replace(task, labels=toy.term_labels("new"))),
        *(settings_for("psol"), settings_for("psol", m=2), settings_for("psol", seed=1)),
        *(settings_for("psol", sources=["sequence"]), settings_for("clr")),
        *(settings_for(SpeRne()), settings_for(SpeRne(round_C=2))),
        *(digest, partial(digest, 1), partial(digest, 2), partial(key_of, 1)),
    ]
    assert len({key_of(value, in_memory=False) for value in different}) == len(different)


def test_the_same_tables_share_the_disk_but_not_memory(toy):
    twin = Dataset(replace(toy.manifest, name="twin"), None, toy.files())
    assert key_of(twin, in_memory=False) == key_of(toy, in_memory=False)
    assert key_of(twin, in_memory=True) != key_of(toy, in_memory=True)


@pytest.mark.parametrize(
    "foreign", [lambda: 1, np.mean, object(), SpeRne().fit, settings_for(LogisticRegression())]
)
def test_nothing_is_kept_for_code_that_could_change_unseen(foreign):
    with pytest.raises(NoKey):
        key_of([foreign], in_memory=True)
    fresh = cached(keep=1)(lambda _: object())
    assert fresh(foreign) is not fresh(foreign)


def test_threads_asking_together_compute_once_however_they_spell_the_call():
    calls = []

    @cached(keep=1)
    def slow(number, scale=2):
        calls.append(time.sleep(0.05))
        return number * scale

    spellings = [lambda: slow(3), lambda: slow(3, 2), lambda: slow(scale=2, number=3)]
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda ask: ask(), spellings)) == {6}
    assert len(calls) == 1


def test_memory_is_bounded_and_forgets_a_visitor_who_left():
    shout = cached(keep=2)(lambda text: text.upper())
    shout("oldest"), shout("public")
    with owned_by(Path("visitor")):
        shout("private")
    forget(Path("visitor"))
    assert [is_ready(shout, key) for key in ("oldest", "public", "private")] == [False, True, False]


def test_a_thread_that_waits_for_anothers_work_hears_its_progress():
    begun, heard = Event(), Event()

    @cached(keep=1)
    def slow():
        progress.report("Fitting", 1, 2)
        begun.set()
        return heard.wait(30)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(slow)
        begun.wait(30)
        with progress.listening(lambda *step: step == ("Fitting", 1, 2) and heard.set()):
            assert slow()
