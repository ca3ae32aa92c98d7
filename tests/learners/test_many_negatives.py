"""The two solvers that avoid a full kernel matrix, against scikit-learn's, which forms it."""

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from pucore.learners.svm import machine
from pucore.learners.svm.machine import train_on_many
from pucore.learners.svm.pair_svm import INTERCEPT_FEATURE, cell_decisions
from pucore.learners.svm.space import Space


@pytest.mark.parametrize(("C", "gamma", "balanced"), [(1000, 0.5, False), (1, None, True)])
def test_working_set_gives_the_full_svm(C, gamma, balanced, monkeypatch):
    monkeypatch.setattr(machine, "_FEW_ENOUGH", 300)
    points = np.random.default_rng(0).normal(size=(1200, 8))
    points[:40] += 0.7
    rows = np.arange(1200)
    found = train_on_many(
        Space(points @ points.T), rows[:40], rows[40:], C, gamma, balanced=balanced
    )
    kernel = {"kernel": "linear"} if gamma is None else {"gamma": gamma}
    full = SVC(C=C, class_weight="balanced" if balanced else None, **kernel).fit(points, rows < 40)
    np.testing.assert_allclose(found.decision, full.decision_function(points), atol=0.01)


def test_pair_svm_equals_an_svm_on_the_pairs_product_features():
    rng = np.random.default_rng(0)
    rows, columns = rng.normal(size=(30, 4)) / 2, rng.normal(size=(8, 3)) / 2
    features = np.kron(rows, columns)
    truth = (features @ rng.normal(size=12) + rng.normal(size=240) / 3 > 0.3).reshape(30, 8)
    used = rng.random((30, 8)) < 0.7
    found = cell_decisions(rows @ rows.T, columns @ columns.T, truth & used, ~truth & used, 1.0)
    explicit = LinearSVC(loss="hinge", intercept_scaling=INTERCEPT_FEATURE, max_iter=100_000)
    explicit.fit(features[used.ravel()], truth[used])
    np.testing.assert_allclose(found.ravel(), explicit.decision_function(features), atol=0.06)
