"""What gets compared: methods, the trivial baselines, and any other way to score genes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pucore.datasets.labels import Labels
from pucore.evaluation.protocols import Protocol
from pucore.methods.run import method_scores
from pucore.methods.table import settings_for
from pucore.tasks.method import Scores, Settings
from pucore.tasks.popularity import ANNOTATIONS, PAPERS, PARTNERS, popularity
from pucore.tasks.task import Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

#: The baselines that rank genes by a measure of popularity.
_POPULAR = {"degree": PARTNERS, "annotation-count": ANNOTATIONS, "paper-count": PAPERS}
REGULON_SIZE = "regulon-size"
BASELINES = (*_POPULAR, REGULON_SIZE)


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
    aspects = labels.classes.loc[list(protocol.tested), "aspect"].unique()
    found = [
        baseline(name, partial(_popularity, measure, labels))
        for name, measure in _POPULAR.items()
        if (measure != ANNOTATIONS or labels.kind == "term")
        and all(measure in popularity(dataset, labels, aspect) for aspect in aspects)
    ]
    return found + ([baseline(REGULON_SIZE, regulon_size)] if labels.kind == "regulator" else [])


def baseline(name: str, score: Callable[[Task], np.ndarray]) -> Contender:
    """For scores that see no gene's own label, and are quicker to make than to look up."""
    return Contender(name, lambda task: _with_cut(score(task), task, held_out=True), stored=False)


def _with_cut(scores: np.ndarray, task: Task, held_out: bool = False) -> Scores:
    training = np.sort(scores[task.positive | task.unlabeled])
    return Scores(scores, scores > training[-1 - task.positive.sum()], held_out=held_out)


def _popularity(measure: str, labels: Labels, task: Task) -> np.ndarray:
    """Counted before any gene is hidden: this baseline measures how well studied a gene is."""
    return popularity(task.dataset, labels, task.aspect)[measure]


def regulon_size(task: Task) -> np.ndarray:
    return np.full(len(task.dataset), task.positive.sum(), np.float32)
