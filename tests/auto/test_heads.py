"""The two heads and the pairs that they learn from, against plain ways of getting the same."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from pucore.auto.discovery_head import fit_discovery_head
from pucore.auto.fitting import model_of
from pucore.auto.regression import Sample, draw_pairs, logistic
from pucore.auto.scoring import family_of
from pucore.features.base import Pairs
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.tasks.task import Task
from tests.simulated import module_term


def test_the_regression_is_scikit_learns_and_a_firm_prior_holds_it():
    rng = np.random.default_rng(0)
    design, weights, zeros = rng.normal(size=(3000, 3)), rng.uniform(1, 9, 3000), np.zeros(3)
    hits = rng.random(3000) < special.expit(design @ [2, -1, 0])
    theirs = LogisticRegression(C=1 / 50, fit_intercept=False).fit(design, hits, weights).coef_[0]
    free = logistic(design, hits, weights, zeros + 50, zeros, zeros)
    np.testing.assert_allclose(free, theirs, atol=0.005)
    held = logistic(design, hits, weights, np.array([1e9, 50, 50]), zeros + 0.5, zeros)
    assert held[0] == pytest.approx(0.5, abs=1e-3)


def test_drawn_pairs_stand_for_all():
    rng = np.random.default_rng(0)
    value = rng.exponential(size=(200, 2000))
    hits, counted = rng.random(value.shape) < value / 20, rng.random(2000) < 0.8

    def describe(at):
        return {"value": value[at]}, hits[at], ~hits[at] & counted, value[at] ** 3

    sample = draw_pairs(np.arange(200), describe, 2000, (10_000, 3), rng)
    assert len(sample.genes) < value.size / 4
    for drawn, every in ((sample.is_hit, hits), (~sample.is_hit, ~hits & counted)):
        total = sample.stands_for[drawn] @ sample.values["value"][drawn]
        assert total == pytest.approx(value[every].sum(), rel=0.03)


def test_the_discovery_head_finds_the_best_of_its_equation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 60, 2))
    hits = rng.random((30, 60)) < special.expit(x @ [1, 2] - 5)
    hits[:, 0] = True
    classes, ones = np.repeat(np.arange(30), 60), np.ones(hits.size)
    values = {"data": x[..., 0].ravel(), "new": x[..., 1].ravel()}
    found = fit_discovery_head(
        Sample(classes, classes, hits.ravel(), ones, ones, values), {"data": 1}
    )

    def cost(w):
        odds = np.exp(x @ w)
        first = odds / (odds + (odds * ~hits).sum(axis=1, keepdims=True))
        gain = np.mean([np.mean(p[own] ** 0.22) for p, own in zip(first, hits, strict=True)]) / 0.22
        return 0.002 * (w[0] - 1) ** 2 + 1e-4 * w[1] ** 2 - gain

    expected = optimize.minimize(cost, [1, 0], method="Nelder-Mead").x
    np.testing.assert_allclose(list(found.values()), expected, atol=0.02)


def test_the_data_head_follows_its_equation(plain):
    family = family_of(Task(plain, plain.term_labels(), module_term(0)), settings_for()).of_data
    model, at = model_of(family), np.array([family.keys.get_loc(module_term(0))])
    pairs, head = Pairs(at, family.known[at]), model.data_head
    values = {name: of[0] for one in family.evidence for name, of in one.values(pairs).items()}
    ridge = np.mean([of for name, of in values.items() if name.startswith("ridge:")], axis=0)
    size, strength = np.log(20.5 / 240 / 0.01), np.arcsinh(ridge / 0.02) - 2
    tested = next(model.class_scores(at)).tested
    for gene in (0, 22, 150):
        a, b, c = head.weights[head.folds[gene]]
        x = np.array([values[name][gene] for name in head.names])
        assert tested[gene] == pytest.approx(x @ (a + b * size + c * strength[gene]), abs=1e-3)


@pytest.mark.parametrize("kind", ["term", "regulator"])
def test_no_feature_of_the_data_head_sees_a_genes_label_or_its_operons(toy, kind):
    labels = toy.term_labels() if kind == "term" else regulator_labels(toy)
    task = Task(toy, labels, module_term(0) if kind == "term" else "Reg0")
    family = family_of(task, settings_for()).of_data
    # Promoters hold known operons out by folds, which tests/sources checks.
    family = replace(family, sources=tuple(set(family.sources) - {"promoters"}))
    known = np.tile(task.positive, (2, 1))
    known[1, [2, 3]] = False
    pairs = Pairs(family.keys.get_indexer([task.key] * 2), sparse.csr_array(known, dtype="f4"))
    assert known[0, [2, 3]].all()
    for one in family.evidence:
        for name, values in one.values(pairs).items():
            np.testing.assert_allclose(values[0, 2:4], values[-1, 2:4], atol=1e-5, err_msg=name)


def test_electronic_pairs_do_not_sway_the_weights_of_new_leads():
    rng = np.random.default_rng(0)
    classes, ones = np.repeat(np.arange(40), 200), np.ones(8000)
    data, other, electronic = *rng.normal(size=(2, 8000)), rng.random(8000) < 0.05
    # Among the electronic pairs, the other feature speaks against a gene.
    hits = rng.random(8000) < special.expit(data + np.where(electronic, 4 - 2 * other, other) - 5)
    sample = Sample(classes, classes, hits, ones, ones, {"data": data, "other": other})
    found = fit_discovery_head(
        sample._replace(values=sample.values | {"electronic": electronic}), {}
    )
    assert found.pop("electronic") > 2
    assert found == fit_discovery_head(sample.only(~electronic), {})
