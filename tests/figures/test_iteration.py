import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pucore
from pucore.figures.gene_map import Boundaries, gene_map
from pucore.figures.iteration import RoundsMap
from pucore.methods.table import methods_for
from tests.simulated import module_term


def crossings(start, end, line):
    """How many of the line's segments the straight way from `start` to `end` passes."""
    first, second = line.reshape(-1, 3, 2)[:, 0], line.reshape(-1, 3, 2)[:, 1]

    def turns(a, b, c):
        (x, y), (u, v) = np.transpose(b - a), np.transpose(c - a)
        return x * v - y * u > 0

    apart = turns(start, end, first) != turns(start, end, second)
    return int((apart & (turns(first, second, start) != turns(first, second, end))).sum())


@settings(max_examples=15, derandomize=True, deadline=None)
@given(seed=st.integers(0, 999), steps=st.integers(1, 5), genes=st.integers(12, 150))
def test_a_boundary_lies_between_two_genes_just_if_they_are_on_different_sides(seed, steps, genes):
    rng = np.random.default_rng(seed)
    decisions = rng.normal(-0.7, 1, genes) + rng.normal(0, 0.4, (steps, genes))
    places = gene_map(decisions)
    boundaries = Boundaries(places)
    for inside in decisions > 0:
        line = boundaries.around(inside)
        for a, b in rng.integers(genes, size=(30, 2)):
            assert crossings(places[a], places[b], line) % 2 == (inside[a] != inside[b])


@pytest.fixture(scope="module")
def result(toy):
    return pucore.predict_function(toy, module_term(1), "spe-rne", enlarge=1, m=1, stop_ratio=1)


def layers(figure, frame):
    names = [trace["name"] for trace in figure["data"]]
    return dict(zip(names, figure["frames"][frame]["data"], strict=True))


def test_genes_stay_put_while_each_frame_shows_its_rounds_true_sides(toy, result):
    trace, names = result.scores.model.trace_, toy.genes["name"].to_numpy()
    figure = RoundsMap(result, result.scores.learner).played()
    assert len(figure["frames"]) == len(trace.rounds) + 1 > 3
    places = {}
    for at, one in enumerate(trace.rounds[1:], 1):
        drawn = layers(figure, at)
        called = (one.decision > 0) & ~result.task.positive
        assert set(drawn["Called positive"].get("text", ())) == set(names[called])
        negatives = set(names[one.negatives]) - set(names[called])
        assert set(drawn["Chosen as negative"]["text"]) == negatives
        for layer in drawn.values():
            for name, *place in zip(layer.get("text", ()), layer["x"], layer["y"], strict=False):
                assert places.setdefault(name, place) == place


def test_the_boundary_moves_only_where_a_gene_changed_sides(result):
    rounds = result.scores.model.trace_.rounds
    figure = RoundsMap(result, result.scores.learner).played()
    for at in range(2, len(rounds)):
        same = np.array_equal(rounds[at].decision > 0, rounds[at - 1].decision > 0)
        assert (layers(figure, at)["Boundary"] == layers(figure, at - 1)["Boundary"]) == same


@pytest.mark.parametrize("method", [one.name for one in methods_for("term") if one.learner])
def test_every_learner_opens_on_the_very_genes_of_its_headline(toy, method):
    result = pucore.predict_function(toy, module_term(1), method)
    above = result.table().query("predicted == 1")["name"]
    rounds = RoundsMap(result, result.scores.learner)
    figure = rounds.played()
    called = [trace["text"] for trace in figure["data"] if trace["name"] == "Called positive"]
    assert set(*called) == set(above) if len(above) else not any(called)
    assert f"· {len(above)} candidate" in figure["layout"]["annotations"][0]["text"]
    assert figure["layout"]["annotations"][-1]["text"] == "Simulated"
    assert rounds.still()["layout"]["annotations"][-2]["text"].endswith("positive side")


def test_the_margin_names_every_gene_that_changed_sides(toy, result):
    sides = [one.decision > 0 for one in result.scores.model.trace_.rounds[1:]]
    changed = np.ptp(np.array([*sides, result.scores.predicted], int), axis=0) > 0
    figure = RoundsMap(result, result.scores.learner, margin=True).played()
    assert set() < set(toy.genes["name"][changed]) <= set(layers(figure, -1)["Names"]["text"])
