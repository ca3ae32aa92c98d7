"""Fitting one class alone: a gene list, or one of too few terms or regulators to calibrate.

There is a ridge regression on all sources and a vote in each. They need no labels and are cached,
so a list only has to choose how to mix them. Nothing about the list is stored.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.auto.model import Model, best_cut
from pucore.auto.ridge import Compact, Training, compact_influence, weighted_kernel
from pucore.auto.weights import prior_weights
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.parallel import serial_blas
from pucore.sources.neighbours import nearest_genes
from pucore.sources.registry import available_sources, sources_of, views_of
from pucore.tasks.task import Task

#: Far more than for terms: a list names only some of its kind, so its labels are noisy.
_RIDGE = 1.0
_MIXES = 100
#: How much the mixes that are tried lean to the regression on all sources, and to a single vote.
_FOR_ALL, _FOR_ONE = 1.5, 0.3
_FOLDS = 5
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
    parts, regressions = zip(*_scorers(dataset, sources, training), strict=True)
    # Stated negatives push genes away, but in all no harder than the known genes pull.
    push = min(1, positive.sum() / max(task.known_negative.sum(), 1))
    labels = (positive - push * task.known_negative).astype(np.float32)

    # A labelled gene is scored by a mix that was chosen without it.
    folds = np.full(len(dataset), _FOLDS)
    stated = np.flatnonzero(labels)
    units, unit_of = np.unique(training.groups[stated], return_inverse=True)
    folds[stated] = (rng.permutation(len(units)) % _FOLDS)[unit_of]
    shown = np.array([labels * (folds != fold) for fold in range(_FOLDS)] + [labels])
    scores = np.stack([r.scores(sparse.csr_array(shown[:, training.rows])) for r in regressions], 1)
    candidates = rng.dirichlet([_FOR_ALL] + [_FOR_ONE] * (len(parts) - 1), _MIXES).astype(
        np.float32
    )
    unlabeled = (labels == 0) & ~task.labels.hidden
    mixes = np.array(
        [_mix(candidates, *seen, unlabeled) for seen in zip(scores, shown > 0, strict=True)]
    )
    score = np.vecdot(mixes[folds], scores[-1].T)

    ranked = np.sort(score[training.rows])[::-1][: _MOST_PREDICTED * positive.sum()]
    cut = max(best_cut(positive[training.rows], score[training.rows]), ranked[-1])
    # A gene whose operon mates are all known rises to the top of the list.
    mates = training.mate_shares(sparse.csr_array(positive[None, training.rows], dtype=np.float32))
    raised = score + np.sqrt(mates.toarray()) * (labels == 0) * np.ptp(score)

    views = views_of(dataset, sources)
    priors = np.array([[view.prior * (view.source in part) for view in views] for part in parts])
    pulls = sum(
        share * training.widened(regression.pulls(positive[training.rows]))
        for share, regression in zip(mixes[-1], regressions, strict=True)
    )
    return Model(
        pd.Index([task.key]),
        sources,
        calibrated=False,
        score=raised,
        tested=score[None],
        tested_cuts=np.array([cut]),
        cuts=np.array([cut]),
        weights=mixes[-1] @ (priors / priors.sum(axis=1, keepdims=True)),
        pulls=pulls,
    )


def prepare(dataset: Dataset) -> None:
    """Do now what the first gene list would wait for, if that would be long."""
    if dataset.is_large:
        everyone = Training.of(np.ones(len(dataset), bool), dataset.operon_groups)
        _scorers(dataset, tuple(sorted(available_sources(dataset))), everyone)


@cached(keep=6)
def _scorers(
    dataset: Dataset, sources: tuple[str, ...], training: Training
) -> list[tuple[tuple[str, ...], Compact]]:
    """Each with its sources: the regression on all, and if there are several, the vote of each."""
    whole = Compact(**_list_regression(dataset, sources, training))
    votes = (((source,), _vote(dataset, source, training)) for source in sources)
    return [(sources, whole), *(votes if len(sources) > 1 else ())]


def _vote(dataset: Dataset, source: str, training: Training) -> Compact:
    """Among each gene's nearest, on the scale of a ridge regression on them."""
    near = nearest_genes(dataset, sources_of(dataset)[source])[:, training.rows]
    views_of(dataset, [source])[0].similarity(near.data)
    shares = sparse.csr_array(near / (_RIDGE + near.sum(axis=1))[:, None], dtype=np.float32)
    return Compact(shares, *(np.zeros((size, 1), np.float32) for size in shares.shape))


@cached(keep=1, on_disk=True)
@serial_blas()
def _list_regression(
    dataset: Dataset, sources: tuple[str, ...], training: Training
) -> dict[str, Any]:
    views = views_of(dataset, sources)
    kernel = weighted_kernel(views, prior_weights(views), training.rows)
    return compact_influence(kernel, _RIDGE, training).arrays()


def _mix(
    candidates: np.ndarray, scores: np.ndarray, known: np.ndarray, unlabeled: np.ndarray
) -> np.ndarray:
    """The mean of the candidate mixes, each counting by how high it ranks the known genes."""
    mixed = candidates @ scores
    others = np.sort(mixed[:, unlabeled])
    beaten = np.array(list(map(np.searchsorted, others, mixed[:, known])))
    fit = -np.log(others.shape[1] - beaten + _TOP).sum(axis=1)
    return special.softmax(fit * min(1, _MOST_TESTS / max(known.sum(), 1))) @ candidates
