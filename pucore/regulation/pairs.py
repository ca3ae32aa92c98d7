"""The pair model: one SVM for all regulators, whose examples are (regulator, gene) pairs.

PosOnly and motif negatives are built on it. Masks and scores here are genes by regulators.
"""

from dataclasses import dataclass

import numpy as np

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.learners.posonly import LabelFrequency, estimate_label_frequency
from pucore.learners.svm.pair_svm import cell_decisions
from pucore.learners.validation import assign_folds
from pucore.regulation.links import cut_for_one_link_a_gene, unlabeled_pairs
from pucore.regulation.motifs import motif_negatives, over_represented
from pucore.regulation.profiles import gene_kernel, profile_kernel, regulator_profiles
from pucore.sources.positions import operon_numbers
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

_MOST_PAIRS = 10_000_000
NEGATIVES_PER_LINK = 2

FOLDS = 3


def sample_of(pairs: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """A mask of `count` of the masked `pairs`, or of all if there are no more."""
    places = np.flatnonzero(pairs)
    sample = np.zeros(pairs.shape, bool)
    sample.flat[rng.choice(places, min(count, len(places)), replace=False)] = True
    return sample


@cached(keep=4, on_disk=True)
def pair_decisions(
    dataset: Dataset, labels: Labels, negatives: np.ndarray, settings: Settings
) -> np.ndarray:
    """Decision values of an SVM for the known links against a sample of `negatives`.

    A pair is its two profiles joined, so its Gaussian kernel is the product of two kernels.
    `settings` are those of a method on pairs, for their seed, `sigma` and `C`.
    """
    check_pairs(labels, settings)
    known, rng = labels.positive.toarray(), np.random.default_rng(settings.seed)
    if not known.any():
        raise InputError(f"There is no known link in {dataset.name} to learn from.")
    sample = sample_of(negatives, NEGATIVES_PER_LINK * known.sum(), rng)
    regulators = profile_kernel(regulator_profiles(dataset), settings.parameters["sigma"])
    genes = gene_kernel(dataset, settings)
    return cell_decisions(genes, regulators, known, sample, settings.parameters["C"])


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


def check_pairs(labels: Labels, settings: Settings) -> None:
    genes, regulators = labels.positive.shape
    if genes * regulators > _MOST_PAIRS:
        raise InputError(
            f"{settings.method.title} learns from all pairs of a regulator and a gene at once, and "
            f"has room for {_MOST_PAIRS:,}. Here there are {genes * regulators:,}. Try Auto or "
            "SIRENE."
        )


def posonly_scores(task: Task, settings: Settings) -> Scores:
    check_pairs(task.labels, settings)
    model = _fit_posonly(task.dataset, task.labels, settings)
    frequency = model.frequency_
    score = frequency.score(model.decisions[:, task.column])
    notes = (frequency.in_words("links (of all regulators)"),)
    return Scores(score, score > 0, frequency.probability(score), notes=notes, model=model)


def motif_scores(task: Task, settings: Settings) -> Scores:
    check_pairs(task.labels, settings)
    model = _fit_motif(task.dataset, task.labels, settings)
    column = task.column
    score = model.decisions[:, column]
    taken = model.from_motifs[:, column] | model.at_random[:, column]
    notes = (model.in_words(),)
    return Scores(score, score > model.cut, took_as_negative=taken, notes=notes, model=model)


@cached(keep=8)
def _fit_posonly(dataset: Dataset, labels: Labels, settings: Settings) -> PosOnlyPairs:
    groups, rng = operon_numbers(dataset), np.random.default_rng(settings.seed)
    known, shown = labels.positive.toarray(), ~labels.hidden
    folds = assign_folds(known.sum(axis=1), groups, FOLDS, rng)
    if len(set(folds[known.any(axis=1)])) < 2:
        raise InputError("The known links all lead to one operon, so none can be held out.")
    decisions = _out_of_fold(dataset, labels, folds, settings)
    pair_groups = np.repeat(groups[shown], known.shape[1])
    frequency = estimate_label_frequency(
        decisions[shown].ravel(), known[shown].ravel(), pair_groups, rng
    )
    return PosOnlyPairs(decisions, frequency)


def _out_of_fold(
    dataset: Dataset, labels: Labels, folds: np.ndarray, settings: Settings
) -> np.ndarray:
    decisions, shown = np.zeros(labels.positive.shape), ~labels.hidden
    for fold in range(FOLDS):
        training = labels.hide_genes(folds == fold)
        with progress.as_part_of("Training on pairs", fold, FOLDS):
            found = pair_decisions(dataset, training, unlabeled_pairs(training), settings)
        decisions[shown & (folds == fold)] = found[shown & (folds == fold)]
        decisions[~shown] += found[~shown] / FOLDS
    return decisions


@cached(keep=8)
def _fit_motif(dataset: Dataset, labels: Labels, settings: Settings) -> MotifPairs:
    chosen = settings.parameters["motifs"]
    motifs = chosen.split(",") if chosen else over_represented(dataset, labels, settings.seed)
    rng, wanted = np.random.default_rng(settings.seed), NEGATIVES_PER_LINK * labels.positive.nnz
    from_motifs = sample_of(motif_negatives(dataset, labels, motifs), wanted, rng)
    at_random = sample_of(unlabeled_pairs(labels) & ~from_motifs, wanted - from_motifs.sum(), rng)
    decisions = pair_decisions(dataset, labels, from_motifs | at_random, settings)
    cut = cut_for_one_link_a_gene(decisions[~labels.positive.toarray()], len(dataset))
    return MotifPairs(decisions, cut, motifs, from_motifs, at_random)
