"""Adjusting the scores of operon mates of known genes, and of genes of unknown function."""

import numpy as np
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from pucore.auto.ridge import Training
from pucore.datasets.labels import Labels
from pucore.parallel import blocks

_FEWEST_UNKNOWN = 50
#: The discount fades with this power of 1 - probability: real evidence stands as it is.
_FADING = 4


def mate_shares(known: sparse.csr_array, training: Training) -> sparse.coo_array:
    """Classes by genes: the share of a gene's operon mates in training that is known."""
    mates = training.own() - sparse.eye_array(len(training.groups), format="csc")[:, training.rows]
    return sparse.coo_array((known @ mates.T) / mates.sum(axis=1).clip(min=1))


def with_mates(log_odds: np.ndarray, known: sparse.csr_array, training: Training) -> np.ndarray:
    """Raise the mates of known genes to how often such mates are known themselves.

    Held-out scores ignore that; the answer uses it.
    """
    shares = mate_shares(known, training)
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
