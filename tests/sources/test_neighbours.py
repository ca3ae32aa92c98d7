"""Influences against ridge regressions that are really fitted again."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from pucore.sources import neighbours
from pucore.sources.neighbours import local_ridge, neighbours_of, strongest
from pucore.sources.registry import views_of
from pucore.sources.vectors import View, unit

GENES = 90


@pytest.mark.parametrize("operons", [np.arange(GENES), np.arange(GENES) // 3])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_scores_equal_a_fit_on_each_genes_nearest_outside_its_operon(operons, form, monkeypatch):
    monkeypatch.setattr(neighbours, "NEIGHBOURS", 12)
    rng = np.random.default_rng(0)
    vectors, labels = unit(rng.normal(size=(GENES, 4))), rng.random(GENES) < 0.3
    kernel = np.expm1(2 * vectors @ vectors.T) / np.expm1(2)
    similarity, influence = local_ridge(View("", form(vectors), 2, 1), operons)
    for gene in range(GENES):
        others = np.flatnonzero(operons != operons[gene])
        near = others[np.argsort(-kernel[gene, others])[:12]]
        ridge = KernelRidge(alpha=1, kernel="precomputed").fit(kernel[near][:, near], labels[near])
        expected = ridge.predict(kernel[[gene]][:, near])[0]
        assert (labels @ influence)[gene] == pytest.approx(expected, abs=1e-4)
        np.testing.assert_allclose(similarity.toarray()[near, gene], kernel[gene, near], atol=1e-5)


def test_a_second_kernel_that_is_known_in_part_gives_no_wild_influence():
    rng = np.random.default_rng(0)
    added = sparse.random_array((300, 300), density=0.2, rng=0, dtype=np.float32).tocsr()
    view = View("", unit(rng.normal(size=(300, 50))), 1, 1)
    influence = local_ridge(view, np.arange(300), added)[1]
    assert 0 < abs(influence).max() < 0.3


def test_what_is_stored_is_the_same_but_for_rounding(toy):
    stored, views = neighbours_of(toy, ["expression"]), views_of(toy, ["expression"])
    assert [one.of_operons for one in stored] == [False, True]
    for one, view in zip(stored, views, strict=True):
        similarity, influence = local_ridge(view, toy.operon_groups)
        assert abs(one.influence - influence).max() <= 2**-9
        assert abs(one.closeness.power(0.25) - similarity.sqrt()).max() <= 2**-6 + 1e-6


def test_genes_like_no_other_have_no_neighbours():
    assert not local_ridge(View("", np.eye(5, dtype=np.float32), 2, 1), np.arange(5))[1].nnz


def test_strongest_keeps_no_more_than_asked_among_ties():
    matrix = np.array([[9, 1, 1, 1, 2], [0, -1, 0, 3, 0]], np.float32)
    kept = strongest(matrix.__getitem__, 2, sparse.eye_array(2, 5, format="csr")).toarray()
    assert kept.tolist() == [[0, 1, 0, 0, 2], [0, 0, 0, 3, 0]]
