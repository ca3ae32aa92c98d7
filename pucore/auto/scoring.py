"""The answers of `auto`: for one class, or for all of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.discovery import Family, discovery_model
from pucore.auto.evidence import evidence_lines
from pucore.auto.model import Model
from pucore.auto.promoters import PROMOTERS
from pucore.auto.single_class import single_model
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.sources.registry import chosen_sources, sources_of, views_of
from pucore.tasks.method import ANNOTATIONS, Method, Scores, Settings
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
    match: np.ndarray | None
    probability: np.ndarray | None
    predicted: np.ndarray
    #: For each class, what its probabilities are to be compared with.
    chance: np.ndarray


@dataclass(frozen=True)
class Cut:
    """The lowest score that counts as a prediction, and the probability or the match there."""

    score: float
    probability: float | None
    match: float | None


def auto_scores(task: Task, settings: Settings) -> Scores:
    whole = _model(task, settings)
    model = whole.of(task.key)
    # Genes that no source tells apart get an arbitrary order, the same for every class.
    order = 1e-10 * np.random.default_rng(settings.seed).random(len(task.dataset))
    honest = not whole.calibrated or len(whole.keys) >= _CLASSES_TO_TEST_ITSELF

    def scores_from(score: np.ndarray, match: np.ndarray, cuts: np.ndarray) -> Scores:
        share = special.expit(match[0] + order) if model.calibrated else None
        predicted = score[0] >= cuts[0]
        return Scores(score[0] + order, predicted, share, held_out=honest, model=model)

    scores = scores_from(model.score, model.match_score, model.cuts)
    if model.chances is not None:
        scores = replace(scores, probability=special.expit(scores.score), chance=model.chances[0])
    return replace(scores, tested=scores_from(model.tested, model.tested, model.tested_cuts))


AUTO = Method(
    "auto",
    "Auto",
    "Learns how far to trust each data source, and ranks for what is likely to be confirmed.",
    "Unknown members of a class resemble its known ones.",
    "pucore's own method, built on kernel ridge regression",
    auto_scores,
    evidence=evidence_lines,
    learns_weights=True,
    fits_all_classes=True,
    fewest_targets=2,
)


def score_all(dataset: DatasetLike, labels: Labels, settings: Settings | None = None) -> AllScores:
    """Every usable term, or every regulator. What only some classes have is NaN for the rest."""
    return _gathered(_models(load(dataset), labels, settings), slice(None))


def score_gene(
    dataset: DatasetLike, labels: Labels, row: int, settings: Settings | None = None
) -> pd.DataFrame:
    """One gene's `score`, `match`, `probability`, `gain`, `predicted` and `known`, by class."""
    found = _gathered(_models(load(dataset), labels, settings), slice(row, row + 1))
    known = labels.positive[[row]].toarray()[0]
    match, probability = (
        np.nan if m is None else m[:, 0] for m in (found.match, found.probability)
    )
    columns = {
        "score": found.score[:, 0],
        "match": match,
        "probability": probability,
        "gain": probability / found.chance,
        "predicted": found.predicted[:, 0],
        "known": known[labels.classes.index.get_indexer(found.keys)],
    }
    return pd.DataFrame(columns, found.keys)


def gives_probabilities(dataset: Dataset, labels: Labels, settings: Settings) -> bool:
    """Whether any class has a track record to take them from. It fits them all."""
    usable = labels.kind != "term" or len(usable_terms(labels))
    models = _models(dataset, labels, settings) if usable and labels.positive.nnz else []
    return any(model.chances is not None for model in models)


def source_weights(result: Ranking) -> dict[str, float]:
    """Each source's learned share in a result of `auto`, largest first."""
    model = result.scores.model
    sources = [view.source for view in views_of(result.task.dataset, model.sources)]
    return pd.Series(model.weights).groupby(sources).sum().sort_values(ascending=False).to_dict()


def suggested_cut(result: Ranking) -> Cut:
    model = result.scores.model
    cut = model.cuts[model.keys.get_loc(result.task.key)]
    share = float(special.expit(cut)) if model.calibrated else None
    return Cut(float(cut), *((None, share) if model.match is None else (share, None)))


def _gathered(models: list[Model], genes: slice) -> AllScores:
    def joined(of: Callable[[Model], np.ndarray]) -> np.ndarray:
        return np.concatenate([of(model) for model in models])

    def shares(log_odds: np.ndarray, has: np.ndarray) -> np.ndarray | None:
        return np.where(has[:, None], special.expit(log_odds), np.nan) if has.any() else None

    scores = joined(lambda model: model.score[:, genes])
    calibrated = joined(lambda model: np.full(len(model.keys), model.calibrated))
    chances = joined(lambda m: np.full(len(m.keys), np.nan) if m.chances is None else m.chances)
    return AllScores(
        models[0].keys.append([model.keys for model in models[1:]]),
        scores,
        shares(joined(lambda model: model.match_score[:, genes]), calibrated),
        shares(scores, ~np.isnan(chances)),
        scores >= joined(lambda model: model.cuts)[:, None],
        chances,
    )


def _models(dataset: Dataset, labels: Labels, settings: Settings | None) -> list[Model]:
    settings = settings or Settings(AUTO)
    classes = usable_terms(labels) if labels.kind == "term" else labels.classes
    models = []
    for _, part in classes.groupby("aspect"):
        if shared := _shared_model(Task(dataset, labels, part.index[0]), settings):
            models.append(shared)
        else:
            keys = part.index[labels.sizes[part.index] > 0]
            models += [_model(Task(dataset, labels, key), settings) for key in keys]
    if not models:
        raise InputError(f"{dataset.name} has no {labels.kind} with enough known genes.")
    return models


def _model(task: Task, settings: Settings) -> Model:
    if shared := _shared_model(task, settings):
        return shared
    sources = tuple(s for s in _sources(task, settings)[0] if s not in (PROMOTERS, ANNOTATIONS))
    fit = single_model if task.kind == "list" else _kept_single_model
    return fit(task, sources, settings.seed)


@cached(keep=64)
def _kept_single_model(task: Task, sources: tuple[str, ...], seed: int) -> Model:
    return single_model(task, sources, seed)


def _shared_model(task: Task, settings: Settings) -> Model | None:
    """The model that the task's class is part of, if there are classes enough for one."""
    family = family_of(task, settings)
    return discovery_model(family) if family else None


def family_of(task: Task, settings: Settings) -> Family | None:
    labels = task.labels
    if task.kind == "list":
        return None
    fewest = 0
    if task.kind == "term":
        # Holding out genes can leave a term too small for the usual family.
        fewest = FEWEST_GENES if labels.sizes[task.key] >= FEWEST_GENES else 1
    if labels.sizes[task.key] < fewest:
        return None
    sources, complete = _sources(task, settings)
    return Family(task.dataset, labels, task.aspect, fewest, sources, complete, settings.seed)


def _sources(task: Task, settings: Settings) -> tuple[tuple[str, ...], bool]:
    """And whether no default one is left out. Only then does a regulator get positions too."""
    dataset = task.dataset
    chosen_sources(dataset, settings.source_weights(task))
    names = set(settings.all_sources(task))
    complete = names >= set(AUTO.default_sources(dataset, task.kind))
    if task.kind == "regulator" and complete:
        names.update(sources_of(dataset), [PROMOTERS] if dataset.has(PROMOTERS) else [])
    return tuple(sorted(names)), complete
