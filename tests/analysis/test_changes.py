"""What is said of a changed control, and of runs side by side, is true and whole."""

import itertools
from functools import partial

import pytest

import pucore
from pucore.analysis.changes import what_changed
from pucore.analysis.comparison import differing_choices, run_names
from pucore.methods.table import METHODS
from tests.simulated import GENES, curated, module_term

SAME = "left the candidates as they were"


def shown(result):
    """By the name that the sentence has for it, what a page shows of a result."""
    test = pucore.held_out(result)
    return {
        "candidates": result.table(explained=0).to_csv(),
        "test on hidden genes": (test.summary, test.precision, test.recall),
        "track record": pucore.track_record(result).summary,
    }


@pytest.mark.parametrize("method", ["auto", "spe-rne", "psol", "twoclass"])
def test_whatever_changes_beside_the_same_candidates_is_named(method):
    run = partial(pucore.predict_function, curated(), module_term(2), method)
    before, kept = run(), 0
    changes = [{"seed": 1}]
    for spec in METHODS[method].parameters:
        changes += [{spec.name: value} for value in spec.suggested[:1]]
    for change in changes + [{"enlarge": 4}, {"stop_ratio": 11}] * (method == "spe-rne"):
        after = run(**change)
        if SAME in (said := what_changed(before, after)):
            kept += 1
            was, now = shown(before), shown(after)
            assert was.pop("candidates") == now.pop("candidates")
            assert all(part in said for part in was if was[part] != now[part]), said
    assert kept or method != "spe-rne"


def test_the_same_scores_for_other_candidates_are_a_change(toy):
    run = partial(pucore.predict_targets, toy, "Reg2", "clr")
    said = what_changed(run(), run(known_share=0.5))
    assert said.startswith("Known share 100% → 50%: ")
    assert "new in the top 20" in said


def test_a_change_that_comes_with_another_method_is_told_too(toy):
    run = partial(pucore.predict_targets, toy, "Reg2")
    said = what_changed(run("auto"), run("twoclass", known_share=0.5))
    assert said.startswith("Method Auto → Two-class SVM and Known share 100% → 50%: ")


@pytest.mark.parametrize(
    ("choice", "told"),
    [
        ({"known_share": 0.5}, "Known share 50%"),
        ({"seed": 3}, "Seed 3"),
        ({"sources": ["sequence"]}, "Sources sequence"),
        ({"k": 2}, "Neighbours (k) 2"),
    ],
)
def test_a_run_by_another_method_is_named_with_what_was_chosen_for_it(toy, choice, told):
    run = partial(pucore.predict_targets, toy, "Reg2")
    assert run_names([run("auto"), run("spe-rne", **choice)])[1] == f"SPE-RNE, {told}"


def test_lists_of_one_length_are_told_apart(toy):
    run = partial(pucore.rank_genes, toy)
    runs = [run(GENES[50:60]), run(GENES[51:61]), run(GENES[50:60], negatives=["G200"])]
    for pair in itertools.combinations(runs, 2):
        assert not differing_choices(pair).empty
    assert run_names(runs[:2]) == ["Also listed sim50", "Also listed sim60"]
