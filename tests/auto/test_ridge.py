"""Influence matrices against ridge regressions that are really fitted again."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from pucore.auto import ridge
from pucore.auto.ridge import (
    RIDGE,
    Training,
    compact_influence,
    exact_influence,
    local_influence,
    strongest,
)
from pucore.auto.weights import error_and_slopes

GENES = 90


@pytest.fixture(params=["genes", "operons"])
def problem(request):
    rng = np.random.default_rng(0)
    kernel = rbf_kernel(rng.normal(size=(GENES, 4)), gamma=0.4).astype(np.float32)
    groups = rng.integers(40, size=GENES) if request.param == "operons" else None
    training = Training.of(rng.random(GENES) < 0.8, groups)
    return kernel, training, (rng.random(len(training.rows)) < 0.3).astype(np.float32)


def refitted(kernel, training, labels, gene, nearest=GENES):
    others = np.flatnonzero(training.groups[training.rows] != training.groups[gene])
    others = others[np.argsort(-kernel[gene, training.rows[others]])[:nearest]]
    rows = training.rows[others]
    ridge = KernelRidge(alpha=RIDGE, kernel="precomputed")
    ridge.fit(kernel[np.ix_(rows, rows)].astype(float), labels[others])
    return ridge.predict(kernel[[gene]][:, rows])[0]


def test_one_factorisation_equals_refitting_without_each_group(problem):
    kernel, training, labels = problem
    scores = exact_influence(kernel.take(training.rows, axis=1), RIDGE, training) @ labels
    expected = [refitted(*problem, gene) for gene in range(GENES)]
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_local_scores_equal_fitting_on_each_genes_neighbours(problem, monkeypatch):
    kernel, training, labels = problem
    monkeypatch.setattr(ridge, "NEIGHBOURS", 12)
    scores = local_influence(kernel.take(training.rows, axis=1), RIDGE, training) @ labels
    expected = [refitted(*problem, gene, nearest=12) for gene in range(GENES)]
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_compact_form_is_near_the_exact_one_and_blind_to_own_labels(problem):
    kernel, training, labels = problem
    columns = kernel.take(training.rows, axis=1)
    compact = compact_influence(columns, RIDGE, training)
    whole = compact.scores(sparse.eye_array(len(labels), format="csr", dtype=np.float32)).T
    exact = exact_influence(columns, RIDGE, training)
    assert np.corrcoef(whole @ labels, exact @ labels)[0, 1] > 0.9
    assert abs(whole[training.own().nonzero()]).max() < 1e-6
    pulls = compact.pulls().tocoo()
    np.testing.assert_allclose(pulls.data, whole[pulls.coords], atol=1e-5)


def test_genes_like_no_other_score_zero():
    training = Training.of(np.ones(5, bool), None)
    assert not local_influence(np.eye(5, dtype=np.float32), RIDGE, training).nnz


def test_strongest_keeps_no_more_than_asked_among_ties():
    matrix = np.array([[9, 1, 1, 1, 2], [0, -1, 0, 3, 0]], np.float32)
    kept = strongest(matrix.__getitem__, 2, sparse.eye_array(2, 5, format="csr")).toarray()
    assert kept.tolist() == [[0, 1, 0, 0, 2], [0, 0, 0, 3, 0]]


def test_slopes_of_the_weights_match_finite_differences():
    rng = np.random.default_rng(1)
    kernels = np.array([rbf_kernel(rng.normal(size=(40, 3))) for _ in range(3)], np.float32)
    targets, weights = rng.normal(size=(40, 4)).astype(np.float32), np.array([0.5, 0.3, 0.2])
    differences = [
        error_and_slopes(weights + step, kernels, targets)[0]
        - error_and_slopes(weights - step, kernels, targets)[0]
        for step in 0.005 * np.eye(3)
    ]
    slopes = error_and_slopes(weights, kernels, targets)[1]
    np.testing.assert_allclose(slopes, np.array(differences) / 0.01, rtol=0.02, atol=0.05)
