"""The answers of `auto`: for one class, for many, or for all of a dataset's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.evidence import evidence_lines
from pucore.auto.feedback import updated
from pucore.auto.fitting import model_of
from pucore.auto.model import ClassScores
from pucore.cache.decorator import cached, is_ready
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.features.base import kinds_of_evidence
from pucore.features.family import Family
from pucore.sources.neighbours import neighbours_of
from pucore.sources.promoters.words import PROMOTERS
from pucore.sources.registry import chosen_sources, sources_of, varies
from pucore.tasks.method import Method, Scores, Settings
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES, usable_terms
from pucore.wording import count

#: A data head that fewer classes share can learn their chance patterns, which flatters its own
#: leave-one-out scores. Their quality is then measured by fitting again on folds.
_CLASSES_TO_TEST_ITSELF = 100
#: `score_gene` keeps the scores of the genes around the one asked for, up to so many pairs.
_PAIRS_KEPT = 16_000_000


class AllScores(NamedTuple):
    """Each matrix holds classes by genes, with the classes in the order of `keys`."""

    keys: pd.Index
    score: np.ndarray
    match: np.ndarray | None
    probability: np.ndarray | None
    predicted: np.ndarray
    #: For each class, what its probabilities are to be compared with.
    chance: np.ndarray


class SuggestedCut(NamedTuple):
    """This is the lowest score that counts as a prediction, with the probability or match there."""

    score: float
    probability: float | None
    match: float | None


def scores_of_many(tasks: Iterable[Task], settings: Settings) -> Iterator[tuple[Task, Scores]]:
    """Yield each task with its scores. A family's classes come together, with descendants first."""
    by_family: dict[Family, dict[int, Task]] = defaultdict(dict)
    last: dict[tuple[Labels, str], Family] = {}
    for task in tasks:
        # To find the family of each of thousands of terms anew would take seconds.
        if not (family := last.get((task.labels, task.aspect))) or task.key not in family.keys:
            family = last[task.labels, task.aspect] = family_of(task, settings)
        if not family.can_calibrate and not task.positive.any():
            raise InputError(f"{task.title} has no known gene to learn from.")
        by_family[family][family.keys.get_loc(task.key)] = task
    for family, asked in by_family.items():
        for found in model_of(family).class_scores(list(asked)):
            yield asked[found.place], _scores(found, asked[found.place])


def auto_scores(task: Task, settings: Settings) -> Scores:
    return next(scores_of_many([task], settings))[1]


def _scores(found: ClassScores, task: Task) -> Scores:
    model, family = found.model, found.model.family
    # Genes that no source tells apart get an arbitrary order, the same for every class.
    order = 1e-10 * np.random.default_rng(family.seed).random(len(task.dataset))
    honest = not family.can_calibrate or len(family.keys) >= _CLASSES_TO_TEST_ITSELF

    def scores_from(score: np.ndarray, match: np.ndarray, cut: float) -> Scores:
        share = special.expit(match + order) if family.can_calibrate else None
        return Scores(score + order, score >= cut, share, held_out=honest, model=found)

    tested = scores_from(found.tested, found.tested, found.tested_cut)
    if task.before and family.can_calibrate:
        # No track record speaks for the new scores.
        moved = scores_from(updated(found, task), found.match, found.cut)
        return replace(moved, match=None, tested=tested)
    scores = replace(scores_from(found.score, found.match, found.cut), tested=tested)
    if outside := task.kind == "list" and np.sum((model.known.data > 0) & (model.known.data < 1)):
        note = f"The ranking leans less on the {count(outside, 'listed gene')} in no module."
        scores = replace(scores, notes=(note,))
    if model.record:
        chance = model.chances[found.place]
        scores = replace(scores, probability=special.expit(scores.score), chance=chance)
        scores = replace(scores, horizon=model.horizon)
    return scores


AUTO = Method(
    "auto",
    "Auto",
    "Learns how far to trust each data source, and ranks for what is likely to be confirmed.",
    "Unknown members of a class resemble its known ones.",
    "pucore's own method, built on kernel ridge regression",
    auto_scores,
    evidence=evidence_lines,
    learns_weights=True,
    score_many=scores_of_many,
    fewest_targets=2,
)


def score_all(dataset: DatasetLike, labels: Labels, settings: Settings | None = None) -> AllScores:
    """Score every usable term or every regulator. What only some have is NaN for the others."""
    return _gathered(load(dataset), labels, settings, 0, None)


def score_gene(
    dataset: DatasetLike, labels: Labels, row: int, settings: Settings | None = None
) -> pd.DataFrame:
    """Return a gene's `score`, `match`, `probability`, `gain`, `predicted` and `known` by class."""
    width = max(1, _PAIRS_KEPT // len(labels.classes))
    start, at = row - row % width, row % width
    found = _kept_gathered(load(dataset), labels, settings, start, start + width)
    table = pd.DataFrame({"score": found.score[:, at]}, found.keys)
    for name, shares in (("match", found.match), ("probability", found.probability)):
        table[name] = np.nan if shares is None else shares[:, at]
    table["gain"], table["predicted"] = table["probability"] / found.chance, found.predicted[:, at]
    known = pd.Series(labels.positive[[row]].toarray()[0], labels.classes.index)
    return table.assign(known=known)


def source_weights(result: Ranking) -> dict[str, float]:
    """Return each source's share of what the known genes' scores rest on, largest first."""
    model = result.scores.model.model
    sources = [view.source for view in neighbours_of(result.task.dataset, model.family.sources)]
    shares = pd.Series(model.data_head.view_shares).groupby(sources).sum()
    return shares.sort_values(ascending=False).to_dict()


def suggested_cut(result: Ranking) -> SuggestedCut:
    """Return the cut. A ranking that outcomes have moved has neither probability nor match."""
    scores, cut = result.scores, result.scores.model.cut
    if scores.probability is not None:
        return SuggestedCut(cut, float(special.expit(cut)), None)
    return SuggestedCut(cut, None, None if scores.match is None else float(special.expit(cut)))


def _gathered(
    dataset: Dataset, labels: Labels, settings: Settings | None, start: int, stop: int | None
) -> AllScores:
    models = list(map(model_of, families_of(dataset, labels, settings)))
    keys = models[0].family.keys.append([model.family.keys for model in models[1:]])
    score, match = np.full((2, len(keys), len(dataset.genes[start:stop])), np.nan, np.float32)
    cuts, chance = np.empty(len(keys)), np.concatenate([model.chances for model in models])
    for model in models:
        for found in model.class_scores(np.arange(len(model.family.keys))):
            at = keys.get_loc(model.family.keys[found.place])
            score[at], cuts[at] = found.score[start:stop], found.cut
            if model.family.can_calibrate:
                match[at] = special.expit(found.match[start:stop])
    has = ~np.isnan(chance)
    probability = np.where(has[:, None], special.expit(score), np.nan) if has.any() else None
    matches = None if np.isnan(match[:, 0]).all() else match
    return AllScores(keys, score, matches, probability, score >= cuts[:, None], chance)


_kept_gathered = cached(keep=2)(_gathered)


def is_fitted(task: Task, settings: Settings) -> bool:
    """Return whether an answer would come at once. A list's own fit takes no time to speak of."""
    return task.kind == "list" or is_ready(model_of, family_of(task, settings))


def families_of(dataset: Dataset, labels: Labels, settings: Settings | None) -> list[Family]:
    """Return the family of each aspect's usable terms, or that of the regulators."""
    classes = usable_terms(labels) if labels.kind == "term" else labels.classes[labels.sizes > 0]
    if classes.empty:
        raise InputError(f"{dataset.name} has no {labels.kind} with enough known genes.")
    firsts = classes.drop_duplicates("aspect").sort_values("aspect").index
    return [family_of(Task(dataset, labels, key), settings or Settings(AUTO)) for key in firsts]


def family_of(task: Task, settings: Settings) -> Family:
    """Return the family that a task's class is fitted in.

    A family that can be calibrated is fitted without the user's outcomes, and any other with them.
    """
    dataset, names = task.dataset, set(settings.all_sources(task))
    chosen_sources(dataset, settings.source_weights(task))
    # A regulator gets positions and promoters unless a source is left out.
    if task.kind == "regulator" and names >= set(AUTO.default_sources(dataset, task.kind)):
        names.update(sources_of(dataset), [PROMOTERS] if dataset.has(PROMOTERS) else [])
    sources = tuple(sorted(name for name in names if varies(dataset, name)))
    for labels in (task.without_outcomes.labels, task.labels):
        # Holding out genes can leave a term too small for the usual family.
        size = int(labels.sizes[task.key]) * (task.kind == "term")
        fewest = FEWEST_GENES if size >= FEWEST_GENES else min(size, 1)
        choices = task.aspect, fewest, sources, settings.seed, kinds_of_evidence()
        if (family := _family(dataset, labels.read_for(task.aspect), *choices)).can_calibrate:
            break
    return family


@cached(keep=64)
def _family(*fields: Any) -> Family:
    return Family(*fields)
