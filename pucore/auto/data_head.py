"""The data head: one logistic regression for all classes, from features to log odds.

With features x, the log odds are sum(x * (a + b * size + c * strength)). The size is the log of the
class's share of the genes, and the strength is the stretched mean of the views' ridge scores. Each
gene is scored by a regression that saw neither it nor its operon.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from pucore.auto.regression import Described, Values, draw_pairs, logistic
from pucore.cache.decorator import cached
from pucore.features.base import Pairs
from pucore.features.family import Family
from pucore.features.neighbours import OF_KNOWN_NEIGHBOURS, RIDGE, stretched
from pucore.parallel import serial_blas
from pucore.sources.positions import operon_numbers

_FOLDS = 8
#: Size and strength are counted from these values, so that `a` is a typical pair's weight.
_TYPICAL_SHARE, _TYPICAL_STRENGTH = 0.01, 2
#: These are the most known pairs that are drawn with the unlabeled ones for each, and how firmly
#: a, b and c are held back. Regulators have more features, and most of their links are of a few
#: large regulons, which a small quota would leave all but unseen.
_FOR_TERMS, _FOR_REGULATORS = ((10_000, 3), (30, 30, 30)), ((40_000, 4), (20, 2000, 2000))
#: A prior holds them so firmly.
_WITH_PRIOR = (600, 10_000, 10_000)
#: Known genes are no independent tests of a prior, so each counts as this much, up to that in all.
_ONE_TEST, _ALL_TESTS = 0.25, 8

#: The weights a, b and c, by the name of each feature.
Weights = dict[str, Any]


@dataclass(frozen=True, eq=False)
class DataHead:
    names: np.ndarray
    #: Folds by a, b and c by the features of `names`.
    weights: np.ndarray
    #: For each gene, the fold whose regression did not see it.
    folds: np.ndarray
    #: For each view, its share of what the known genes' log odds owe to their neighbours.
    view_shares: np.ndarray

    def parts(self, groups: list[Values], shares: np.ndarray, genes: Any) -> list[np.ndarray]:
        """Return what each group of features adds to the log odds, as classes by `genes`."""
        size, strength = _gates({name: v for of in groups for name, v in of.items()}, shares)
        found, start, by_gene = [], 0, _by_gene(self.weights, self.folds)
        for values in groups:
            weights = by_gene[:, start : (start := start + len(values)), genes]
            stacked = np.stack(np.broadcast_arrays(*values.values()))
            plain, by_size, by_strength = np.einsum("kfg,fcg->kcg", weights, stacked)
            found.append(plain + by_size * size + by_strength * strength)
        return found


@cached(keep=8)
def _by_gene(weights: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return each gene's own fold's weights. They are too large to keep for every model."""
    return np.ascontiguousarray(weights[folds].transpose(1, 2, 0), np.float32)


@serial_blas()
def fit_data_head(family: Family, priors: list[Weights]) -> dict[str, np.ndarray]:
    """Return the fields of a `DataHead`.

    The `priors` stand in where the classes are too few, or too like chance, to learn from. The
    first is the usual one, and the others count as far as they explain the known genes better.
    """
    rng, operons = np.random.default_rng(family.seed), operon_numbers(family.dataset)
    evidence = [one for one in family.evidence if not one.candidates_only]

    def describe(classes: np.ndarray) -> Described:
        pairs = Pairs(classes, family.known[classes])
        values = {name: of for one in evidence for name, of in one.values(pairs).items()}
        hits = pairs.known.toarray() > 0
        return values, hits, ~hits & family.learned_from, _mean_ridge(values).clip(0, 1) ** 1.5

    wanted, firmness = _FOR_REGULATORS if family.labels.kind == "regulator" else _FOR_TERMS
    sample = draw_pairs(np.flatnonzero(family.sizes), describe, len(operons), wanted, rng)
    values, is_hit, genes = sample.values, sample.is_hit, sample.genes
    columns, shares = np.column_stack(list(values.values())), family.shares[sample.classes]
    design = np.hstack([columns, *(columns * gate[:, None] for gate in _gates(values, shares))])
    # An operon counts as one gene.
    counts = sample.stands_for * sample.class_weight / np.bincount(operons)[operons[genes]]
    tests = len(np.unique(operons[genes[is_hit]]))
    if family.can_calibrate and _beats_chance(_mean_ridge(values) / shares, is_hit, counts, tests):
        priors = [{}]
    options = np.array([np.ravel([of.get(n, (0, 0, 0)) for n in values], "F") for of in priors])
    # Many classes would overcome a prior that is firm enough for one.
    by_prior = np.multiply(_WITH_PRIOR, len(family.keys))
    held = np.ravel([by_prior if name in priors[0] else firmness for name in values], "F")
    # The constant has no variance, which leaves its weight free.
    penalties = held * design.var(axis=0) + 0.01

    def fitted(seen: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
        prior = _likeliest(design @ options.T, is_hit, seen) @ options
        return logistic(design, is_hit, seen, penalties, prior, prior if start is None else start)

    folds, whole = _folds(operons, genes[is_hit], rng), fitted(counts)
    weights = [fitted(counts * (folds[genes] != at), whole) for at in range(_FOLDS)]
    head = {"names": np.array(list(values)), "folds": folds, "view_shares": np.zeros(0)}
    head["weights"] = np.reshape(weights, (_FOLDS, 3, -1))
    known = {name: of[None, is_hit] for name, of in values.items()}
    view_shares = _view_shares(DataHead(**head), known, shares[is_hit], genes[is_hit])
    return head | {"view_shares": view_shares}


def _beats_chance(scores: np.ndarray, is_hit: np.ndarray, counts: np.ndarray, tests: int) -> bool:
    """Return whether the known pairs outscore the others by three standard errors.

    Leaving a gene out lowers its own class's scores a little. With nothing better to learn, a free
    regression would learn to read labels from that. Classes overlap and likeness is mutual, so
    every two of the known operons count as one test.
    """
    hits, others = (np.average(scores, weights=counts * mask) for mask in (is_hit, ~is_hit))
    variance = np.average((scores - others) ** 2, weights=counts * ~is_hit)
    return hits - others > 3 * np.sqrt(2 * variance / tests)


def _likeliest(log_odds: np.ndarray, is_hit: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the posterior chance of each column of `log_odds`. The first has half of the prior."""
    hits = counts * is_hit
    fits = hits @ special.log_softmax(log_odds + np.log(counts + 1e-9)[:, None], axis=0)
    fits *= min(_ONE_TEST, _ALL_TESTS / max(hits.sum(), 1))
    fits[0] += np.log(len(fits))
    return special.softmax(fits)


def _view_shares(head: DataHead, known: Values, shares: np.ndarray, genes: Any) -> np.ndarray:
    """Return how much each view alone raises the log odds of the `known` pairs, as parts of 1."""
    views = [name.removeprefix(f"{RIDGE}: ") for name in known if name.startswith(f"{RIDGE}: ")]

    def log_odds(*muted: str) -> float:
        names = (f"{kind}: {view}" for kind in OF_KNOWN_NEIGHBOURS for view in muted)
        return head.parts([known | {n: 0 * known[n] for n in names}], shares, genes)[0].mean()

    alone = np.array([log_odds(*(set(views) - {view})) for view in views])
    gains = (alone - log_odds(*views)).clip(min=1e-6)
    return gains / gains.sum()


def _mean_ridge(values: Values) -> np.ndarray:
    ridges = [of for name, of in values.items() if name.startswith(f"{RIDGE}:")]
    return sum(ridges[1:], ridges[0]) / len(ridges)


def _gates(values: Values, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the size and the strength, with which the weight of every feature may change."""
    return np.log(shares / _TYPICAL_SHARE), stretched(_mean_ridge(values)) - _TYPICAL_STRENGTH


def _folds(operons: np.ndarray, known: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a fold for each gene. The operons with a `known` gene are dealt first, so evenly."""
    order = rng.permutation(operons.max() + 1)
    order = order[np.argsort(~np.isin(order, operons[known]), kind="stable")]
    return (np.argsort(order) % _FOLDS).astype(np.int8)[operons]
