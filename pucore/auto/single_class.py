"""Fitting one class alone: a gene list, or one of too few terms or regulators to calibrate.

It mixes the `scorers` by how well each finds its known genes. Nothing about a list is stored.
"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.auto.model import Model, best_cut, place_known
from pucore.auto.modules import module_finder
from pucore.auto.ridge import Training
from pucore.auto.scorers import FOR_ALL, FOR_ONE, scorers
from pucore.errors import InputError
from pucore.sources.registry import views_of
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.task import Task

_MIXES = 100
#: Of a larger genome, a mix is judged against an even sample of about so many genes.
_COMPARED = 4500
_FOLDS = 5
#: The more of a list its modules hold, the less its other genes count, down to the first of
#: these. The data alone miss many true members, so without annotations down to the second.
_LEAST_WEIGHTS = 0.05, 0.4
#: No more genes are predicted than this many times the known ones.
_MOST_PREDICTED = 5
#: Places at the very top of a ranking that are all about equally good.
_TOP = 10
#: Past this many known genes, more add no certainty: they are not independent tests.
_MOST_TESTS = 30


def single_model(task: Task, sources: tuple[str, ...], seed: int) -> Model:
    dataset, positive = task.dataset, task.positive
    if not positive.any():
        raise InputError(f"{task.title} has no known gene to learn from.")
    rng = np.random.default_rng(seed)
    training = Training.of(~task.labels.hidden, task.groups)
    compared_by = tuple(source for source in sources if source != ANNOTATIONS)
    parts, regressions = zip(*scorers(dataset, compared_by, training), strict=True)
    # Stated negatives push genes away, but in all no harder than the known genes pull.
    push = min(1, positive.sum() / max(task.known_negative.sum(), 1))
    labels = (positive - push * task.known_negative).astype(np.float32)

    # A labelled gene is scored by a mix and by modules that were found without it.
    folds = np.full(len(dataset), _FOLDS)
    stated = np.flatnonzero(labels)
    units, unit_of = np.unique(training.groups[stated], return_inverse=True)
    folds[stated] = (rng.permutation(len(units)) % _FOLDS)[unit_of]
    weights = _weights(task, sources, folds)
    shown = np.array([labels * (folds != fold) for fold in range(_FOLDS + 1)])
    shown[-1] = labels
    taught = sparse.csr_array(np.vstack([shown * weights, labels * weights])[:, training.rows])
    choosing, scores = np.split(np.stack([r.scores(taught) for r in regressions], 1), 2)
    candidates = rng.dirichlet([FOR_ALL] + [FOR_ONE] * (len(parts) - 1), _MIXES).astype(np.float32)
    unlabeled = (labels == 0) & ~task.labels.hidden
    counting = zip(choosing, (shown > 0) * weights, strict=True)
    mixes = np.array([_mix(candidates, *seen, unlabeled) for seen in counting])
    by_fold = np.vecdot(mixes[:, None], scores.transpose(0, 2, 1))
    # Each fold has a scale of its own, so only a gene's place among the others carries over.
    placed = np.tile(by_fold[-1], (_FOLDS + 1, 1))
    place_known(placed, by_fold, np.tile(labels != 0, (_FOLDS + 1, 1)))
    score = placed[folds, np.arange(len(dataset))]

    ranked = np.sort(score[training.rows])[::-1][: _MOST_PREDICTED * positive.sum()]
    cut = max(best_cut(positive[training.rows], score[training.rows]), ranked[-1])
    # A gene whose operon mates are all known rises to the top of the list.
    mates = training.mate_shares(sparse.csr_array((positive * weights[-1:] ** 2)[:, training.rows]))
    raised = score + np.sqrt(mates.toarray()) * (labels == 0) * np.ptp(score)

    views = views_of(dataset, sources)
    priors = np.array([[view.prior * (view.source in part) for view in views] for part in parts])
    pulls = sum(
        share * training.widened(regression.pulls(positive[training.rows]))
        for share, regression in zip(mixes[-1], regressions, strict=True)
    )
    return Model(
        pd.Index([task.key]),
        compared_by,
        calibrated=False,
        score=raised,
        tested=score[None],
        tested_cuts=np.array([cut]),
        cuts=np.array([cut]),
        weights=mixes[-1] @ (priors / priors.sum(axis=1, keepdims=True)),
        pulls=sparse.csr_array(pulls * weights[-1]),
        discounted=int(np.sum(weights[-1] < 1)),
    )


def _weights(task: Task, sources: tuple[str, ...], folds: np.ndarray) -> np.ndarray:
    """Without each fold, and then with all: how much each gene's label counts."""
    weights = np.ones((_FOLDS + 1, len(task.dataset)), np.float32)
    if task.kind != "list":
        return weights
    rows = np.flatnonzero(task.positive)
    finder = module_finder(task.dataset, rows, sources)
    least = _LEAST_WEIGHTS[ANNOTATIONS not in sources]
    for fold, own in enumerate(weights):
        seen = folds[rows] != fold
        if (inside := (finder.whole if seen.all() else finder.numbers(seen)) > 0).any():
            outside = max((1 - inside.sum() / seen.sum()) ** 2, least)
            own[rows] = np.where(inside | task.confirmed[rows], 1, outside)
            own[rows[~seen]] = own[rows[seen]].mean()
    return weights


def _mix(
    candidates: np.ndarray, scores: np.ndarray, known: np.ndarray, unlabeled: np.ndarray
) -> np.ndarray:
    """The mean of the candidate mixes, each counting by how high it ranks the known genes.

    `known` has the weight of each, and 0 for any other gene.
    """
    step = max(1, len(unlabeled) // _COMPARED)
    others = np.sort(candidates @ scores[:, unlabeled][:, ::step])
    beaten = np.array(list(map(np.searchsorted, others, candidates @ scores[:, known > 0])))
    fit = -np.log(step * (others.shape[1] - beaten) + _TOP) @ known[known > 0]
    return special.softmax(fit * min(1, _MOST_TESTS / max(known.sum(), 1))) @ candidates
