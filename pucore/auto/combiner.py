"""One logistic regression, shared by all classes, from features to calibrated log odds.

The weight of each feature may change with the class's size and with the ridge score. Every gene
is scored by a regression that saw neither it nor its operon.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pucore import progress
from pucore.auto.features import SIZE, STRENGTH, Features
from pucore.installation import imported
from pucore.parallel import blocks, each

#: Of a class and a gene. Their features then stay in the processor's cache.
PAIRS_AT_ONCE = 160_000
_FOLDS, _CLASSES_DRAWN = 4, 8
_MOST_CLASSES = 500
#: Known pairs drawn in all, and the fewest that a class may be limited to.
_POSITIVES, _LEAST_QUOTA = 10_000, 25
_STEP = "Calibrating the scores"


class _Caution(NamedTuple):
    penalty: float
    #: How many times less freely a weight changes with `SIZE` and `STRENGTH`.
    stiffness: float
    #: Unlabeled pairs drawn by their ridge score, and at random, relative to the known ones.
    hard: float
    easy: float


#: Regulators have more features than terms, and far fewer examples.
_FOR_TERMS, _FOR_REGULATORS = _Caution(30, 1, 1, 0.5), _Caution(75, 3, 2, 3)


class _Sample(NamedTuple):
    features: np.ndarray
    truth: np.ndarray
    weights: np.ndarray
    genes: np.ndarray


@dataclass(frozen=True, eq=False)
class Combiner:
    #: 3 by features by genes: a feature's weight, and how it changes with `SIZE` and `STRENGTH`.
    slopes: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def of(cls, slopes: np.ndarray, intercepts: np.ndarray, folds: np.ndarray) -> "Combiner":
        """From each fold's regression, and each gene's fold."""
        by_gene = np.ascontiguousarray(slopes[folds].transpose(1, 2, 0), np.float32)
        return cls(by_gene, intercepts[folds].astype(np.float32))

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        """Classes by genes, from features by classes by genes."""
        plain, by_size, by_strength = np.einsum("kfg,fcg->kcg", self.slopes, features)
        return plain + by_size * features[SIZE] + by_strength * features[STRENGTH] + self.intercepts


def fit_combiner(features: Features, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The arguments of `Combiner.of`."""
    caution = _FOR_REGULATORS if features.regulators else _FOR_TERMS
    sample = _draw(features, caution, rng)
    gates = np.column_stack([np.ones_like(sample.weights), sample.features[:, [SIZE, STRENGTH]]])
    # Centred gates keep a feature apart from its products, so that the penalty treats them fairly.
    middle = gates.mean(axis=0) * [0, 1, 1]
    design = ((gates - middle)[:, :, None] * sample.features[:, None]).reshape(len(gates), -1)
    mean, scale = design.mean(axis=0), design.std(axis=0) + 1e-3
    scale[sample.features.shape[1] :] *= caution.stiffness
    design = (design - mean) / scale

    groups = features.training.groups
    folds = _folds(groups, sample.genes[sample.truth], rng)
    regression = imported("sklearn.linear_model").LogisticRegression(
        C=1 / caution.penalty, solver="newton-cholesky", warm_start=True
    )
    slopes, intercepts = np.zeros((_FOLDS + 1, design.shape[1])), np.zeros(_FOLDS + 1)
    for fold in range(_FOLDS):
        progress.report(_STEP, fold, _FOLDS)
        seen = folds[sample.genes] != fold
        regression.fit(design[seen], sample.truth[seen], sample_weight=sample.weights[seen])
        slopes[fold] = regression.coef_[0] / scale
        intercepts[fold] = regression.intercept_[0] - slopes[fold] @ mean
    # Genes that were not trained on form one more fold, with the mean of the regressions.
    slopes[-1], intercepts[-1] = slopes[:-1].mean(axis=0), intercepts[:-1].mean()
    slopes = slopes.reshape(_FOLDS + 1, 3, -1)
    slopes[:, 0] -= middle @ slopes
    folds[np.setdiff1d(np.arange(len(groups)), features.training.rows)] = _FOLDS
    return {"slopes": slopes, "intercepts": intercepts, "folds": folds.astype(np.int8)}


def _folds(groups: np.ndarray, known: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A fold for each gene. The groups with a `known` gene are dealt first, so evenly."""
    order = rng.permutation(groups.max() + 1)
    order = order[np.argsort(~np.isin(order, groups[known]), kind="stable")]
    return (np.argsort(order) % _FOLDS)[groups]


def _draw(features: Features, caution: _Caution, rng: np.random.Generator) -> _Sample:
    """Pairs of a class and a training gene, weighted to stand for all the pairs of their class.

    Most unlabeled pairs are plainly negative, so those with a high ridge score are preferred.
    A large class counts no more than one that just fills its quota, and an operon as one gene.
    """
    rows, groups = features.training.rows, features.training.groups
    operon_sizes = np.bincount(groups)[groups[rows]].astype(np.float32)
    chosen = np.sort(rng.permutation(np.flatnonzero(features.sizes))[:_MOST_CLASSES])
    quota = max(_LEAST_QUOTA, _POSITIVES / len(chosen))
    seed = rng.integers(2**63)

    def draw(block: slice) -> _Sample:
        classes = chosen[block]
        truth, sizes = features.known[classes].toarray() > 0, features.sizes[classes, None]
        counted = np.minimum(1, quota / sizes)
        hardness = features.ridge.of(classes)[:, rows].clip(0, 1) ** 1.5 * ~truth
        hardness /= hardness.sum(axis=1, keepdims=True) + 1e-9
        negatives = (1.5 * counted * sizes + quota) * (
            caution.hard * hardness + caution.easy / len(rows)
        )
        chance = np.where(truth, counted, negatives.clip(max=1))
        at = np.nonzero(np.random.default_rng([seed, block.start]).random(truth.shape) < chance)
        values = features.of(classes)[:, at[0], rows[at[1]]].T
        return _Sample(values, truth[at], (counted / chance)[at] / operon_sizes[at[1]], rows[at[1]])

    parts = each(draw, blocks(len(chosen), _CLASSES_DRAWN), _STEP)
    return _Sample(*map(np.concatenate, zip(*parts, strict=True)))
