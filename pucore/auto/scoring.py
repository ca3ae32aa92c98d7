"""The answers of `auto`: for one class, or for all of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.evidence import evidence_lines
from pucore.auto.family import MOST_PAIRS, Family, joined
from pucore.auto.feedback import updated
from pucore.auto.model import Model
from pucore.auto.single_class import single_model
from pucore.auto.survey import Likely, all_rows, chances, class_model, likely
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.sources.promoters.words import PROMOTERS
from pucore.sources.registry import chosen_sources, sources_of, views_of
from pucore.tasks.leads import lead_kinds
from pucore.tasks.method import ANNOTATIONS, Method, Scores, Settings
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES, usable_terms
from pucore.wording import count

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
    model, family = _model(task, settings), family_of(task, settings)
    # Genes that no source tells apart get an arbitrary order, the same for every class.
    order = 1e-10 * np.random.default_rng(settings.seed).random(len(task.dataset))
    honest = not (family and model.calibrated) or len(family.keys) >= _CLASSES_TO_TEST_ITSELF

    def scores_from(score: np.ndarray, match: np.ndarray, cuts: np.ndarray) -> Scores:
        share = special.expit(match[0] + order) if model.calibrated else None
        predicted = score[0] >= cuts[0]
        return Scores(score[0] + order, predicted, share, held_out=honest, model=model)

    scores = scores_from(model.score, model.match_score, model.cuts)
    if task.before:
        scores = replace(scores, match=None)
    if model.discounted:
        outside = count(model.discounted, "listed gene")
        scores = replace(scores, notes=(f"The ranking leans less on the {outside} in no module.",))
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
    return _gathered(load(dataset), labels, settings, 0, None)


def score_gene(
    dataset: DatasetLike, labels: Labels, row: int, settings: Settings | None = None
) -> pd.DataFrame:
    """One gene's `score`, `match`, `probability`, `gain`, `predicted` and `known`, by class."""
    # The genes around it cost no more, and are likely to be asked for next.
    width = max(1, MOST_PAIRS // len(labels.classes))
    start, at = row - row % width, row % width
    found = _kept_gathered(load(dataset), labels, settings, start, start + width)
    known = labels.positive[[row]].toarray()[0]
    match, probability = (
        np.nan if m is None else m[:, at] for m in (found.match, found.probability)
    )
    columns = {
        "score": found.score[:, at],
        "match": match,
        "probability": probability,
        "gain": probability / found.chance,
        "predicted": found.predicted[:, at],
        "known": known[labels.classes.index.get_indexer(found.keys)],
    }
    return pd.DataFrame(columns, found.keys)


@cached(keep=8)
def likely_pairs(dataset: Dataset, labels: Labels, settings: Settings | None) -> list[Likely]:
    """Of every usable term, or every regulator. It fits them all."""
    return [
        likely(part) if isinstance(part, Family) else _above_cut(part, settings or Settings(AUTO))
        for part in _parts(dataset, labels, settings)
    ]


def gives_probabilities(dataset: Dataset, labels: Labels, settings: Settings) -> bool:
    """Whether any class has a track record to take them from. It fits them all."""
    usable = labels.kind != "term" or len(usable_terms(labels))
    found = likely_pairs(dataset, labels, settings) if usable and labels.positive.nnz else []
    return any(part.chances is not None for part in found)


def source_weights(result: Ranking) -> dict[str, float]:
    """Each source's learned share in a result of `auto`, largest first."""
    model = result.scores.model
    sources = [view.source for view in views_of(result.task.dataset, model.sources)]
    return pd.Series(model.weights).groupby(sources).sum().sort_values(ascending=False).to_dict()


def suggested_cut(result: Ranking) -> Cut:
    """Return the cut. A ranking that outcomes have moved has neither probability nor match."""
    scores, model = result.scores, result.scores.model
    cut = model.cuts[model.keys.get_loc(result.task.key)]
    share = float(special.expit(cut))
    if scores.probability is not None:
        return Cut(float(cut), share, None)
    return Cut(float(cut), None, None if scores.match is None else share)


def _gathered(
    dataset: Dataset, labels: Labels, settings: Settings | None, start: int, stop: int | None
) -> AllScores:
    keys, parts, genes = [], [], slice(start, stop)
    for part in _parts(dataset, labels, settings):
        if isinstance(part, Family):
            keys.append(part.keys)
            rows, chance = all_rows(part, genes), chances(part, np.arange(len(part.keys)))
            rows.setdefault("match", rows["score"])
        else:
            keys.append(pd.Index([part.key]))
            model, chance = _model(part, settings or Settings(AUTO)), None
            rows = {"score": model.score[:, genes], "cuts": model.cuts}
            rows["match"] = rows["score"] * np.nan
        rows["chance"] = rows["cuts"] * np.nan if chance is None else chance
        parts.append({name: rows[name] for name in ("score", "match", "cuts", "chance")})
    score, match, cuts, chance = joined(parts).values()
    has = ~np.isnan(chance)
    return AllScores(
        keys[0].append(keys[1:]),
        score,
        None if np.isnan(match[:, 0]).all() else special.expit(match, out=match),
        np.where(has[:, None], special.expit(score), np.nan) if has.any() else None,
        score >= cuts[:, None],
        chance,
    )


_kept_gathered = cached(keep=2)(_gathered)


def _parts(dataset: Dataset, labels: Labels, settings: Settings | None) -> list[Family | Task]:
    """Each aspect's family or, where the classes are too few for one, each of them."""
    classes = usable_terms(labels) if labels.kind == "term" else labels.classes
    parts: list[Family | Task] = []
    for _, some in classes.groupby("aspect"):
        family = family_of(Task(dataset, labels, some.index[0]), settings or Settings(AUTO))
        if family and family.can_calibrate:
            parts.append(family)
        else:
            parts += [
                Task(dataset, labels, key) for key in some.index[labels.sizes[some.index] > 0]
            ]
    if not parts:
        raise InputError(f"{dataset.name} has no {labels.kind} with enough known genes.")
    return parts


def _above_cut(task: Task, settings: Settings) -> Likely:
    model = _model(task, settings)
    rows = np.flatnonzero((model.score[0] >= model.cuts[0]) | task.positive)
    leads = lead_kinds(task.dataset, task.labels, model.keys, settings.all_sources(task))
    pairs = {"row": rows, "place": 0 * rows, "score": model.score[0, rows], "lead": leads[0, rows]}
    return Likely(model.keys, None, pairs)


def _model(task: Task, settings: Settings) -> Model:
    if (family := family_of(task, settings)) and family.can_calibrate:
        model = class_model(family, task.key)
        return updated(model, task) if task.before else model
    sources = _sources(task, settings)[0]
    if task.kind == "list":
        return single_model(task, sources, settings.seed)
    sources = tuple(source for source in sources if source not in (PROMOTERS, ANNOTATIONS))
    return _kept_single_model(task, sources, settings.seed)


@cached(keep=64)
def _kept_single_model(task: Task, sources: tuple[str, ...], seed: int) -> Model:
    return single_model(task, sources, seed)


def family_of(task: Task, settings: Settings) -> Family | None:
    labels = task.stated.labels
    if task.kind == "list":
        return None
    fewest = 0
    if task.kind == "term":
        # Holding out genes can leave a term too small for the usual family.
        fewest = FEWEST_GENES if labels.sizes[task.key] >= FEWEST_GENES else 1
    if labels.sizes[task.key] < fewest:
        return None
    sources, complete = _sources(task, settings)
    dataset, labels = task.dataset, labels.read_for(task.aspect)
    exact = not dataset.is_large
    return Family(dataset, labels, task.aspect, fewest, sources, complete, settings.seed, exact)


def _sources(task: Task, settings: Settings) -> tuple[tuple[str, ...], bool]:
    """And whether no default one is left out. Only then does a regulator get positions too."""
    dataset = task.dataset
    chosen_sources(dataset, settings.source_weights(task))
    names = set(settings.all_sources(task))
    complete = names >= set(AUTO.default_sources(dataset, task.kind, task.labels_from_sequence))
    if task.kind == "regulator" and complete:
        names.update(sources_of(dataset), [PROMOTERS] if dataset.has(PROMOTERS) else [])
    return tuple(sorted(names)), complete
