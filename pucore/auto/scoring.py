"""The answers of `auto`: for one class, or for all of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.all_classes import can_calibrate, family_model
from pucore.auto.evidence import evidence_lines
from pucore.auto.model import Model
from pucore.auto.promoters import PROMOTERS
from pucore.auto.ridge import MOST_EXACT
from pucore.auto.single_class import single_model
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.sources.registry import chosen_sources, sources_of, views_of
from pucore.tasks.method import Method, Scores, Settings
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES, usable_terms

#: A combiner shared by fewer classes can learn their chance patterns, which flatters its own
#: leave-one-out scores. Their quality is then measured by fitting again on folds.
_CLASSES_TO_TEST_ITSELF = 100


@dataclass(frozen=True, eq=False)
class AllScores:
    """Classes by genes, in the order of `keys`."""

    keys: pd.Index
    score: np.ndarray
    probability: np.ndarray | None
    predicted: np.ndarray


@dataclass(frozen=True)
class Cut:
    """The lowest score that counts as a prediction, and the probability there."""

    score: float
    probability: float | None


def auto_scores(task: Task, settings: Settings) -> Scores:
    model = _model(task, settings)
    row = model.keys.get_loc(task.key)
    # Genes that no source tells apart get an arbitrary order, the same for every class.
    order = 1e-10 * np.random.default_rng(settings.seed).random(len(task.dataset))
    honest = not model.calibrated or len(model.keys) >= _CLASSES_TO_TEST_ITSELF

    def scores_from(values: np.ndarray) -> Scores:
        untied, predicted = values[row] + order, values[row] >= model.cuts[row]
        return Scores(untied, predicted, model.probability(untied), held_out=honest, model=model)

    tested = None if model.tested is None else scores_from(model.tested)
    return replace(scores_from(model.score), tested=tested)


AUTO = Method(
    "auto",
    "Auto",
    "Learns how far to trust each data source, and gives calibrated probabilities with their "
    "evidence.",
    "Unknown members of a class resemble its known ones.",
    "pucore's own method, built on kernel ridge regression",
    auto_scores,
    evidence=evidence_lines,
    learns_weights=True,
    fits_all_classes=True,
    fewest_targets=2,
)


def score_all(dataset: DatasetLike, labels: Labels, settings: Settings | None = None) -> AllScores:
    """Every usable term, or every regulator. Probabilities are NaN where there are none."""
    return _gathered(_models(load(dataset), labels, settings), slice(None))


def score_gene(
    dataset: DatasetLike, labels: Labels, row: int, settings: Settings | None = None
) -> pd.DataFrame:
    """One gene's `score`, `probability`, `predicted` and `known`, by class."""
    found = _gathered(_models(load(dataset), labels, settings), slice(row, row + 1))
    known = labels.positive[[row]].toarray()[0]
    columns = {
        "score": found.score[:, 0],
        "probability": np.nan if found.probability is None else found.probability[:, 0],
        "predicted": found.predicted[:, 0],
        "known": known[labels.classes.index.get_indexer(found.keys)],
    }
    return pd.DataFrame(columns, found.keys)


def source_weights(result: Ranking) -> dict[str, float]:
    """Each source's learned share in a result of `auto`, largest first."""
    model = result.scores.model
    sources = [view.source for view in views_of(result.task.dataset, model.sources)]
    return pd.Series(model.weights).groupby(sources).sum().sort_values(ascending=False).to_dict()


def suggested_cut(result: Ranking) -> Cut:
    model = result.scores.model
    cut = model.cuts[model.keys.get_loc(result.task.key)]
    return Cut(float(cut), float(model.probability(cut)) if model.calibrated else None)


def _gathered(models: list[Model], genes: slice) -> AllScores:
    scores = np.concatenate([model.score[:, genes] for model in models])
    calibrated = np.concatenate([np.full(len(model.keys), model.calibrated) for model in models])
    probability = None
    if calibrated.any():
        probability = special.expit(scores)
        probability[~calibrated] = np.nan
    keys = models[0].keys.append([model.keys for model in models[1:]])
    cuts = np.concatenate([model.cuts for model in models])
    return AllScores(keys, scores, probability, scores >= cuts[:, None])


def _models(dataset: Dataset, labels: Labels, settings: Settings | None) -> list[Model]:
    settings = settings or Settings(AUTO)
    classes = usable_terms(labels) if labels.kind == "term" else labels.classes
    models = []
    for _, part in classes.groupby("aspect"):
        if family := _family(Task(dataset, labels, part.index[0]), settings):
            models.append(family)
        else:
            keys = part.index[labels.sizes[part.index] > 0]
            models += [_model(Task(dataset, labels, key), settings) for key in keys]
    if not models:
        raise InputError(f"{dataset.name} has no {labels.kind} with enough known genes.")
    return models


def _model(task: Task, settings: Settings) -> Model:
    if family := _family(task, settings):
        return family
    sources = tuple(source for source in _sources(task, settings) if source != PROMOTERS)
    fit = single_model if task.kind == "list" else _kept_single_model
    return fit(task, sources, settings.seed)


@cached(keep=64)
def _kept_single_model(task: Task, sources: tuple[str, ...], seed: int) -> Model:
    return single_model(task, sources, seed)


def _family(task: Task, settings: Settings) -> Model | None:
    """The shared model that the task's class is part of, if there are classes enough for one."""
    labels = task.labels
    if task.kind == "list":
        return None
    fewest = 0
    if task.kind == "term":
        # Holding out genes can leave a term too small for the usual family.
        fewest = FEWEST_GENES if labels.sizes[task.key] >= FEWEST_GENES else 1
    if labels.sizes[task.key] < fewest:
        return None
    sources = _sources(task, settings)
    return _family_model(task.dataset, labels, task.aspect, fewest, sources, settings.seed)


@cached(keep=12)
def _family_model(
    dataset: Dataset, labels: Labels, aspect: str, fewest: int, sources: tuple[str, ...], seed: int
) -> Model | None:
    keys = labels.classes.index[(labels.classes["aspect"] == aspect) & (labels.sizes >= fewest)]
    if not can_calibrate(dataset, labels, keys):
        return None
    return family_model(dataset, labels, keys, sources, seed, exact=len(dataset) <= MOST_EXACT)


def _sources(task: Task, settings: Settings) -> tuple[str, ...]:
    """Positions and promoters join in for a regulator, unless a source was left out."""
    dataset = task.dataset
    names = {source.name for source in chosen_sources(dataset, settings.source_weights(task))}
    if task.kind == "regulator" and names >= set(AUTO.default_sources(dataset, task.kind)):
        names.update(sources_of(dataset), [PROMOTERS] if dataset.has(PROMOTERS) else [])
    return tuple(sorted(names))
