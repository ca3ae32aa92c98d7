"""What is done for a large genome, tried on a small one for which the limits are lowered."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import pucore
from pucore.analysis.gene import gene_terms
from pucore.analysis.rounds import steps_of
from pucore.api.preparing import prepare_all
from pucore.auto.hierarchy import Hierarchy
from pucore.auto.scoring import score_all, score_gene
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.errors import InputError
from pucore.methods.sampled import sample_of
from pucore.methods.table import methods_for
from pucore.sources.vectors import product
from pucore.tasks.method import strength_of
from tests.simulated import MODULE, UNKNOWN, curated, curated_tables, module_term, simulated_tables

TERM = module_term(0)


@pytest.fixture
def limits(monkeypatch):
    for name, value in {
        "datasets.dataset.MOST_COMPARED": 100,
        "auto.fitting._CALIBRATED_PAIRS": 3600,
        "auto.model._PAIRS_IN_BATCH": 1800,
        "auto.model.PAIRS_AT_ONCE": 600,
        "methods.sampled.MOST_UNLABELED": 90,
        "regulation.pairs._MOST_PAIRS": 100,
    }.items():
        monkeypatch.setattr(f"pucore.{name}", value)
    monkeypatch.setattr("pucore.sources.base.DataSource._stored_kernel", None)


@pytest.fixture
def large(limits):
    """With data of its own, since no key covers the limits."""
    return Dataset.in_memory(Manifest("large", releases=("old", "new")), simulated_tables(seed=14))


@pytest.mark.parametrize("seed", range(4))
def test_a_walk_in_batches_lifts_each_class_to_its_highest_descendant(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(60)
    links = np.triu(rng.random((60, 60)) < 0.06, 1)[order][:, order]
    hierarchy, scores = Hierarchy(sparse.csr_array(links)), rng.normal(size=(60, 5))
    graph = nx.DiGraph(links)
    for wanted in (None, [int(links.sum(axis=0).argmax())]):
        classes = hierarchy.under(wanted)
        assert len(classes) == (60 if wanted is None else 1 + len(nx.ancestors(graph, wanted[0])))
        lift = hierarchy.lifting(classes)
        for batch in np.array_split(classes, min(1 + 9 * seed, len(classes))):
            lift(batch, rows := scores[batch])
            highest = [scores[[c, *nx.ancestors(graph, c)]].max(axis=0) for c in batch]
            np.testing.assert_array_equal(rows, highest)


@pytest.mark.parametrize("density", [0, 0.01, 0.5])
def test_the_quick_product_equals_the_plain_one(density, monkeypatch):
    monkeypatch.setattr("pucore.sources.vectors._TERMS_AT_ONCE", 300)
    left, right = (
        sparse.random_array(s, density=density, rng=0).tocsr() for s in ((40, 70), (70, 55))
    )
    for side in (left, left.tocsc()):
        np.testing.assert_allclose(
            product(side, right), left.toarray() @ right.toarray(), atol=1e-5
        )


def test_one_term_one_gene_and_all_terms_agree(limits):
    dataset = curated(expression=curated_tables()["expression"] * 3)
    labels = dataset.term_labels()
    every = score_all(dataset, labels)
    for term in (TERM, "GO:2000000"):
        scores, at = pucore.predict_function(dataset, term).scores, every.keys.get_loc(term)
        np.testing.assert_allclose(scores.probability, every.probability[at], atol=1e-6)
        np.testing.assert_allclose(scores.match, every.match[at], atol=1e-6)
    column = score_gene(dataset, labels, 22).query("not known")
    expected = strength_of(column)[strength_of(column) >= 0.01].to_dict()
    alone = gene_terms(dataset, labels, 22, 0.01, with_electronic=True)
    prepare_all(dataset)
    assert len(expected)
    for listed in (alone, gene_terms(dataset, labels, 22, 0.01, with_electronic=True)):
        found = strength_of(listed.query("not known"))
        assert found[found >= 0.01].to_dict() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("method", [*(m.name for m in methods_for("term")), LogisticRegression()])
def test_every_method_finds_the_members_without_a_kernel_of_all_genes(large, method):
    result = pucore.predict_function(large, TERM, method)
    assert roc_auc_score(MODULE[UNKNOWN] == 0, result.scores.score[UNKNOWN]) > 0.85
    if result.settings.method.estimator is not None:
        assert "a random 90 of the 220 unlabeled" in result.scores.notes[0]
        assert not result.scores.took_as_negative[UNKNOWN].any()


def test_genes_outside_the_sample_are_scored_by_the_learners_own_function(large):
    result = pucore.predict_function(large, TERM, "spe-rne", k=3, stop_ratio=2)
    sample = sample_of(result.task, result.settings)
    expected = result.scores.learner.decision_function(sample.against().whole())
    np.testing.assert_allclose(result.scores.score, expected, atol=1e-4)
    drawn = {trace.name: trace.text for trace in result.figures()["iteration"].data}
    assert set(drawn["Called positive"]) == set(result.table().query("predicted == 1")["name"])
    assert set(drawn["Chosen as negative"]) <= set(large.genes["name"].iloc[sample.rows])
    first = result.scores.learner.trace_.rounds[1].machine
    expected = first.decide(*result.scores.learner.inner_products(sample.against().whole()))
    np.testing.assert_allclose(
        steps_of(result, result.scores.learner)[1].decision, expected, atol=1e-4
    )


def test_sirene_works_and_the_methods_on_pairs_say_why_not(large):
    assert pucore.held_out(pucore.predict_targets(large, "Reg1", "sirene")).beats_chance
    for method in ("posonly-pairs", "motif"):
        with pytest.raises(InputError, match="has room for 100"):
            pucore.predict_targets(large, "Reg1", method)
