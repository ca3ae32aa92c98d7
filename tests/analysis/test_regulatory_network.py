from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pucore.analysis.graph import MOST_ADDED
from pucore.analysis.regulatory_network import (
    link_table,
    regulator_ids,
    regulatory_graph,
    within_cut,
)
from pucore.analysis.regulatory_structure import completed_loops, degrees, hierarchy, loop_graph
from pucore.api.questions import predict_targets
from pucore.datasets.catalogue import load
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.regulation.links import regulator_labels
from pucore.regulation.predict import target_table
from tests.simulated import simulated_tables


@pytest.fixture(scope="module")
def links(toy):
    results = [predict_targets(toy, name) for name in ("Reg0", "Reg1")]
    return link_table(toy, regulator_labels(toy), [(r, r.candidates[:40]) for r in results])


def wired(folder, regulators, known):
    """A dataset with these regulators (name: genes) and known links, and its link table."""
    tables = {
        "genes": simulated_tables()["genes"],
        "regulators": pd.DataFrame(regulators.items(), columns=["regulator", "genes"]).assign(
            aliases=""
        ),
        "regulations": pd.DataFrame(known, columns=["regulator", "target", "sign"]),
    }
    write_dataset(folder, Manifest("wired", "simulated", simulated=True), tables)
    dataset = load(folder)
    return dataset, link_table(dataset, regulator_labels(dataset), [])


def test_links_are_the_known_ones_and_the_regulation_pages_candidates(toy, links):
    known = links[links["known"] == 1][["regulator", "target", "sign"]]
    assert set(map(tuple, known.to_numpy())) == set(map(tuple, toy.table("regulations").to_numpy()))
    mine = links[(links["known"] == 0) & (links["regulator"] == "Reg1")]
    theirs = target_table(predict_targets(toy, "Reg1"), 40).rename(columns={"gene": "target"})
    for column in ("target", "score", "sign", "shares_operon", "operon"):
        assert mine[column].tolist() == theirs[column].tolist()
    assert mine["rank"].tolist() == list(range(1, 41))


def test_the_cut_drops_only_predictions_and_refills_after_hiding_operon_mates(links):
    assert links["shares_operon"].any()
    kept = within_cut(links, 10, 0, operon_mates=False)
    assert kept["known"].sum() == links["known"].sum()
    assert (kept["known"] == 0).sum() == 20
    assert not kept["shares_operon"].any()
    likely = within_cut(links, 100, 0.3)
    assert (likely["known"] == 0).sum() == (links["match"] >= 0.3).sum() > 0
    assert (within_cut(links, 100, None)["known"] == 0).sum() == links["predicted"].sum()


def test_the_cap_holds_shares_its_room_and_counts_what_it_leaves_out(toy, links):
    whole = regulatory_graph(toy, links, ["Reg0", "Reg1"])
    capped = regulatory_graph(toy, links, ["Reg0", "Reg1"], 14)
    assert whole.size() == links["regulator"].isin(["Reg0", "Reg1"]).sum()
    assert len(capped) == 14
    assert set(capped.graph["left_out"]) == set(whole) - set(capped)
    assert set(capped.edges) == set(whole.subgraph(capped).edges)
    for node, kind in (("G000", "represses"), ("G025", "activates")):
        drawn = {(link["status"], link["kind"]) for link in capped[node].values()}
        assert {("known", kind), ("predicted", kind)} <= drawn


def test_a_searched_gene_comes_with_its_regulator_which_expands_to_its_targets(toy, links):
    alone = regulatory_graph(toy, links[links["known"] == 1], [], 50, genes=["G130"])
    assert list(alone.edges) == [("G125", "G130")]
    grown = regulatory_graph(toy, links[links["known"] == 1], [], 50, ["G125", "gone"], ["G130"])
    assert len(grown) == 2 + MOST_ADDED


def test_a_regulator_is_its_gene_unless_it_is_a_complex_a_metabolite_or_shares_it(tmp_path):
    regulators = {"A": "G001", "AB": "G002|G003", "iron": "", "C": "G004", "C-P": "G004"}
    dataset, _ = wired(tmp_path, regulators, [("A", "G009", 1)])
    assert regulator_ids(dataset) == {name: name for name in regulators} | {"A": "G001"}


def test_layers_follow_control_through_a_circle_and_to_a_complex_by_its_subunit(tmp_path):
    regulators = {"Top": "G001", "B": "G002", "C": "G003", "DE": "G004|G005", "Lone": "G006"}
    known = [("Top", "G001", 1), ("Top", "G002", 1), ("B", "G003", 1), ("C", "G002", -1)]
    known += [("C", "G005", 1), ("Top", "G004", 1), ("Lone", "G100", 1)]
    known += [("B", "G101", 1), ("B", "G102", 1)]
    dataset, links = wired(tmp_path, regulators, known)
    layers = {about["name"]: about["layer"] for _, about in hierarchy(dataset, links).nodes.data()}
    assert layers == {"Top": 1, "B": 2, "C": 3, "DE": 4}
    assert degrees(links, "regulator")["Known"].to_dict() == {"Top": 3, "C": 2, "B": 3, "Lone": 1}


@pytest.mark.parametrize("seed", range(3))
def test_completed_loops_are_those_that_trying_every_triple_finds(tmp_path, seed):
    rng = np.random.default_rng(seed)
    genes = [f"G{row:03d}" for row in range(12)]
    pairs = [
        (f"R{a}", b, rng.choice([-1, 1])) for a in genes[:5] for b in genes if rng.random() < 0.5
    ]
    dataset, links = wired(tmp_path, {f"R{gene}": gene for gene in genes[:5]}, pairs)
    guessed = rng.random(len(links)) < 0.3
    links = links.assign(known=1 - guessed, score=np.where(guessed, rng.random(len(links)), np.nan))
    graph = nx.from_pandas_edgelist(links, edge_attr=True, create_using=nx.DiGraph)
    expected = {}
    for x, y, z in permutations(graph, 3):
        loop = [graph.get_edge_data(*pair) for pair in ((x, y), (y, z), (x, z))]
        if all(loop) and sum(link["known"] for link in loop) == 2:
            expected[x, y, z] = loop[0]["sign"] * loop[1]["sign"] == loop[2]["sign"]
    loops = completed_loops(dataset, links)
    assert {(r.x, r.y, r.z): r.coherence == "coherent" for r in loops.itertuples()} == expected
    first = loop_graph(dataset, links, loops.head(1))
    assert sorted(s for *_, s in first.edges(data="status")) == ["known", "known", "predicted"]
    assert completed_loops(dataset, links.assign(known=1)).empty


@pytest.mark.parametrize("seed", range(5))
def test_what_is_drawn_and_left_out_add_up_to_the_whole_after_expansions(toy, links, seed):
    rng, expanded = np.random.default_rng(seed), []
    cap = int(rng.integers(3, 40))
    for _ in range(4):
        expanded.append(rng.choice(list(regulatory_graph(toy, links, ["Reg0"], cap, expanded))))
        drawn, whole = (regulatory_graph(toy, links, ["Reg0"], c, expanded) for c in (cap, None))
        assert set(drawn) <= set(whole)
        assert len(drawn) + len(drawn.graph["left_out"]) == len(whole)
