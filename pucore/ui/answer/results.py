"""Results for pages, kept so that a redraw or a second visitor does not repeat the work."""

from functools import partial

from pucore.api.result import Result, rank
from pucore.auto.discovery import correction
from pucore.auto.scoring import family_of, gives_probabilities, likely_pairs
from pucore.auto.survey import answering_first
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


def result_of(task: Task, settings: Settings) -> Result:
    queue = SLOW_ANSWERS if settings.method.slow else ANSWERS
    if settings.method.learns_weights and (family := family_of(task, settings)):
        queue = ANSWERS if is_ready(correction, family) else FITS
    label, ready = f"Running {settings.method.title}", is_ready(_ranked, task, settings)
    with answering_first():
        return compute(label, lambda: _ranked(task, settings), queue, ready)


def fit_all_classes(dataset: Dataset, labels: Labels, settings: Settings) -> bool:
    """Whether any of them has probabilities."""
    fit = partial(gives_probabilities, dataset, labels, settings)
    ready = is_ready(likely_pairs, dataset, labels, settings)
    return compute(f"Scoring all {labels.kind}s", fit, FITS, ready)


def track_record_of(result: Result) -> Record:
    ready = is_ready(record_of, result.task.stated, result.settings)
    queue = ANSWERS if result.settings.method.fits_all_classes else FOLLOW_UPS
    with spreading_with(one_by_one):
        return compute("Ranking the earlier release", lambda: track_record(result), queue, ready)


def held_out_of(result: Result) -> HeldOut:
    """Its folds take turns, which leaves the other cores to answers."""
    ready = result.scores.held_out or is_ready(cross_validated, result.task.stated, result.settings)
    with spreading_with(one_by_one):
        return compute("Checking", lambda: held_out(result), FOLLOW_UPS, ready)
