"""Predicting one regulator's targets, with another method where the chosen one cannot."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.formats.reading import count
from pucore.methods.table import DEFAULT_METHOD
from pucore.ranking.result import Result
from pucore.ranking.run import run
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task
from pucore.regulation.links import (
    regulator_labels,
    with_known_share,
    withheld_targets,
)
from pucore.regulation.profiles import FEWEST_SAMPLES, gene_profiles, has_profile
from pucore.regulation.regulators import regulator_task
from pucore.regulation.signs import likely_signs

WITHOUT_TARGETS = "clr"
WITHOUT_PROFILE = "sirene"


def predict_targets(
    dataset: str | Path | Dataset,
    regulator: str,
    method: str = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    **settings: Any,
) -> Result:
    """Rank all of a dataset's genes as targets of a regulator, given by name, alias or gene.

    `settings` are `seed`, `sources` and the method's own parameters. A `known_share` below 1
    withholds the rest of the known targets. If another method had to stand in, the result's
    settings name it and its first note says why.
    """
    checked = Settings.of(method, **settings)
    dataset = load(dataset)
    task = regulator_task(dataset, regulator_labels(dataset), regulator)
    return run_targets(with_known_share(task, known_share, checked.seed), checked)


def run_targets(task: Task, settings: Settings) -> Result:
    """`run` with the settings that `usable_settings` gives, and its note."""
    usable, note = usable_settings(task, settings)
    result = run(task, usable)
    if not note:
        return result
    return replace(result, scores=replace(result.scores, notes=(note, *result.scores.notes)))


def fewest_targets(settings: Settings) -> int:
    """A method that also learns from the other regulators gets by with fewer of this one's."""
    return 2 if settings.method.sources == "learned" else 3


def usable_settings(task: Task, settings: Settings) -> tuple[Settings, str]:
    """The settings that suit this regulator, and a note unless they plainly are those given."""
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
        other = Settings.of(WITHOUT_PROFILE, seed=settings.seed)
        return other, (
            f"{task.title} has no expression profile of its own, which {settings.method.title} "
            f"needs. Falling back on {other.method.title}, which learns from its known targets."
        )
    if known >= fewest_targets(settings):
        return settings, ""
    few = f"{task.title} has {count(known, 'known target') if known else 'no known target'}"
    if not measured or (known and gene_profiles(task.dataset).shape[1] < FEWEST_SAMPLES):
        return settings, (
            f"{few}, and too little expression data of its own to fall back on an unsupervised "
            "method. Treat this ranking as a rough guess."
        )
    other = Settings.of(WITHOUT_TARGETS, seed=settings.seed)
    return other, (
        f"{few}, too few for {settings.method.title}, which needs {fewest_targets(settings)}. "
        f"Falling back on {other.method.title}, an unsupervised method that looks for genes "
        "expressed in step with the regulator."
    )


def target_table(
    result: Result, top: int | None = None, *, include_known: bool = False
) -> pd.DataFrame:
    """`Result.table` with each gene's likely `sign`, `operon`, `shares_operon` and the `method`.

    If some known targets were not used, `withheld` marks them.
    """
    task = result.task
    table = result.table(top, include_known=include_known)
    operons = task.dataset.table("operons").set_index("gene")["operon"]
    table = table.drop(columns="known_negative", errors="ignore").assign(
        sign=likely_signs(task)[table.index],
        operon=operons.reindex(table["gene"], fill_value="").array,
        shares_operon=task.operon_mates[table.index].astype(int),
        method=result.settings.method_name,
    )
    if "known_share" in task.labels.origin:
        table["withheld"] = withheld_targets(task)[table.index].astype(int)
    return table[[*table.columns.drop("description"), "description"]]
