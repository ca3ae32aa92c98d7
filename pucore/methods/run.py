"""Running a method on a task, and which method stands in for a regulator that it cannot serve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np

from pucore.errors import InputError
from pucore.methods.table import check_kind, settings_for
from pucore.regulation.profiles import FEWEST_SAMPLES, gene_profiles, has_profile
from pucore.sources.registry import check_variation
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task
from pucore.wording import count

WITHOUT_TARGETS = "clr"
WITHOUT_PROFILE = "sirene"
_BATCH = 64


def method_scores(settings: Settings, task: Task) -> Scores:
    _check_data(settings, task)
    return _finite(settings.method.score(task, settings), settings, task)


def scores_together(settings: Settings, tasks: Sequence[Task]) -> Iterator[tuple[Task, Scores]]:
    """Yield each task with its scores, by a method that fits all classes, in the method's order."""
    assert settings.method.score_many
    for task in {task.aspect: task for task in tasks}.values():
        _check_data(settings, task)
    for _, scored in groupby(settings.method.score_many(tasks, settings), lambda of: of[0].aspect):
        while batch := list(islice(scored, _BATCH)):
            keys = tuple(task.key for task, _ in batch)
            for task, scores in batch:
                yield task, replace(_finite(scores, settings, task), batch=keys)


def _check_data(settings: Settings, task: Task) -> None:
    check_kind(settings.method, task.kind)
    if settings.method.expression_only:
        gene_profiles(task.dataset)  # Refuses a dataset without expression, and says what to add.
    check_variation(task.dataset, settings.source_weights(task))


def _finite(scores: Scores, settings: Settings, task: Task) -> Scores:
    if not np.isfinite(scores.score).all():
        raise InputError(
            f"{settings.method.title} cannot score {task.title} on the data of "
            f"{task.dataset.name}: some scores came out as no number. Try another method, or other "
            "sources."
        )
    return scores


def usable_settings(task: Task, settings: Settings) -> tuple[Settings, str]:
    """Return the settings that suit the task, and a note unless they plainly are those given."""
    if task.kind != "regulator":
        return settings, ""
    known = int(task.positive.sum())
    measured = has_profile(task.dataset, task.key)
    if not known and not measured:
        raise InputError(
            f"{task.title} has neither a known target nor an expression profile of its own, so "
            "there is nothing to predict its targets from."
        )
    if not settings.method.supervised:
        if measured or not task.dataset.has("expression"):
            return settings, ""
        other = settings_for(WITHOUT_PROFILE, seed=settings.seed)
        return other, (
            f"{task.title} has no expression profile of its own, which {settings.method.title} "
            f"needs. Falling back on {other.method.title}, which learns from its known targets."
        )
    if known >= settings.method.fewest_targets:
        return settings, ""
    few = f"{task.title} has {count(known, 'known target') if known else 'no known target'}"
    if not measured or (known and gene_profiles(task.dataset).shape[1] < FEWEST_SAMPLES):
        return settings, (
            f"{few}, and too little expression data of its own to fall back on an unsupervised "
            "method. Treat this ranking as a rough guess."
        )
    other = settings_for(WITHOUT_TARGETS, seed=settings.seed)
    return other, (
        f"{few}, too few for {settings.method.title}, which needs "
        f"{settings.method.fewest_targets}. Falling back on {other.method.title}, an unsupervised "
        "method that looks for genes expressed in step with the regulator."
    )
