"""The package as a scikit-learn and pandas user would try it."""

import ast
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import pucore
from pucore.auto.scoring import score_all, score_gene
from pucore.cache.decorator import forget
from pucore.evaluation.protocols import cross_validation
from pucore.evaluation.run import evaluate
from pucore.regulation.links import regulator_labels
from pucore.regulation.motifs import motif_negatives
from tests.simulated import GENES, MODULE, module_term, simulated_tables

TERM = module_term(4)


@pytest.mark.parametrize(
    ("estimator", "method", "options"),
    [
        (pucore.SpeRne(k=5), "spe-rne", {"k": 5, "seed": 3}),
        (pucore.Bagging(bags=4, random_state=3), "bagging", {"bags": 4, "seed": 3}),
        (SVC(C=10, kernel="precomputed"), "twoclass", {}),
    ],
)
def test_an_estimator_gives_what_its_name_gives(toy, estimator, method, options):
    seed = 3 if estimator.random_state is None else 0
    given = pucore.predict_function(toy, TERM, estimator, seed=seed)
    named = pucore.predict_function(toy, TERM, method, **options)
    np.testing.assert_allclose(given.scores.score, named.scores.score, atol=1e-5)
    assert not hasattr(estimator, "classes_")


@pytest.mark.parametrize(
    "estimator",
    [make_pipeline(StandardScaler(), LogisticRegression()), RandomForestClassifier(30)],
)
def test_a_users_own_estimator_ranks_is_seeded_and_is_tested(toy, estimator):
    result, again = (pucore.predict_function(toy, TERM, estimator) for _ in range(2))
    assert (MODULE[result.candidates[:3]] == 4).all()
    np.testing.assert_array_equal(result.scores.score, again.scores.score)
    assert pucore.held_out(result).beats_chance
    assert len(pucore.rank_genes(toy, GENES[:9], estimator).table(3)) == 3
    assert pucore.predict_network(toy, estimator).results["Reg1"].scores.score.std()


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        (pucore.SpeRne, {}, "a name or a scikit-learn classifier such as SpeRne"),
        (LinearRegression(), {}, "a name or a scikit-learn classifier"),
        (pucore.SpeRne(kernel="rbf"), {}, "leave out `kernel`"),
        (pucore.SpeRne(), {"k": 3}, "has no parameter k"),
        (pucore.SpeRne(k=0), {}, "k must be"),
    ],
)
def test_an_unusable_estimator_is_named(toy, method, options, cause):
    with pytest.raises(pucore.InputError, match=cause):
        pucore.predict_function(toy, TERM, method, **options)


@pytest.mark.parametrize("method", ["auto", "spe-rne", "posonly-pairs", "clr", SVC()], ids=str)
def test_a_result_pickles_and_outlives_its_datasets_folder(toy, tmp_path, method):
    folder = shutil.copytree(toy.folder, tmp_path / "toy")
    result = pucore.predict_targets(folder, "Reg1", method).filtered(search="sim1")
    table, ap, pickled = result.table(), pucore.held_out(result).ap, pickle.dumps(result)
    shutil.rmtree(folder)
    forget(None)
    copy = pickle.loads(pickled)
    assert copy.table().equals(table)
    assert (pucore.held_out(copy).ap, copy.settings) == (ap, result.settings)


def test_a_bundled_dataset_is_pickled_by_name():
    pickled = pickle.dumps(pucore.load("yeast"))
    assert len(pickled) < 20_000
    assert pickle.loads(pickled) == pucore.load("yeast")


def test_a_notebook_shows_the_best_candidates_and_keeps_text_as_text(toy):
    tables = simulated_tables()
    tables["genes"]["description"] = "<script>alert(1)</script>"
    dataset = pucore.Dataset.in_memory(replace(toy.manifest, name="<b>"), tables)
    result = pucore.predict_function(dataset, TERM)
    html = result._repr_html_()
    assert "module 4 activity (&lt;b&gt;, simulated data) has 20 known genes" in html
    assert all(f"<td>{name}</td>" in html for name in result.table(10)["name"])
    assert "<script>" not in html


def test_a_result_gives_the_figures_of_its_page(toy):
    drawn = pucore.predict_function(toy, TERM, "spe-rne").figures()
    assert {"precision-recall", "roc", "iteration", "validation", "grid-search"} <= set(drawn)
    assert all(isinstance(figure, go.Figure) and figure.data for figure in drawn.values())
    assert {"source-weights", "expression"} <= set(pucore.predict_targets(toy, "Reg1").figures())


def test_every_call_that_takes_a_dataset_takes_its_name(saved_toy):
    terms, links = saved_toy.term_labels(), regulator_labels("toy")
    for call in (
        lambda dataset: pucore.combined_kernel(dataset, {"sequence": 1}),
        lambda dataset: score_all(dataset, terms).score,
        lambda dataset: score_gene(dataset, terms, 3)["score"],
        lambda dataset: motif_negatives(dataset, links, ["fan-out"]),
        lambda dataset: evaluate(cross_validation(dataset, terms, [TERM]), ["psol"]).table["ap"],
    ):
        np.testing.assert_array_equal(call("toy"), call(saved_toy))


def test_an_editor_sees_the_names_that_are_exported():
    source = Path(pucore.__file__)
    typed = next(node for node in ast.parse(source.read_text()).body if isinstance(node, ast.If))
    seen = {name.asname: line.module for line in typed.body for name in line.names}
    assert seen == {name: getattr(pucore, name).__module__ for name in pucore.__all__}
    assert source.with_name("py.typed").exists()


def test_an_estimator_is_compared_by_evaluate_and_an_experiment_says_so(toy):
    protocol = cross_validation(toy, toy.term_labels(), [TERM])
    table = evaluate(protocol, ["psol", pucore.Psol()], baselines=False).table
    assert table["method"].tolist() == ["psol", "Psol()"]
    assert table["ap"].nunique() == 1
    with pytest.raises(pucore.InputError, match="takes methods as text"):
        pucore.run_experiment(toy, "function", method=pucore.Psol())
