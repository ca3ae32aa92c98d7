"""Two wrong ways to test a model, as demonstrations. Nothing here predicts anything real."""

from dataclasses import dataclass, replace

import numpy as np

from pucore.errors import InputError
from pucore.learners.svm.space import enlarge
from pucore.learners.twoclass import TwoClass
from pucore.learners.validation import assign_folds, f1
from pucore.playground.points import Points, inside, simulate
from pucore.playground.scene import Scene, probes
from pucore.playground.setup import Setup

LEAKS = {"enlarging": "Enlarging before the split", "operons": "Folds that split operons"}
FOLDS = 3
OPERON_SIZE = 4
_OPERON_SPREAD = 0.04
_FRESH_BATCHES = 4


@dataclass(frozen=True, eq=False)
class Test:
    """A cross-validation. Both figures are F1 against labels, as on real data."""

    #: What the test reports, and what its models then reach on fresh points.
    reported: float
    fresh: float
    #: The first fold.
    scene: Scene


@dataclass(frozen=True, eq=False)
class _Fold:
    """Rows are the real points, then the synthetic ones. `kin` pairs rows that share a source."""

    xy: np.ndarray
    labelled: np.ndarray
    held_out: np.ndarray
    kin: np.ndarray


def leaky_and_clean(setup: Setup) -> tuple[Test, Test]:
    """The same points and SVM, tested with the setup's leak and without it."""
    points = _points(setup, 0)
    if min(points.labelled.sum(), (~points.labelled).sum()) < 2 * OPERON_SIZE:
        raise InputError(
            f"Testing needs at least {2 * OPERON_SIZE} labelled points and as many unlabeled ones. "
            "Add points, or label more of the positives."
        )
    fresh = [_points(setup, 1 + batch) for batch in range(_FRESH_BATCHES)]
    if setup.leak == "operons":
        folds, names = _operon_folds, ("Operons split", "Operons kept whole")
    else:
        folds, names = _enlarged_folds, ("Enlarged, then split", "Split, then enlarged")
    return (
        _test(setup, points, fresh, folds(setup, points, True), f"{names[0]} (a leak)"),
        _test(setup, points, fresh, folds(setup, points, False), names[1]),
    )


def _points(setup: Setup, batch: int) -> Points:
    points = simulate(setup, batch)
    if setup.leak != "operons":
        return points
    # Genes of one operon have nearly the same profile, and are labelled together.
    founders = simulate(replace(setup, size=max(100, setup.size // OPERON_SIZE)), batch)
    rows = np.arange(setup.size) // OPERON_SIZE
    spread = np.random.default_rng([setup.seed, batch]).normal(0, _OPERON_SPREAD, (len(rows), 2))
    return Points(inside(founders.xy[rows] + spread), founders.truth[rows], founders.labelled[rows])


def _operon_folds(setup: Setup, points: Points, leaky: bool) -> list[_Fold]:
    operon = np.arange(len(points)) // OPERON_SIZE
    rng = np.random.default_rng(setup.seed)
    fold_of = assign_folds(points.labelled, None if leaky else operon, FOLDS, rng)
    mates = np.argwhere(np.triu((operon[:, None] == operon) & points.labelled, 1))
    return [_Fold(points.xy, points.labelled, fold_of == fold, mates) for fold in range(FOLDS)]


def _enlarged_folds(setup: Setup, points: Points, leaky: bool) -> list[_Fold]:
    rng, gram = np.random.default_rng(setup.seed), points.xy @ points.xy.T
    fold_of = assign_folds(points.labelled, None, FOLDS, rng)
    folds = []
    for fold in range(FOLDS):
        parents = np.flatnonzero(points.labelled & (leaky | (fold_of != fold)))
        made = enlarge(gram, parents, setup.enlarge, setup.k, np.random.default_rng(setup.seed))
        rows = len(points) + np.arange(len(made))
        folds.append(
            _Fold(
                np.vstack([points.xy, made.mix(points.xy)]),
                np.r_[points.labelled, np.ones(len(made), bool)],
                np.r_[fold_of == fold, leaky & (rows % FOLDS == fold)],
                np.c_[np.r_[made.first, made.second], np.r_[rows, rows]],
            )
        )
    return folds


def _test(setup: Setup, points: Points, fresh: list[Points], folds: list[_Fold], name: str) -> Test:
    fresh_xy = np.vstack([batch.xy for batch in fresh])
    fresh_labels = np.concatenate([batch.labelled for batch in fresh])
    models, labels, calls = [], [], []
    for fold in folds:
        model = TwoClass(gamma=setup.gamma, kernel="rbf", random_state=setup.seed)
        models.append(model.fit(fold.xy[~fold.held_out], fold.labelled[~fold.held_out]))
        labels.append(fold.labelled[fold.held_out])
        calls.append(model.predict(fold.xy[fold.held_out]) == 1)
    reported = f1(np.concatenate(labels), np.concatenate(calls))
    later = float(np.mean([f1(fresh_labels, model.predict(fresh_xy) == 1) for model in models]))

    first = folds[0]
    crossing = first.kin[first.held_out[first.kin].sum(axis=1) == 1]
    scene = Scene(
        points,
        f"{name} · reports F1 {reported:.2f}",
        f"{name}: the test reports F1 {reported:.2f}, and its models reach {later:.2f} on "
        f"{len(fresh_xy):,} fresh points.",
        decision=models[0].decision_function(probes(points)),
        synthetic=first.xy[len(points) :],
        held_out=first.xy[first.held_out & first.labelled],
        leaks=first.xy[crossing],
    )
    return Test(reported, later, scene)
