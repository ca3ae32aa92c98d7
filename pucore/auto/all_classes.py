"""Fitting all terms of one aspect, or all regulators, together."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from pucore.auto.combiner import CLASSES_AT_ONCE, Combiner, fit_combiner
from pucore.auto.features import KNOWN_GENES, Features, Hierarchy, source_neighbours
from pucore.auto.model import Model, expected_cut, place_known
from pucore.auto.regulator_features import RegulatorFeatures
from pucore.auto.ridge import Training, ridge_scores
from pucore.auto.weights import FAR_FROM_PRIORS, NEAR_PRIORS, learn_weights
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.parallel import blocks, each, serial_blas
from pucore.sources.registry import views_of

#: What it takes to calibrate: classes with two or more known genes, and known genes in all.
_FEWEST_CLASSES, _FEWEST_KNOWN = 10, 30

#: To beat chance, a sample of so many classes must do so by so many standard errors.
_CLASSES_TESTED, _STANDARD_ERRORS = 500, 3
_FEWEST_UNKNOWN = 50
#: The discount fades with this power of 1 - match: real evidence stands as it is.
_FADING = 4


def can_calibrate(dataset: Dataset, labels: Labels, keys: pd.Index) -> bool:
    positive = labels.positive[:, labels.classes.index.get_indexer(keys)]
    sizes, known = positive.sum(axis=0), positive.sum(axis=1) > 0
    groups = Training.of(known, dataset.operon_groups).groups[known]
    learnable = (sizes >= 2) & (sizes < known.sum())
    return learnable.sum() >= _FEWEST_CLASSES and len(set(groups)) >= _FEWEST_KNOWN


def family_model(
    dataset: Dataset,
    labels: Labels,
    keys: pd.Index,
    sources: tuple[str, ...],
    seed: int,
    *,
    exact: bool,
) -> Model:
    """The model of `keys`, which are of one aspect."""
    arrays = _fit(dataset, labels, keys.tolist(), sources, seed, exact)
    return Model(keys, sources, calibrated=True, **arrays)


@cached(keep=1, on_disk=True)
@serial_blas()
def _fit(
    dataset: Dataset,
    labels: Labels,
    classes: list[str],
    sources: tuple[str, ...],
    seed: int,
    exact: bool,
) -> dict[str, Any]:
    keys = pd.Index(classes)
    rng = np.random.default_rng(seed)
    # A gene with no term in the aspect is no example of lacking one, so it is only scored.
    aspect = labels.classes.at[keys[0], "aspect"]
    learned_from = labels.annotated(aspect) if aspect else ~labels.hidden
    training = Training.of(learned_from, dataset.operon_groups)
    positive = labels.positive[:, labels.classes.index.get_indexer(keys)]
    known = sparse.csr_array(positive[training.rows].T, dtype=np.float32)

    views = views_of(dataset, sources)
    search = FAR_FROM_PRIORS if labels.kind == "regulator" else NEAR_PRIORS
    weights = learn_weights(views, known, training, search, rng)
    ridge = ridge_scores(views, weights, known, training, exact)
    hierarchy = Hierarchy(dataset.ontology if labels.kind == "term" else None, keys)
    regulators = None
    if labels.kind == "regulator":
        regulators = RegulatorFeatures(dataset, sources, keys, training)
    neighbours = source_neighbours(dataset, views, training)
    features = Features(known, training, ridge, neighbours, hierarchy, regulators)
    # Leaving a gene out lowers its class's scores a little, and a chance likeness of two known
    # genes shows in both. Given nothing better, the combiner would learn to read labels from that.
    if not (informative := beats_chance(ridge.scores, known, training)):
        blank = ridge._replace(scores=np.zeros_like(ridge.scores))
        features = replace(features, ridge=blank, neighbours=[])

    fitted = _combine(features, fit_combiner(features, rng), sources)
    if not informative:
        fitted["score"] += ridge.scores
    tested = fitted.pop("score")
    score = tested.copy()
    if aspect:
        discount_unknown(score, labels, aspect, features.of_genes)
    hierarchy.lift(tested)
    hierarchy.lift(score)
    if dataset.operon_groups is not None:
        score = with_mates(score, known, training)
        hierarchy.lift(score)
    if aspect:
        # A known gene escapes the discount only by having a term.
        place_known(score, tested, labels.members(keys))
    cuts = np.array([expected_cut(row[training.rows]) for row in tested])
    fitted |= {"score": score, "cuts": cuts, "tested": tested, "tested_cuts": cuts}
    return fitted | {"weights": weights, "pulls": training.widened(ridge.pulls)}


def beats_chance(scores: np.ndarray, known: sparse.csr_array, training: Training) -> bool:
    """Whether known genes, over all classes, rank clearly higher than half of the others."""
    beaten = []
    for at in range(0, len(scores), -(-len(scores) // _CLASSES_TESTED)):
        row = scores[at, training.rows]
        own = row[known.indices[slice(*known.indptr[at : at + 2])]]
        beaten.append(sum(np.searchsorted(np.sort(row), own, side) for side in ("left", "right")))
    area = np.concatenate(beaten).mean() / (2 * len(training.rows))
    # Classes overlap and operons go together, so only the known operons count as separate tests.
    tests = len(np.unique(training.groups[training.rows[known.indices]]))
    return bool(area > 0.5 + _STANDARD_ERRORS * np.sqrt(1 / (6 * tests)))


def _combine(
    features: Features, combiner: Combiner, sources: tuple[str, ...]
) -> dict[str, np.ndarray]:
    score = np.empty_like(features.ridge.scores, order="C")
    origins = (KNOWN_GENES, *sources) if features.regulators else ()
    gains = np.zeros((len(origins), *score.shape), np.float16)

    def fill(block: slice) -> None:
        values = features.of(np.arange(block.start, block.stop))
        score[block] = combiner.log_odds(values)
        for gain, origin in zip(gains, origins, strict=True):
            if not (kept := features.origins != origin).all():
                gain[block] = score[block] - combiner.log_odds(values * kept[:, None, None])

    each(fill, blocks(len(score), CLASSES_AT_ONCE), "Scoring every gene")
    return {"score": score, **({"gains": gains} if origins else {})}


def with_mates(log_odds: np.ndarray, known: sparse.csr_array, training: Training) -> np.ndarray:
    """Raise the mates of known genes to how often such mates are known themselves.

    Held-out scores ignore that; the answer uses it.
    """
    shares = training.mate_shares(known)
    place = np.full(len(training.groups), -1)
    place[training.rows] = np.arange(len(training.rows))
    trained = place[shares.col] >= 0
    truth = trained & (known.toarray()[shares.row, place[shares.col]] > 0)
    if not trained.any():
        return log_odds
    features = np.column_stack([log_odds[shares.coords], shares.data, np.log(shares.data)])
    # One imagined mate of each kind, in case the real ones are all known or all unlabeled.
    typical = features.mean(axis=0)
    fitted = LogisticRegression().fit(
        np.vstack([features[trained], typical, typical]), np.append(truth[trained], [False, True])
    )
    raised = log_odds.copy()
    raised[shares.coords] = np.where(
        truth, features[:, 0], np.maximum(features[:, 0], fitted.decision_function(features))
    )
    return raised


def discount_unknown(
    log_odds: np.ndarray, labels: Labels, aspect: str, of_genes: list[np.ndarray]
) -> None:
    """Lower weak scores, in place, by how unlike an annotated gene each unannotated one is.

    Many are barely expressed, have no partners, or are no real gene. Left alone, such a gene would
    get each term's base rate just because nothing speaks against it.
    """
    annotated = labels.annotated(aspect)
    unknown = ~annotated & ~labels.hidden
    if unknown.sum() < _FEWEST_UNKNOWN:
        return
    elsewhere = labels.positive[:, (labels.classes["aspect"] != aspect).to_numpy()].sum(axis=1)
    traits = scale(np.column_stack([*of_genes, np.log1p(elsewhere)]))
    fitted = LogisticRegression().fit(traits[~labels.hidden], annotated[~labels.hidden])
    likeness = special.log_expit(fitted.decision_function(traits))
    discount = (likeness[unknown] - np.median(likeness[annotated])).clip(max=0).astype(np.float32)
    for block in blocks(len(log_odds)):
        values = log_odds[block, unknown]
        log_odds[block, unknown] = values + discount * special.expit(-values) ** _FADING
