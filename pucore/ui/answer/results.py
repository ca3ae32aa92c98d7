"""Results for pages, kept so that a redraw or a second visitor does not repeat the work."""

from functools import partial

import numpy as np

from pucore.analysis.assignments import with_probability
from pucore.api.result import Result, rank
from pucore.auto.scoring import is_fitted
from pucore.cache.decorator import cached, is_ready
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.evaluation.held_out import HeldOut, cross_validated, held_out
from pucore.evaluation.track_record import Record, record_of, track_record
from pucore.parallel import one_by_one, spreading_with
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.ui.runtime.queues import ANSWERS, FITS, FOLLOW_UPS, SLOW_ANSWERS, compute

_ranked = cached(keep=64)(rank)
_with_probability = cached(keep=16)(with_probability)


def result_of(task: Task, settings: Settings) -> Result:
    queue = SLOW_ANSWERS if settings.method.slow else ANSWERS
    if settings.method.fits_all_classes and not is_fitted(task, settings):
        queue = FITS
    label, ready = f"Running {settings.method.title}", is_ready(_ranked, task, settings)
    return compute(label, lambda: _ranked(task, settings), queue, ready)


def fit_all_classes(dataset: Dataset, labels: Labels, settings: Settings) -> np.ndarray:
    """Return the mask of the classes whose candidates have a probability."""
    ready = is_ready(_with_probability, dataset, labels, settings)
    fit = partial(_with_probability, dataset, labels, settings)
    return compute(f"Learning all {labels.kind}s", fit, FITS, ready)


def track_record_of(result: Result) -> Record:
    ready = is_ready(record_of, result.task.without_outcomes, result.settings)
    queue = ANSWERS if result.settings.method.fits_all_classes else FOLLOW_UPS
    with spreading_with(one_by_one):
        return compute("Ranking the earlier release", lambda: track_record(result), queue, ready)


def held_out_of(result: Result) -> HeldOut:
    """Its folds take turns, which leaves the other cores to answers."""
    ready = result.scores.held_out or is_ready(
        cross_validated, result.task.without_outcomes, result.settings
    )
    with spreading_with(one_by_one):
        return compute("Checking", lambda: held_out(result), FOLLOW_UPS, ready)
