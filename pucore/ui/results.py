"""Results for pages, kept so that a redraw or a second visitor does not repeat the work."""

from pucore.evaluation.held_out import HeldOut, held_out, needs_folds
from pucore.memo import Memo
from pucore.ranking.result import Result
from pucore.ranking.run import run
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task
from pucore.ui.work import ANSWERS, FOLLOW_UPS, SLOW_ANSWERS, compute

_results = Memo(64)
_tests = Memo(128)


def result_of(task: Task, settings: Settings) -> Result:
    key = (task.dataset, task.digest, repr(task.labels.origin), settings)

    def get() -> Result:
        return _results.get(key, lambda: run(task, settings))

    queue = SLOW_ANSWERS if settings.method.slow else ANSWERS
    return compute(f"Running {settings.method.title}", get, queue, ready=key in _results)


def held_out_of(result: Result, quietly: bool = False) -> HeldOut:
    """`quietly` is for use outside a page's own run, as when a download is being made."""
    key = (result.task.digest, result.settings)

    def get() -> HeldOut:
        return _tests.get(key, lambda: held_out(result))

    ready = key in _tests or not needs_folds(result)
    return get() if quietly else compute("Checking", get, FOLLOW_UPS, ready)
