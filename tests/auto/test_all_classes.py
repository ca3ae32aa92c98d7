"""Terms and regulators fitted together."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special
from sklearn.metrics import roc_auc_score

import pucore
from pucore.api.result import rank
from pucore.auto import fitting
from pucore.auto.model import expected_cut
from pucore.auto.scoring import score_all, score_gene, source_weights, suggested_cut
from pucore.cache.decorator import forget
from pucore.cache.owner import owned_by
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.learners.validation import best_cut
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.tasks.task import Task
from tests.simulated import GENES, MODULE, UNKNOWN, module_term, simulated_tables

AUTO = settings_for("auto")
TERM = module_term(0)


def gene_sets(positive):
    keys = [f"set{at}" for at in range(positive.shape[1])]
    return Labels.of("term", pd.DataFrame({"name": keys, "aspect": ""}, index=keys), positive)


@pytest.mark.parametrize("sources", [None, ["sequence"], ["expression"], ["interactions"]])
def test_finds_the_unannotated_members_with_any_sources(plain, sources):
    result = rank(Task(plain, plain.term_labels(), TERM), settings_for("auto", sources=sources))
    assert roc_auc_score(MODULE[UNKNOWN] == 0, result.scores.score[UNKNOWN]) > 0.85
    assert len(set(result.scores.score)) == len(plain)
    assert sum(source_weights(result).values()) == pytest.approx(1)


def test_a_source_of_noise_loses_its_weight(simulate):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(GENES), 30)), index=GENES)
    dataset = simulate("expression", embeddings=noise)
    assert (
        source_weights(rank(Task(dataset, dataset.term_labels(), TERM), AUTO))["expression"] > 0.6
    )


@pytest.mark.parametrize("name", ["toy", "plain"])
def test_no_term_is_more_probable_than_its_parent(name, request):
    dataset = request.getfixturevalue(name)
    labels = dataset.term_labels()
    for module in range(12):
        terms = module_term(module), f"GO:200000{module // 3}"
        child, parent = (rank(Task(dataset, labels, term), AUTO) for term in terms)
        assert (child.scores.match <= parent.scores.match)[parent.candidates].all()
        assert (child.scores.tested.match <= parent.scores.tested.match).all()


@pytest.mark.parametrize("by_operon", [False, True])
def test_random_labels_cannot_be_predicted(toy, plain, by_operon):
    dataset, groups = (toy, toy.operon_groups) if by_operon else (plain, np.arange(len(plain)))
    labels = gene_sets((np.random.default_rng(0).random((len(plain), 30)) < 0.06)[groups])
    tests = [held_out(rank(Task(dataset, labels, key), AUTO)) for key in labels.classes.index]
    assert np.mean([test.auroc for test in tests]) < 0.56
    assert sum(test.beats_chance for test in tests) <= 2


@pytest.mark.parametrize(("classes", "repeats"), [(10, 12), (40, 4), (150, 2)])
def test_random_labels_score_at_chance_with_any_number_of_classes(plain, classes, repeats):
    areas = []
    for seed in range(repeats):
        labels = gene_sets(np.random.default_rng(seed).random((len(plain), classes)) < 0.06)
        found = score_all(plain, labels)
        areas += map(roc_auc_score, labels.members(found.keys), found.score)
    # Leaving a gene out costs its own class a little, which errs on the safe side.
    assert 0.44 < np.mean(areas) < 0.51


def test_shuffled_genes_score_at_chance_though_some_have_no_term(plain):
    labels, areas = plain.term_labels(), []
    for seed in range(8):
        order = np.random.default_rng(seed).permutation(len(plain))
        shuffled = labels.with_positive(labels.positive[order])
        found = score_all(plain, shuffled)
        areas += map(roc_auc_score, shuffled.members(found.keys), found.score)
    assert 0.44 < np.mean(areas) < 0.52


def test_labels_of_hidden_genes_play_no_part(simulate):
    hidden = np.arange(len(GENES)) % 5 == 0
    annotations = simulated_tables()["annotations"]
    wrong = annotations["term"].mask(annotations["gene"].isin(np.array(GENES)[hidden]), TERM)
    datasets = simulate("hits"), simulate("hits", annotations=annotations.assign(term=wrong))
    first, second = (score_all(d, d.term_labels().hide_genes(hidden)) for d in datasets)
    np.testing.assert_array_equal(first.score, second.score)


def test_matches_hold_on_hidden_genes(plain):
    rng = np.random.default_rng(0)
    chance = np.where(MODULE[:, None] == np.arange(60) % 12, rng.uniform(0.3, 0.9, 60), 0.01)
    truth, hidden = rng.random(chance.shape) < chance, rng.random(len(plain)) < 0.3
    labels = gene_sets(truth)
    found = score_all(plain, labels.hide_genes(hidden))
    given = found.match[:, hidden]
    right = truth[hidden].T[labels.classes.index.get_indexer(found.keys)]
    for band in (given < 0.1, (given > 0.3) & (given < 0.6), given > 0.6):
        assert right[band].mean() == pytest.approx(given[band].mean(), abs=0.1)


def test_one_term_one_gene_and_all_agree(toy):
    labels = toy.term_labels()
    result, every = rank(Task(toy, labels, TERM), AUTO), score_all(toy, labels)
    row = every.keys.get_loc(TERM)
    np.testing.assert_allclose(result.scores.match, every.match[row], atol=1e-6)
    np.testing.assert_array_equal(score_gene(toy, labels, 3)["score"], every.score[:, 3])
    above = every.score[row] >= suggested_cut(result).score
    np.testing.assert_array_equal(result.scores.predicted, above)


def test_a_fit_is_read_back_from_its_owners_folder(plain, tmp_path, monkeypatch):
    task, settings = Task(plain, plain.term_labels(), TERM), settings_for("auto", seed=7)
    with owned_by(tmp_path):
        first = rank(task, settings)
        forget(tmp_path)
        monkeypatch.delattr(fitting, "fit_data_head")
        np.testing.assert_array_equal(rank(task, settings).scores.score, first.scores.score)
    assert list(tmp_path.glob("arrays/data_head-*.npy"))


def test_too_few_classes_give_scores_without_probability(plain):
    found = score_all(plain, gene_sets((MODULE[:, None] == np.arange(3)) & ~UNKNOWN[:, None]))
    assert found.match is None
    assert roc_auc_score(MODULE[UNKNOWN] == 1, found.score[1, UNKNOWN]) > 0.95


def test_a_term_left_with_one_gene_is_still_scored(plain):
    labels = plain.term_labels().hide_genes((MODULE == 0) & (np.arange(len(plain)) > 0))
    assert roc_auc_score(MODULE == 0, rank(Task(plain, labels, TERM), AUTO).scores.score) > 0.7


def test_an_operon_mate_is_raised_in_the_answer_but_not_in_the_test(toy):
    labels = regulator_labels(toy)
    known = labels.positive.toarray()
    known[[2, 3, 151], 7] = True, True, False
    known[150, 7] = True
    scores = rank(
        Task(toy, labels.with_positive(sparse.csc_array(known)), labels.classes.index[7]), AUTO
    ).scores
    assert scores.match[151] > 5 * scores.tested.match[151]
    candidates = ~known[:, 7]
    beaten = [np.sum(own.score[2] > own.score[candidates]) for own in (scores, scores.tested)]
    assert beaten[0] == beaten[1]


def test_unannotated_genes_that_no_source_knows_sink(simulate):
    tables, ghosts = simulated_tables(), np.array(GENES)[UNKNOWN & (MODULE < 8)]
    dataset = simulate(expression=tables["expression"].drop(ghosts, errors="ignore"))
    labels, masked = dataset.term_labels(), np.isin(GENES, ghosts[:1])
    unknown, hidden = (score_all(dataset, given) for given in (labels, labels.hide_genes(masked)))
    assert (unknown.score[:, masked] < hidden.score[:, masked] - 0.3).all()


def test_a_missing_source_is_named(simulate):
    dataset = simulate("hits")
    with pytest.raises(InputError, match="no source 'expression'"):
        rank(
            Task(dataset, dataset.term_labels(), TERM), settings_for("auto", sources=["expression"])
        )


def test_cuts():
    assert best_cut(np.array([1, 1, 0, 1, 0, 0, 0], bool), -np.arange(7.0)) == -3
    log_odds = special.logit([0.9, 0.8, 0.6, 0.05, 0.05])
    assert expected_cut(log_odds, 0.1) == log_odds[2]
    assert special.expit(expected_cut(np.full(50, -5.0), 0.1)) == pytest.approx(0.1)


def test_a_stored_ontology_with_a_circle_still_ranks_and_assigns(simulate):
    ontology = simulated_tables()["ontology"].set_index("term")
    ontology.loc["GO:2000000", "parents"] += f"|{module_term(0)}"
    dataset = simulate("expression", "hits", ontology=ontology.reset_index())
    best = pucore.predict_function(dataset, module_term(4)).candidates[:5]
    assert (MODULE[best] == 4).sum() >= 4
    assigned = pucore.assign_terms(dataset, min_probability=0.1)
    assert {"GO:2000000", module_term(0)} <= set(assigned["term"])
