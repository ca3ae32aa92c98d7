"""The two methods on pairs, PosOnly and motif negatives, each fitted once for all regulators."""

from dataclasses import dataclass

import numpy as np

from pucore import progress
from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.learners.label_frequency import LabelFrequency, estimate_label_frequency
from pucore.learners.splits import assign_folds
from pucore.memo import Memo
from pucore.ranking.result import Scores
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task
from pucore.regulation.links import cut_for_one_link_a_gene, unlabeled_pairs
from pucore.regulation.motifs import motif_negatives, over_represented
from pucore.regulation.pairs import NEGATIVES_PER_LINK, pair_decisions, sample_of

FOLDS = 3

_models = Memo(8)


@dataclass(frozen=True, eq=False)
class PosOnlyPairs:
    #: Genes by regulators, each from an SVM that did not see the gene's operon.
    decisions: np.ndarray
    frequency_: LabelFrequency


@dataclass(frozen=True, eq=False)
class MotifPairs:
    decisions: np.ndarray
    #: Stricter than the SVM's own, which was learned on a sample where a third are links.
    cut: float
    motifs: list[str]
    #: Masks of the pairs trained against: from motifs, and drawn at random to make up the number.
    from_motifs: np.ndarray
    at_random: np.ndarray

    def in_words(self) -> str:
        found, drawn = self.from_motifs.sum(), self.at_random.sum()
        if not self.motifs:
            return "No triad is over-represented in the known links, so the negatives are random."
        topping_up = f" That is too few to learn from, so {drawn:,} random pairs were added."
        return (
            f"{found:,} negatives, for all regulators together, came from the motifs "
            f"{', '.join(self.motifs)}.{topping_up if drawn else ''}"
        )


def posonly(task: Task, settings: Settings) -> Scores:
    model = _models.get(_key(task, settings), lambda: _fit_posonly(task, settings))
    frequency = model.frequency_
    score = frequency.score(model.decisions[:, _column(task)])
    notes = (frequency.in_words("links (of all regulators)"),)
    return Scores(score, score > 0, frequency.probability(score), notes=notes, model=model)


def motif(task: Task, settings: Settings) -> Scores:
    model = _models.get(_key(task, settings), lambda: _fit_motif(task, settings))
    column = _column(task)
    score = model.decisions[:, column]
    taken = model.from_motifs[:, column] | model.at_random[:, column]
    notes = (model.in_words(),)
    return Scores(score, score > model.cut, took_as_negative=taken, notes=notes, model=model)


def _key(task: Task, settings: Settings) -> str:
    return digest(task.dataset.digest, task.labels.digest, settings)


def _column(task: Task) -> int:
    return task.labels.classes.index.get_loc(task.key)


def _decisions(
    dataset: Dataset, labels: Labels, negatives: np.ndarray, settings: Settings
) -> np.ndarray:
    return pair_decisions(dataset, labels, negatives, settings.seed, settings)


def _fit_posonly(task: Task, settings: Settings) -> PosOnlyPairs:
    dataset, labels = task.dataset, task.labels
    groups = np.arange(len(dataset)) if task.groups is None else task.groups
    rng = np.random.default_rng(settings.seed)
    known, shown = labels.positive.toarray(), ~labels.hidden
    folds = assign_folds(known.sum(axis=1), groups, FOLDS, rng)
    if len(set(folds[known.any(axis=1)])) < 2:
        raise InputError("The known links all lead to one operon, so none can be held out.")

    def out_of_fold() -> np.ndarray:
        decisions = np.zeros(known.shape)
        for fold in range(FOLDS):
            training = labels.hide_genes(folds == fold)
            with progress.as_part_of("Training on pairs", fold, FOLDS):
                found = _decisions(dataset, training, unlabeled_pairs(training), settings)
            decisions[shown & (folds == fold)] = found[shown & (folds == fold)]
            decisions[~shown] += found[~shown] / FOLDS
        return decisions

    decisions = cached_array("pairs", _key(task, settings), out_of_fold)
    pair_groups = np.repeat(groups[shown], known.shape[1])
    frequency = estimate_label_frequency(
        decisions[shown].ravel(), known[shown].ravel(), pair_groups, rng
    )
    return PosOnlyPairs(decisions, frequency)


def _fit_motif(task: Task, settings: Settings) -> MotifPairs:
    dataset, labels, seed = task.dataset, task.labels, settings.seed
    chosen = settings.parameters["motifs"]
    motifs = chosen.split(",") if chosen else over_represented(dataset, labels, seed)
    rng, wanted = np.random.default_rng(seed), NEGATIVES_PER_LINK * labels.positive.nnz
    from_motifs = sample_of(motif_negatives(dataset, labels, motifs), wanted, rng)
    at_random = sample_of(unlabeled_pairs(labels) & ~from_motifs, wanted - from_motifs.sum(), rng)
    decisions = cached_array(
        "pairs",
        _key(task, settings),
        lambda: _decisions(dataset, labels, from_motifs | at_random, settings),
    )
    cut = cut_for_one_link_a_gene(decisions[~labels.positive.toarray()], len(dataset))
    return MotifPairs(decisions, cut, motifs, from_motifs, at_random)
