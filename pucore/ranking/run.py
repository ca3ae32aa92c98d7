"""Running a method on a task. Pages, the command line and Python users all come through here."""

from collections.abc import Iterator, Sequence
from functools import partial
from pkgutil import resolve_name

import numpy as np

from pucore.cache.keys import digest
from pucore.errors import InputError
from pucore.kernels.sources import combined_kernel
from pucore.kernels.variation import check_variation
from pucore.learners.base import PULearner
from pucore.memo import Memo
from pucore.methods.table import methods_for
from pucore.parallel import parallel_map
from pucore.ranking.result import Result, Scores
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task

#: Rounds, one-class starts and grid searches, of about 60 kB each for yeast.
_stages = Memo(1500)


def run(task: Task, settings: Settings) -> Result:
    method = settings.method
    if task.kind not in method.kinds:
        others = ", ".join(other.name for other in methods_for(task.kind))
        raise InputError(
            f"{method.name} cannot rank genes for a {task.kind}; choose from {others}."
        )
    fixed = method.sources == "fixed"
    check_variation(task.dataset, ["expression"] if fixed else task.source_weights(settings))
    runner = method.load()
    scores = _fit(runner, task, settings) if isinstance(runner, type) else runner(task, settings)
    if not np.isfinite(scores.score).all():
        raise InputError(
            f"{method.title} cannot score {task.title} on the data of {task.dataset.name}: some "
            "scores came out as no number. Try another method, or other sources."
        )
    return Result(task, settings, scores)


def run_all(tasks: Sequence[Task], settings: Settings) -> Iterator[Result]:
    """A result for each task, in order, using all cores."""
    # A method that learns from all classes at once only looks each one up afterwards.
    here = len(tasks) if settings.method.sources == "learned" else 1
    return parallel_map(partial(run, settings=settings), tasks, "Ranking genes", here=here)


def kernel_of(task: Task, settings: Settings) -> np.ndarray:
    """The kernel that a PU learner is given for these settings."""
    if own_kernel := settings.method.kernel:
        return resolve_name(own_kernel)(task, settings)
    laplacian = settings.parameters.get("laplacian", "normalised")
    return combined_kernel(task.dataset, task.source_weights(settings), laplacian)


def learner_scores(learner: PULearner) -> Scores:
    """The output of a learner that was fitted on all of a dataset's genes."""
    took_as_negative = np.zeros(len(learner.scores_), bool)
    took_as_negative[learner.negatives_] = True
    return Scores(
        score=learner.scores_,
        predicted=learner.scores_ > 0,
        probability=getattr(learner, "probabilities_", None),
        took_as_negative=took_as_negative,
        notes=tuple(learner.notes_),
        model=learner,
    )


def _fit(learner_class: type[PULearner], task: Task, settings: Settings) -> Scores:
    parameters = settings.parameters
    laplacian = parameters.pop("laplacian", None)
    kernel_key = digest(
        task.dataset.digest, sorted(task.source_weights(settings).items()), laplacian
    )
    learner = learner_class(**parameters, kernel="precomputed", random_state=settings.seed)
    learner.fit(
        kernel_of(task, settings),
        task.positive,
        groups=task.groups,
        train=task.positive | task.unlabeled,
        stages=(_stages, kernel_key),
    )
    return learner_scores(learner)
