"""What every row of the table of methods must do, through the door that all callers use."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest

import pucore
from pucore.api.result import rank
from pucore.datasets.labels import Labels
from pucore.methods.table import METHODS, methods_for, settings_for
from pucore.tasks.task import Task
from tests.simulated import MODULE, UNKNOWN, module_term

PAIRS = [(kind, m.name) for kind in ("term", "regulator") for m in methods_for(kind)]


def predict(dataset, kind, method, **options):
    if kind == "term":
        return pucore.predict_function(dataset, module_term(4), method, **options)
    return pucore.predict_targets(dataset, "Reg4", method, **options)


@pytest.mark.parametrize(("kind", "method"), PAIRS)
def test_every_method_ranks_the_unknown_members_high(toy, kind, method):
    result = predict(toy, kind, method, seed=3)
    table = result.table()
    assert table.columns[:4].tolist() == [kind, "gene", "name", "score"]
    assert np.isfinite(table["score"]).all()
    assert table["score"].is_monotonic_decreasing
    assert not table["known"].any()
    assert len(result.table(include_known=True)) == len(toy)
    hidden_members = (UNKNOWN & (MODULE == 4))[table.index]
    if (method, kind) == ("twoclass", "regulator"):
        # Its known weakness: it trains against the very genes that it should find.
        assert table["took_as_negative"].all()
    else:
        assert np.median(np.flatnonzero(hidden_members)) < len(table) / 3
    if "match" in table:
        assert table["match"].between(0, 1).all()


@pytest.mark.parametrize("method", [m.name for m in METHODS.values() if m.parameters])
def test_the_table_and_the_learner_agree_on_defaults(method):
    estimator = METHODS[method].estimator
    parameters = settings_for(method).parameters
    assert all(spec.help.endswith(".") for spec in METHODS[method].parameters)
    if estimator is not None:
        own = {
            name: value for name, value in parameters.items() if name not in ("laplacian", "sigma")
        }
        assert own.items() <= estimator.get_params().items()


@pytest.mark.parametrize("method", [m.name for m in methods_for("term")])
def test_shuffled_labels_score_at_chance(toy, method):
    labels, tests = toy.term_labels(), []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(toy))
        shuffled = Labels.of("term", labels.classes, labels.positive[order])
        tests.append(pucore.held_out(rank(Task(toy, shuffled, "GO:2000001"), settings_for(method))))
    assert np.mean([test.auroc for test in tests]) == pytest.approx(0.5, abs=0.12)
    assert not any(test.beats_chance for test in tests)


def test_real_labels_beat_chance_on_held_out_genes(toy):
    test = pucore.held_out(predict(toy, "term", "spe-rne"))
    assert test.beats_chance
    assert test.ap > 0.7
    assert not UNKNOWN[test.rows].any()


def test_genes_of_unknown_function_are_scored_but_never_trained_on(toy):
    result = predict(toy, "term", "twoclass")
    assert (result.scores.took_as_negative == (~UNKNOWN & (MODULE != 4))).all()
    assert (result.table()["unknown_function"] == UNKNOWN[result.candidates]).all()


def test_the_seed_decides_the_result_and_is_recorded(toy):
    first, again, other = (predict(toy, "term", "twoclassbal", seed=seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.scores.score, again.scores.score)
    assert not np.array_equal(first.scores.score, other.scores.score)
    assert (first.settings.seed, first.dataset_digest) == (1, toy.digest)
    with pytest.raises(FrozenInstanceError):
        first.scores = other.scores


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 0}, r"Neighbours \(k\) must be a whole number from 1 to 50, not 0"),
        ({"m": float("nan")}, "must be a number"),
        ({"bags": 3}, "no parameter bags"),
        ({"sources": []}, "at least one data source"),
        ({"sources": {"sequence": -1}}, "0 or more"),
        ({"release": "1999"}, "choose from old, new"),
    ],
)
def test_bad_settings_get_one_sentence(toy, options, cause):
    with pytest.raises(pucore.InputError, match=cause):
        predict(toy, "term", "spe-rne", **options)
