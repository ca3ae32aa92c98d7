from functools import partial

import pytest

import pucore
from pucore.analysis.changes import what_changed
from pucore.analysis.comparison import run_names
from pucore.analysis.tuning import quality, tried_values, tunable, with_values
from pucore.methods.table import METHODS
from tests.simulated import module_term


@pytest.fixture
def run(toy):
    return partial(pucore.predict_function, toy, module_term(2))


def test_the_values_tried_span_each_control_and_hold_the_present_one():
    for spec in {spec for method in METHODS.values() for spec in tunable(method)}:
        stops = spec.suggested or (spec.minimum, spec.maximum)
        values = tried_values(spec, spec.checked(stops[-1]))
        assert {stops[0], stops[-1], spec.default} <= set(values)
        assert values == list(map(spec.checked, values))


def test_a_curves_point_is_the_figure_that_its_click_will_show(run):
    result, clicked = run("spe-rne"), pucore.held_out(run("spe-rne", k=2, m=1.5))
    tried = quality(result.task, with_values(result.settings, k=2, m=1.5))
    assert tried == {"ap": clicked.ap, "f1": clicked.f1}


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({"enlarge": 0}, {"enlarge": 0, "k": 2}, "as they were: k only places synthetic"),
        ({"k": 30}, {"k": 40}, "as they were: a known gene has only 17 neighbours"),
        ({}, {"k": 2}, "10 → 2: the rounds are the same, as no synthetic positive lies on their"),
        ({}, {"enlarge": 4}, "by size → 4 left the candidates as they were: 4 is what 20 known"),
        (
            {},
            {"stop_ratio": 11},
            "Stopping ratio 4 → 11 left the candidates as they were: round 1 is still the best",
        ),
    ],
)
def test_a_change_without_effect_says_why(run, before, after, said):
    assert said in what_changed(run("spe-rne", **before), run("spe-rne", **after))


def test_a_change_names_the_genes_that_it_brings_to_the_top(run):
    before, after = run("twoclassbal"), run("twoclassbal", sources=["sequence", "expression"])
    new = [n for n in after.table(20)["name"] if n not in before.table(20)["name"].tolist()]
    said = what_changed(before, after)
    assert said.startswith("Leaving out interactions: ")
    assert f"{after.table()['predicted'].sum()} above the cut" in said
    assert f"new in the top 20: {', '.join(new[:3])}" in said
    assert what_changed(before, before) == ""


def test_runs_are_named_by_what_differs(run):
    runs = [run("spe-rne"), run("spe-rne", k=2), run("auto"), run("twoclass")]
    assert run_names(runs) == [
        "SPE-RNE, Neighbours (k) 10",
        "SPE-RNE, Neighbours (k) 2",
        "Auto",
        "Two-class SVM",
    ]
