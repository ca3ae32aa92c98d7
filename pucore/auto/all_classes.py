"""What the data say for a family's classes. The fit is small, and scores are made when asked."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special

from pucore.auto.combiner import PAIRS_AT_ONCE, Combiner, fit_combiner
from pucore.auto.family import Family, Rows
from pucore.auto.features import KNOWN_GENES, Features, source_neighbours
from pucore.auto.hierarchy import Batch
from pucore.auto.model import place_known
from pucore.auto.regulator_features import RegulatorFeatures
from pucore.auto.ridge import Ridge, Training, fit_ridge
from pucore.auto.weights import FAR_FROM_PRIORS, NEAR_PRIORS, learn_weights
from pucore.cache.decorator import cached
from pucore.datasets.labels import Labels
from pucore.installation import imported
from pucore.parallel import each, row_blocks, serial_blas
from pucore.sources.registry import views_of

#: To beat chance, a sample of so many classes must do so by so many standard errors.
_CLASSES_TESTED, _STANDARD_ERRORS = 500, 3
_FEWEST_UNKNOWN = 50
#: The discount fades with this power of 1 - match: real evidence stands as it is.
_FADING = 4


class _Fit(NamedTuple):
    features: Features
    combiner: Combiner
    #: For each gene, what is taken off a weak score.
    discount: np.ndarray
    #: Where the ridge scores are kept from the combiner, they still order the genes.
    unseen: Ridge | None


def data_rows(family: Family, batch: Batch) -> Rows:
    """`score`, `tested` and, for regulators, `gains`."""
    family = family.of_data
    rows = _before_mates(family, batch)
    if family.dataset.operon_groups is not None:
        _raise_mates(family, batch.classes, rows["score"])
        batch.lift("mates", rows["score"])
    if family.aspect:
        # A known gene escapes the discount only by having a term.
        place_known(rows["score"], rows["tested"], family.members(batch.classes))
    return rows


@cached(keep=12)
def data_evidence(family: Family) -> dict[str, Any]:
    """A `Model`'s `weights` and `pulls`."""
    family = family.of_data
    pulls = _training(family)[0].widened(_stored_ridge(family)["pulls"])
    return {"weights": _weights(family), "pulls": pulls}


def _before_mates(family: Family, batch: Batch) -> Rows:
    features, combiner, discount, unseen = _fit(family)
    classes, origins = batch.classes, (KNOWN_GENES, *family.sources) if features.regulators else ()
    tested, score = np.empty((2, len(classes), len(family.dataset)), np.float32)
    gains = np.zeros((len(classes), len(origins), len(family.dataset)), np.float16)
    discounted = np.flatnonzero(discount)

    def fill(block: slice) -> None:
        values = features.of(classes[block])
        log_odds = combiner.log_odds(values)
        for at, origin in enumerate(origins):
            if not (kept := features.origins != origin).all():
                gains[block, at] = log_odds - combiner.log_odds(values * kept[:, None, None])
        if unseen:
            log_odds += unseen.of(classes[block])
        tested[block] = log_odds
        weak = special.expit(-log_odds[:, discounted]) ** _FADING
        log_odds[:, discounted] += discount[discounted] * weak
        score[block] = log_odds

    each(fill, row_blocks(len(score), score.shape[1], PAIRS_AT_ONCE), "Scoring every gene")
    batch.lift("tested", tested)
    batch.lift("discounted", score)
    return {"score": score, "tested": tested} | ({"gains": gains} if origins else {})


@cached(keep=12)
def _training(family: Family) -> tuple[Training, sparse.csr_array]:
    """And the classes by the training genes."""
    labels = family.labels
    training = Training.of(family.learned_from, family.dataset.operon_groups)
    positive = labels.positive[:, labels.classes.index.get_indexer(family.keys)]
    return training, sparse.csr_array(positive[training.rows].T, dtype=np.float32)


@cached(keep=24, on_disk=True, shipped=True)
@serial_blas()
def _weights(family: Family) -> np.ndarray:
    training, known = _training(family)
    search = FAR_FROM_PRIORS if family.labels.kind == "regulator" else NEAR_PRIORS
    rng = np.random.default_rng(family.seed)
    return learn_weights(views_of(family.dataset, family.sources), known, training, search, rng)


@cached(keep=1, on_disk=True)
@serial_blas()
def _stored_ridge(family: Family) -> dict[str, Any]:
    training, known = _training(family)
    views = views_of(family.dataset, family.sources)
    return fit_ridge(views, _weights(family), known, training, family.exact)


@cached(keep=12)
def _features(family: Family) -> Features:
    dataset, (training, known) = family.dataset, _training(family)
    regulators = None
    if family.labels.kind == "regulator":
        regulators = RegulatorFeatures(dataset, family.sources, family.keys, training)
    neighbours = source_neighbours(dataset, views_of(dataset, family.sources), training)
    ridge = Ridge.stored(_stored_ridge(family), known)
    return Features(known, training, ridge, neighbours, family.hierarchy, regulators)


def _blinded(features: Features) -> Features:
    """Leaving a gene out lowers its class's scores a little, and a chance likeness of two known
    genes shows in both. Given nothing better, the combiner would learn to read labels from that."""
    ridge = features.ridge
    nothing = np.zeros_like(ridge.reach)
    blank = ridge._replace(of=lambda classes: np.tile(nothing, (len(classes), 1)))
    return replace(features, ridge=blank._replace(best=nothing, total=nothing), neighbours=[])


@cached(keep=24, on_disk=True, shipped=True)
@serial_blas()
def _learned(family: Family) -> dict[str, np.ndarray]:
    features = _features(family)
    if not (informative := beats_chance(features)):
        features = _blinded(features)
    return {
        **fit_combiner(features, np.random.default_rng(family.seed)),
        "informative": np.array([informative]),
        "discount": _discount(family.labels, family.aspect, features.of_genes),
    }


@cached(keep=12)
def _fit(family: Family) -> _Fit:
    features, learned = _features(family), _learned(family)
    combiner = Combiner.of(learned["slopes"], learned["intercepts"], learned["folds"])
    discount = learned["discount"].astype(np.float32)
    if learned["informative"][0]:
        return _Fit(features, combiner, discount, None)
    return _Fit(_blinded(features), combiner, discount, features.ridge)


def beats_chance(features: Features) -> bool:
    """Whether known genes, over all classes, rank clearly higher than half of the others."""
    known, training, beaten = features.known, features.training, []
    classes = np.arange(0, known.shape[0], -(-known.shape[0] // _CLASSES_TESTED))
    for at, row in zip(classes, features.ridge.of(classes)[:, training.rows], strict=True):
        own, ranked = row[known.indices[slice(*known.indptr[at : at + 2])]], np.sort(row)
        beaten.append(sum(np.searchsorted(ranked, own, side) for side in ("left", "right")))
    area = np.concatenate(beaten).mean() / (2 * len(training.rows))
    # Classes overlap and operons go together, so only the known operons count as separate tests.
    tests = len(np.unique(training.groups[training.rows[known.indices]]))
    return bool(area > 0.5 + _STANDARD_ERRORS * np.sqrt(1 / (6 * tests)))


def _mates(
    family: Family, classes: np.ndarray, log_odds: np.ndarray
) -> tuple[tuple[np.ndarray, ...], np.ndarray, np.ndarray]:
    """The places of known genes' operon mates, their features, and whether each is known."""
    training, known = _training(family)
    shares = training.mate_shares(known[classes])
    features = np.column_stack([log_odds[shares.coords], shares.data, np.log(shares.data)])
    return shares.coords, features, family.members(classes)[shares.coords]


@cached(keep=24, on_disk=True)
@serial_blas()
def _mate_odds(family: Family) -> np.ndarray:
    """How often the mates of known genes are known themselves: slopes, then the intercept."""
    batch = family.hierarchy.at_once(family.sample)
    (_, genes), features, truth = _mates(
        family, batch.classes, _before_mates(family, batch)["score"]
    )
    if not (trained := np.isin(genes, _training(family)[0].rows)).any():
        return np.array([1.0, 0, 0, 0])
    # One imagined mate of each kind, in case the real ones are all known or all unlabeled.
    typical = features.mean(axis=0)
    fitted = (
        imported("sklearn.linear_model")
        .LogisticRegression()
        .fit(
            np.vstack([features[trained], typical, typical]),
            np.append(truth[trained], [False, True]),
        )
    )
    return np.append(fitted.coef_, fitted.intercept_)


def _raise_mates(family: Family, classes: np.ndarray, log_odds: np.ndarray) -> None:
    """In place. Held-out scores ignore that a gene's mate is known; the answer uses it."""
    at, features, truth = _mates(family, classes, log_odds)
    odds = _mate_odds(family)
    raised = np.maximum(features[:, 0], features @ odds[:-1] + odds[-1])
    log_odds[at] = np.where(truth, features[:, 0], raised)


def _discount(labels: Labels, aspect: str, of_genes: list[np.ndarray]) -> np.ndarray:
    """How unlike an annotated gene each unannotated one is.

    Many are barely expressed, have no partners, or are no real gene. Left alone, such a gene would
    get each term's base rate just because nothing speaks against it.
    """
    annotated = labels.annotated(aspect)
    unknown = ~annotated & ~labels.hidden
    if not aspect or unknown.sum() < _FEWEST_UNKNOWN:
        return np.zeros(len(unknown), np.float16)
    elsewhere = labels.positive[:, (labels.classes["aspect"] != aspect).to_numpy()].sum(axis=1)
    traits = imported("sklearn.preprocessing").scale(
        np.column_stack([*of_genes, np.log1p(elsewhere)])
    )
    fitted = (
        imported("sklearn.linear_model")
        .LogisticRegression()
        .fit(traits[~labels.hidden], annotated[~labels.hidden])
    )
    likeness = special.log_expit(fitted.decision_function(traits))
    return ((likeness - np.median(likeness[annotated])).clip(max=0) * unknown).astype(np.float16)
