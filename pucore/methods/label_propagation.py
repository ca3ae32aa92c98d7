"""Label propagation over a nearest-neighbour network, as in GeneMANIA (Mostafavi et al. 2008)."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.learners.validation import assign_folds, best_cut
from pucore.parallel import serial_blas
from pucore.sources.base import DataSource
from pucore.sources.neighbours import strongest
from pucore.sources.registry import chosen_sources
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

NEIGHBOURS = 50
_NEIGHBOURS_IF_LARGE = 40
_CUT_FOLDS = 5


def propagation_scores(task: Task, settings: Settings) -> Scores:
    """Solve (I + Laplacian) f = y, and cut where inner folds give the best F1."""
    system = _system(task.dataset, settings.source_weights(task))
    train = task.positive | task.unlabeled
    rows = np.flatnonzero(train)
    groups = None if task.groups is None else task.groups[rows]
    rng = np.random.default_rng(settings.seed)
    folds = np.full(len(train), -1)
    folds[rows] = assign_folds(task.positive[rows], groups, _CUT_FOLDS, rng)
    inner = np.zeros(len(train))
    for fold in range(_CUT_FOLDS):
        tested = folds == fold
        inner[tested] = _propagate(system, task.positive, train & ~tested)[tested]
    scores = _propagate(system, task.positive, train)
    cut = best_cut(task.positive[rows], inner[rows])
    return Scores(scores, scores >= cut, took_as_negative=task.unlabeled)


def _propagate(system: sparse.csr_array, positive: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Genes outside `train` start from the mean label, which is taken as 0."""
    start = np.where(train, positive - positive[train].sum() / max(train.sum(), 1), 0)
    return cg(system, start, rtol=1e-5)[0]


@cached(keep=4)
def _system(dataset: Dataset, weights: dict[str, float]) -> sparse.csr_array:
    combined = sparse.csr_array((len(dataset), len(dataset)))
    for source in chosen_sources(dataset, weights):
        combined += weights[source.name] * _network(source)
    combined = _normalised(combined)
    return (sparse.diags_array(1 + combined.sum(axis=1)) - combined).tocsr()


@cached(keep=8)
def _network(source: DataSource) -> sparse.csr_array:
    nearest = _nearest(source)["links"]
    return _normalised(nearest.maximum(nearest.T))


@cached(keep=1, on_disk=True)
@serial_blas()
def _nearest(source: DataSource) -> dict[str, sparse.csr_array]:
    """A large genome has no kernel of all genes, so its genes are compared by their vectors."""
    itself = sparse.eye_array(len(source.dataset), format="csr")
    if source.dataset.is_large:
        panel = source.views()[0].against(np.arange(len(source.dataset)))
        return {"links": strongest(panel.cosines, _NEIGHBOURS_IF_LARGE, itself)}
    kernel = source.kernel()
    return {"links": strongest(lambda block: kernel[block].copy(), NEIGHBOURS, itself)}


def _normalised(links: sparse.csr_array) -> sparse.csr_array:
    degrees = links.sum(axis=1)
    scale = sparse.diags_array(np.where(degrees > 0, degrees, np.inf) ** -0.5)
    return (scale @ links @ scale).tocsr()
