"""What gets compared: methods, the trivial baselines, and any other way to score genes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pucore import __version__
from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.tables import TABLES, file_name
from pucore.evaluation.protocols import Protocol
from pucore.kernels.sources import TABLES as SOURCE_TABLES
from pucore.kernels.sources import source_kind
from pucore.ranking.result import Scores
from pucore.ranking.run import run
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task

DEGREE, ANNOTATION_COUNT, REGULON_SIZE = BASELINES = ("degree", "annotation-count", "regulon-size")


@dataclass(frozen=True)
class Contender:
    """`score` gives `Scores` for all genes, or just an array of scores.

    For an array, the cut is set so that it predicts as many training genes as are known.
    Finished scores are kept in the cache if there are `settings`. Those and `variant`, which says
    how `score` departs from a plain run of them, must then be all that the scores depend on.
    """

    name: str
    score: Callable[[Task], Scores | np.ndarray]
    settings: Settings | None = None
    variant: tuple[object, ...] = ()

    @classmethod
    def of(cls, method: "str | Settings | Contender", name: str = "") -> "Contender":
        """A method by name, with its defaults, or with the given settings."""
        if isinstance(method, Contender):
            return method
        settings = Settings.of(method) if isinstance(method, str) else method
        return cls(name or settings.method_name, partial(method_scores, settings), settings)

    def stored_as(self, task: Task) -> str | None:
        """The key of its scores on the task's dataset. It outlasts changes to unused sources."""
        if (settings := self.settings) is None:
            return None
        dataset, choice = task.dataset, settings.method.sources
        weights = {} if choice == "fixed" else task.source_weights(settings)
        tables = {SOURCE_TABLES[source_kind(source)] for source in weights} | {"operons"}
        if choice != "weighted":
            tables |= set(TABLES) - {"genes", "embeddings"}
        data = [dataset.manifest.files.get(file_name(table)) for table in sorted(tables)]
        genes = dataset.genes.index.tolist()
        return digest(__version__, genes, data, sorted(weights), settings, self.variant)

    def scores(self, task: Task) -> Scores:
        scores = self.score(task)
        if isinstance(scores, Scores):
            return scores
        training = np.sort(scores[task.positive | task.unlabeled])
        return Scores(scores, scores > training[-1 - task.positive.sum()])


def trivial_baselines(protocol: Protocol) -> list[Contender]:
    """Scores that know nothing about a class but its size. A method must beat them to matter."""
    dataset, labels = protocol.dataset, protocol.labels
    found = []
    if dataset.has("interactions"):
        found.append(Contender(DEGREE, partial(_same_for_all, _degrees(dataset))))
    if labels.kind == "regulator":
        found.append(Contender(REGULON_SIZE, regulon_size))
    elif labels.classes["aspect"].nunique() > 1:
        counts = _counts_in_other_aspects(labels)
        found.append(Contender(ANNOTATION_COUNT, partial(_by_aspect, counts)))
    return found


def method_scores(settings: Settings, task: Task) -> Scores:
    return run(task, settings).scores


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
