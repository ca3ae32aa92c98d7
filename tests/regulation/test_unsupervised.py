"""The files in published/ hold the answers of parmigene 1.1.1, bnlearn 5.1 and arboreto 0.1.6."""

from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pucore import InputError, load, predict_targets
from pucore.api.questions import predict_network
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.regulation.bayesian_network import ParentSearch
from pucore.regulation.mutual_information import context_likelihood, indirect, mutual_information

UNSUPERVISED = ("relevance", "clr", "aracne", "bayesian-network", "genie3")


def published(name):
    return pd.read_csv(Path(__file__).with_name("published") / f"{name}.csv", index_col=0).copy()


def dataset_of(folder, expression, regulators):
    genes = pd.DataFrame({"gene": expression.index, "name": "", "aliases": "", "description": ""})
    listed = pd.DataFrame({"regulator": regulators, "genes": regulators, "aliases": ""})
    tables = {"genes": genes, "expression": expression, "regulators": listed}
    write_dataset(folder, Manifest("small", "simulated", simulated=True), tables)
    return load(folder)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    expression = published("simulated-expression")
    return dataset_of(tmp_path_factory.mktemp("small"), expression, expression.index[:6])


def stacked(dataset, method, field="score", **parameters):
    results = predict_network(dataset, method, **parameters).results.values()
    return np.array([getattr(result.scores, field) for result in results])


def cox_de_boor(knots, at, degree, x):
    if degree == 0:
        return float(knots[at] <= x < knots[at + 1])
    rising, falling = knots[at + degree] - knots[at], knots[at + degree + 1] - knots[at + 1]
    total = (x - knots[at]) / rising * cox_de_boor(knots, at, degree - 1, x) if rising else 0
    if falling:
        total += (knots[at + degree + 1] - x) / falling * cox_de_boor(knots, at + 1, degree - 1, x)
    return total


def test_mutual_information_equals_the_spline_estimator_written_out():
    profiles = np.random.default_rng(0).normal(size=(3, 200))
    profiles[1] += profiles[0] ** 2
    knots = [0, 0, *range(9), 8, 8]
    shares = [
        np.array([[cox_de_boor(knots, b, 2, x) for x in scaled] for b in range(10)])
        for scaled in ((p - p.min()) / np.ptp(p) * (8 - 1e-9) for p in profiles)
    ]
    found = mutual_information(profiles, profiles)
    for one, other in permutations(range(3), 2):
        joint = shares[one] @ shares[other].T / 200
        independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        expected = stats.entropy(joint.ravel(), independent.ravel())
        assert found[one, other] == pytest.approx(expected, abs=1e-5)
    assert found[0, 1] > 3 * found[0, 2]


def test_clr_has_the_z_scores_of_parmigene():
    matrix = published("parmigene-information").to_numpy()
    by_row = context_likelihood(matrix, matrix, matrix + 99).clip(min=0)
    # parmigene squares each z-score before it joins them. Faith et al. join them as they are.
    np.testing.assert_allclose(
        np.hypot(by_row**2, by_row.T**2), published("parmigene-clr"), atol=1e-4
    )
    found = context_likelihood(matrix, matrix, matrix)
    np.testing.assert_allclose(found.clip(min=0), np.hypot(by_row, by_row.T))


def test_aracne_drops_the_links_that_parmigene_drops():
    matrix = published("parmigene-information").to_numpy()
    kept = matrix * ~indirect(matrix, matrix, 0.15)
    np.testing.assert_allclose(kept, published("parmigene-aracne"), atol=1e-6)


def test_bayesian_network_finds_the_links_that_bnlearn_finds(small):
    found = stacked(small, "bayesian-network", "predicted")
    expected = published("bnlearn-links").to_numpy()[:6] == 1
    assert (found[:, 6:] == expected[:, 6:]).all()
    # Among regulators, both directions of a link can fit equally well.
    assert ((found[:, :6] | found[:, :6].T) == (expected[:, :6] | expected[:, :6].T)).all()


def test_bayesian_gains_are_differences_of_bic_and_no_cycle_is_closed():
    rng = np.random.default_rng(1)
    profiles = rng.normal(size=(12, 3)) @ rng.normal(size=(3, 60)) + rng.normal(size=(12, 60))
    profiles = stats.zscore(profiles, axis=1) / np.sqrt(60)
    links, gains = ParentSearch(profiles, 2).among_regulators(~np.eye(12, dtype=bool))
    assert links.sum() > 10
    assert links.sum(axis=0).max() == 2
    assert nx.is_directed_acyclic_graph(nx.DiGraph(links))

    def bic(child, parents):
        inputs = np.column_stack([np.ones(60), *profiles[sorted(parents)]])
        residual = np.linalg.lstsq(inputs, profiles[child])[1][0]
        return -30 * np.log(residual) - len(parents) * np.log(60) / 2

    for parent, child in permutations(range(12), 2):
        parents = set(np.flatnonzero(links[:, child]))
        expected = bic(child, parents | {parent}) - bic(child, parents - {parent})
        assert gains[parent, child] == pytest.approx(expected, abs=1e-6)


def test_genie3_agrees_with_arboreto(small):
    found = stacked(small, "genie3", trees=100).clip(min=0)
    expected = published("arboreto-genie3").to_numpy()
    # arboreto scales each gene's importances to sum to 1.
    assert np.corrcoef((found / found.sum(axis=0)).ravel(), expected.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("method", UNSUPERVISED)
def test_a_regulators_own_gene_comes_last_and_no_scores_tie(small, method):
    scores = stacked(small, method)
    assert scores.argmin(axis=1).tolist() == list(range(6))
    assert len(np.unique(scores[0])) == 14


@pytest.mark.parametrize("method", UNSUPERVISED[:4])
def test_constant_and_repeated_profiles_do_no_harm(tmp_path, method):
    expression = published("simulated-expression")
    expression.loc["twin"], expression.loc["flat"] = expression.loc["g01"], 1.0
    scores = stacked(dataset_of(tmp_path, expression, ["g01", "g02", "twin"]), method)
    assert np.isfinite(scores).all()
    assert (scores[:, -1] == scores.min()).all()


def test_too_few_samples_are_named(tmp_path):
    dataset = dataset_of(tmp_path, published("simulated-expression").iloc[:, :3], ["g01"])
    with pytest.raises(InputError, match="there are 3 samples"):
        predict_targets(dataset, "g01", "clr")
