"""How a result's method does on genes whose labels it was not shown."""

from dataclasses import dataclass

import numpy as np

from pucore import progress
from pucore.errors import InputError
from pucore.evaluation.quality import Quality
from pucore.learners.splits import assign_folds
from pucore.ranking.result import Result
from pucore.ranking.run import run
from pucore.regulation.links import withheld_targets

FOLDS = {"term": 5, "regulator": 3, "list": 5}


@dataclass(frozen=True, eq=False)
class HeldOut(Quality):
    """Pooled held-out scores of the genes in `rows`, and how they were held out, in words."""

    rows: np.ndarray
    protocol: str


def needs_folds(result: Result) -> bool:
    """False if the result's own scores never saw the labels that they are tested against."""
    return result.settings.method.supervised and not result.scores.held_out


def held_out(result: Result) -> HeldOut:
    """Hide each fold of the genes in turn, run the whole method again, and pool their scores."""
    task, settings = result.task, result.settings
    rows = np.flatnonzero(task.positive | task.unlabeled)
    known = truth = task.positive[rows]
    remark = ""
    if task.kind == "regulator" and (withheld := withheld_targets(task)[rows]).any():
        truth, remark = known | withheld, " The targets that you withheld count as right."
    groups = None if task.groups is None else task.groups[rows]
    unit = "gene" if groups is None else "operon"
    if not truth.any():
        raise InputError("There is no known gene to test the method on.")
    if not needs_folds(result):
        protocol = f"Each {unit} was scored with its own labels hidden."
        if not settings.method.supervised:
            protocol = "This method does not use the known genes, so all of them test it."
        scores = result.scores.tested or result.scores
        return HeldOut(truth, scores.score[rows], scores.predicted[rows], rows, protocol + remark)

    count = FOLDS[task.kind]
    folds = assign_folds(known, groups, count, np.random.default_rng(settings.seed))
    if len(set(folds[known])) < 2:
        raise InputError(f"The known genes are all one {unit}, so none can be held out for a test.")
    score, predicted = np.empty(len(rows)), np.empty(len(rows), bool)
    for fold in range(count):
        tested = folds == fold
        hidden = np.zeros(len(task.dataset), bool)
        hidden[rows[tested]] = True
        with progress.as_part_of("Testing on held-out genes", fold, count):
            progress.report("Starting the fold")
            scores = run(task.hiding(hidden), settings).scores
        score[tested], predicted[tested] = scores.score[hidden], scores.predicted[hidden]
    protocol = (
        f"The {unit}s were split in {count} parts, and each was scored with its labels hidden."
    )
    return HeldOut(truth, score, predicted, rows, protocol + remark)
