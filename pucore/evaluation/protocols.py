"""Protocols: which labels a method is shown, which genes it is tested on, and against what."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.learners.validation import assign_folds
from pucore.sources.positions import membership
from pucore.tasks.task import Task

FOLDS = {"term": 5, "regulator": 3, "list": 5}
LEAVE_ONE_OUT = "leave-one-out"

NO_POSITIVE = "no held-out positive"
NO_TRAINING = "no positive left to train on"
ONLY_POSITIVES = "no held-out gene outside it"

#: The fold of a gene that is never held out.
NO_FOLD = -1


@dataclass(frozen=True, eq=False)
class Split:
    """For the classes `keys`: the `hidden` genes lose all labels, and the `scored` are scored."""

    hidden: np.ndarray
    scored: np.ndarray
    keys: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Protocol:
    """Methods learn from `labels`, less each split's hidden genes, and are judged by `truth`."""

    dataset: Dataset
    labels: Labels
    truth: Labels
    splits: tuple[Split, ...]
    #: For each class that can be measured, the mask of the genes whose pooled scores count.
    tested: Mapping[str, np.ndarray]
    #: The reason for each class that cannot.
    left_out: Mapping[str, str]
    description: str
    #: No gene is hidden, because the method must hide each from itself.
    leaves_one_out: bool = False

    @property
    def keys(self) -> list[str]:
        return list(self.tested)

    def task(self, split: Split, key: str) -> Task:
        """All that a method gets to see."""
        return Task(self.dataset, _shown(self.labels, split.hidden), key)

    def without(self, reasons: Mapping[str, str]) -> "Protocol":
        """Leave out these classes, each for its reason."""
        tested = {key: mask for key, mask in self.tested.items() if key not in reasons}
        left_out = {**self.left_out, **reasons}
        if not tested:
            why = " or ".join(sorted(set(left_out.values())))
            detail = f": each has {why}" if why else ""
            raise InputError(f"There is no {self.labels.kind} that can be evaluated{detail}.")
        splits = [replace(s, keys=tuple(k for k in s.keys if k in tested)) for s in self.splits]
        return replace(self, splits=tuple(splits), tested=tested, left_out=left_out)

    def sample(self, key: str = "") -> "Protocol":
        """Just one fit: a class, by default of middling size, on the first split it can use."""
        key = key or sorted(self.tested, key=self.labels.sizes.get)[len(self.tested) // 2]
        known = self.truth.positives(key) & self.tested[key]
        split = next(s for s in self.splits if key in s.keys and (s.scored & known).any())
        tested = {key: self.tested[key] & split.scored}
        return replace(self, splits=(replace(split, keys=(key,)),), tested=tested, left_out={})


def cross_validation(
    dataset: DatasetLike,
    labels: Labels,
    keys: Sequence[str],
    folds: int | np.ndarray | None = None,
    *,
    seed: int = 0,
    splitting_operons: bool = False,
    truth: Labels | None = None,
) -> Protocol:
    """Hide each fold in turn, and pool the held-out scores.

    `folds` is a count (by default 5 for terms and 3 for regulators) or a fold for each gene, -1
    for never held out. With given folds all their genes are tested. With drawn ones a GO term is
    tested on the genes that have some term in its aspect. An operon is hidden whole, unless
    `splitting_operons` asks for that leak in order to demonstrate it. The scores are judged by
    `truth`, if that is not `labels`.
    """
    dataset = load(dataset)
    groups = None if splitting_operons else dataset.operon_groups
    if isinstance(folds, np.ndarray):
        fold_of, kind = folds, "given folds"
        tested = dict.fromkeys(keys, folds != NO_FOLD)
    else:
        fold_of = draw_folds(labels, groups, folds or FOLDS[labels.kind], seed)
        kind = "folds of genes" if groups is None else "folds of whole operons"
        tested = {key: _judged(Task(dataset, labels, key)) for key in keys}
    parts = [fold_of == fold for fold in np.unique(fold_of[fold_of != NO_FOLD])]
    splits = tuple(Split(_with_operons(part, groups), part, tuple(tested)) for part in parts)
    text = f"Cross-validation on {len(splits)} {kind}, with held-out scores pooled."
    if any((split.hidden != split.scored).any() for split in splits):
        text += " The folds split operons, so the rest of a held-out gene's operon was hidden too."
    return _measurable(Protocol(dataset, labels, truth or labels, splits, tested, {}, text))


def leave_one_out(
    dataset: Dataset, labels: Labels, keys: Sequence[str], *, truth: Labels | None = None
) -> Protocol:
    """For methods in which no gene's score sees its own labels, or those of its operon."""
    tested = {key: _judged(Task(dataset, labels, key)) for key in keys}
    nobody = np.zeros(len(dataset), bool)
    splits = (Split(nobody, ~nobody, tuple(tested)),)
    unit = "gene" if dataset.operon_groups is None else "operon"
    text = f"Each {unit} was scored with its own labels hidden."
    return _measurable(Protocol(dataset, labels, truth or labels, splits, tested, {}, text, True))


def single_split(
    dataset: Dataset, labels: Labels, keys: Sequence[str], *, seed: int = 0
) -> Protocol:
    """Chen 2010: each class holds out a fifth of its own positives and of its unlabeled genes."""
    groups, tested = dataset.operon_groups, {}
    for key in keys:
        task = Task(dataset, labels, key)
        rows = np.flatnonzero(_judged(task))
        rng = np.random.default_rng([seed, zlib.crc32(key.encode())])
        folds = assign_folds(task.positive[rows], None if groups is None else groups[rows], 5, rng)
        tested[key] = np.isin(np.arange(len(dataset)), rows[folds == 0])
    splits = tuple(Split(_with_operons(part, groups), part, (key,)) for key, part in tested.items())
    text = f"One split for each {labels.kind}: 80% of the genes to train on and 20% to test."
    return _measurable(Protocol(dataset, labels, labels, splits, tested, {}, text))


def later_release(dataset: Dataset, labels: Labels, later: Labels, keys: Sequence[str]) -> Protocol:
    """Train on all of `labels`, and test the genes then unknown in a term's aspect on `later`."""
    tested = {}
    for key in keys:
        task = Task(dataset, labels, key)
        tested[key] = ~(labels.annotated(task.aspect) if task.aspect else task.positive)
    nobody = np.zeros(len(dataset), bool)
    splits = (Split(nobody, ~nobody, tuple(tested)),)
    text = "Trained on the earlier release; the genes then unknown are judged by the later one."
    return _measurable(Protocol(dataset, labels, later, splits, tested, {}, text))


@cached(keep=8)
def _shown(labels: Labels, hidden: np.ndarray) -> Labels:
    return labels.hide_genes(hidden) if hidden.any() else labels


def _judged(task: Task) -> np.ndarray:
    return task.positive | task.unlabeled


def _with_operons(genes: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    return genes if groups is None else np.isin(groups, groups[genes])


def _measurable(protocol: Protocol) -> Protocol:
    """Leave out the classes that cannot be measured, lest they be scored as zero."""
    hidden_for: dict[str, list[np.ndarray]] = {key: [] for key in protocol.tested}
    for split in protocol.splits:
        for key in split.keys:
            hidden_for[key].append(split.hidden)
    obstacles = {key: _obstacle(protocol, key, masks) for key, masks in hidden_for.items()}
    return protocol.without({key: why for key, why in obstacles.items() if why})


def _obstacle(protocol: Protocol, key: str, hidden: Iterable[np.ndarray]) -> str:
    if key not in protocol.truth.classes.index:
        return NO_POSITIVE
    truth = protocol.truth.positives(key)[protocol.tested[key]]
    if not truth.any():
        return NO_POSITIVE
    if truth.all():
        return ONLY_POSITIVES
    known = protocol.labels.positives(key)
    return NO_TRAINING if any(mask[known].all() for mask in hidden) else ""


@cached(keep=8)
def draw_folds(labels: Labels, groups: np.ndarray | None, count: int, seed: int) -> np.ndarray:
    """A fold for each gene. A group stays whole, and each class is spread as evenly as it can be.

    Small classes choose first, since they have no genes to spare. All of `labels` takes part, so a
    class has the same folds whichever others are evaluated with it.
    """
    rng = np.random.default_rng(seed)
    group_of = np.arange(len(labels.hidden)) if groups is None else groups
    members = positives_by_group(labels, groups)
    genes_in = np.bincount(group_of)
    fold_of, fold_sizes = np.full(len(genes_in), NO_FOLD), np.zeros(count)

    def place(chosen: np.ndarray, weights: np.ndarray) -> None:
        placed = fold_of[chosen] != NO_FOLD
        loads = np.bincount(fold_of[chosen[placed]], weights[placed], count)
        for at in rng.permutation(np.flatnonzero(~placed)):
            fold = fold_of[chosen[at]] = np.lexsort((fold_sizes, loads))[0]
            loads[fold] += weights[at]
            fold_sizes[fold] += genes_in[chosen[at]]

    spread = np.diff(members.indptr)
    for column in np.lexsort((spread, spread < count)):
        entries = slice(*members.indptr[column : column + 2])
        place(members.indices[entries], members.data[entries])
    place(np.arange(len(genes_in)), genes_in)
    return fold_of[group_of]


def positives_by_group(labels: Labels, groups: np.ndarray | None) -> sparse.csc_array:
    """Groups by classes: how many of a group's genes are known to be in the class."""
    members = membership(np.arange(len(labels.hidden)) if groups is None else groups)
    return sparse.csc_array(members.T @ labels.positive.astype(float)).sorted_indices()


def given_folds(dataset: Dataset, table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """A fold for each gene from a table of `gene` and `fold`, and the ids that name no gene."""
    matcher = gene_matcher(dataset)
    table = table.assign(row=dataset.rows([matcher.match(text).gene for text in table["gene"]]))
    unknown = table.loc[table["row"] < 0, "gene"].tolist()
    table = table[table["row"] >= 0].drop_duplicates(["row", "fold"])
    if table.empty:
        raise InputError(f"None of the genes in the folds file is in {dataset.name}.")
    if len(twice := table[table["row"].duplicated()]):
        raise InputError(f"The folds file puts {twice['gene'].iloc[0]} in more than one fold.")
    if table["fold"].nunique() < 2:
        raise InputError("The folds file has only one fold, and cross-validation needs two.")
    folds = np.full(len(dataset), NO_FOLD)
    folds[table["row"]] = pd.factorize(table["fold"], sort=True)[0]
    return folds, unknown
