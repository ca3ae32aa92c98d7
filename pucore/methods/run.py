"""Running a method on a task, and which method stands in for a regulator that it cannot serve."""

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


def method_scores(settings: Settings, task: Task) -> Scores:
    method = settings.method
    check_kind(method, task.kind)
    if method.expression_only:
        gene_profiles(task.dataset)  # Refuses a dataset without expression, and says what to add.
    check_variation(task.dataset, settings.source_weights(task))
    scores = method.score(task, settings)
    if not np.isfinite(scores.score).all():
        raise InputError(
            f"{method.title} cannot score {task.title} on the data of {task.dataset.name}: some "
            "scores came out as no number. Try another method, or other sources."
        )
    return scores


def usable_settings(task: Task, settings: Settings) -> tuple[Settings, str]:
    """The settings that suit the task, and a note unless they plainly are those given."""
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
