"""What gets compared: methods, the trivial baselines, and any other way to score genes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.evaluation.protocols import Protocol
from pucore.methods.run import method_scores
from pucore.methods.table import settings_for
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

DEGREE, ANNOTATION_COUNT, REGULON_SIZE = BASELINES = ("degree", "annotation-count", "regulon-size")


@dataclass(frozen=True)
class Contender:
    """`score` gives `Scores` for all genes, or just an array of scores.

    For an array, the cut is set so that it predicts as many training genes as are known.
    """

    name: str
    score: Callable[[Task], Scores | np.ndarray]
    #: Whether its fits are kept on disk. They never are if it runs code from outside pucore.
    stored: bool = True

    @classmethod
    def of(
        cls, method: "str | BaseEstimator | Settings | Contender", name: str = ""
    ) -> "Contender":
        """A method by name, an estimator, or either with its settings."""
        if isinstance(method, Contender):
            return method
        settings = method if isinstance(method, Settings) else settings_for(method)
        return cls(name or settings.method_name, partial(method_scores, settings))

    def scores(self, task: Task) -> Scores:
        scores = self.score(task)
        return scores if isinstance(scores, Scores) else _with_cut(scores, task)


def trivial_baselines(protocol: Protocol) -> list[Contender]:
    """Scores that know nothing about a class but its size. A method must beat them to matter."""
    dataset, labels = protocol.dataset, protocol.labels
    found = []
    if dataset.has("interactions"):
        found.append(baseline(DEGREE, partial(_same_for_all, _degrees(dataset))))
    if labels.kind == "regulator":
        found.append(baseline(REGULON_SIZE, regulon_size))
    elif labels.classes["aspect"].nunique() > 1:
        counts = _counts_in_other_aspects(labels)
        found.append(baseline(ANNOTATION_COUNT, partial(_by_aspect, counts)))
    return found


def baseline(name: str, score: Callable[[Task], np.ndarray]) -> Contender:
    """For scores that see no gene's own label, and are quicker to make than to look up."""
    return Contender(name, lambda task: _with_cut(score(task), task, held_out=True), stored=False)


def _with_cut(scores: np.ndarray, task: Task, held_out: bool = False) -> Scores:
    training = np.sort(scores[task.positive | task.unlabeled])
    return Scores(scores, scores > training[-1 - task.positive.sum()], held_out=held_out)


def _same_for_all(scores: np.ndarray, _task: Task) -> np.ndarray:
    return scores


def _by_aspect(scores: dict[str, np.ndarray], task: Task) -> np.ndarray:
    return scores[task.aspect]


def _degrees(dataset: Dataset) -> np.ndarray:
    pairs = dataset.table("interactions").drop_duplicates(["gene_a", "gene_b"])
    ends = np.concatenate([dataset.rows(pairs["gene_a"]), dataset.rows(pairs["gene_b"])])
    return np.bincount(ends, minlength=len(dataset)).astype(np.float32)


def _counts_in_other_aspects(labels: Labels) -> dict[str, np.ndarray]:
    """Counted before any gene is hidden: this baseline measures how well studied a gene is."""
    aspects = labels.classes["aspect"].to_numpy()
    return {
        aspect: labels.positive[:, aspects != aspect].sum(axis=1).astype(np.float32)
        for aspect in set(aspects)
    }


def regulon_size(task: Task) -> np.ndarray:
    return np.full(len(task.dataset), task.positive.sum(), np.float32)
