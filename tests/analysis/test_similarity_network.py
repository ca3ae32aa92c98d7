import numpy as np
import pytest

import pucore
from pucore.analysis.similarity_network import class_graph, gene_graph, neighbour_table
from pucore.auto.evidence import evidence
from tests.simulated import module_term


@pytest.fixture(scope="module")
def result(toy):
    return pucore.predict_function(toy, module_term(2))


def pairs(table):
    return set(map(frozenset, table[["gene_a", "gene_b"]].to_numpy()))


def test_known_links_are_in_the_data_and_predicted_ones_are_the_models_reasons(toy, result):
    graph = class_graph(result, result.candidates[:5])
    roles = [role for _, role in graph.nodes(data="role")]
    assert (roles.count("known"), roles.count("predicted")) == (20, 5)
    observed = {
        "interactions": pairs(toy.table("interactions")),
        "sequence": pairs(toy.table("hits")),
    }
    for a, b, link in graph.edges(data=True):
        if link["status"] == "known" and link["kind"] in observed:
            assert {a, b} in observed[link["kind"]]
    for row in result.candidates[:5]:
        assert set(evidence(result, row, 2)["gene"]) <= set(graph[toy.genes.index[row]])


def test_the_cap_leaves_out_known_genes_and_says_how_many(result):
    graph = class_graph(result, result.candidates[:5], 12)
    assert (len(graph), len(graph.graph["left_out"])) == (12, 13)


def test_a_method_without_evidence_gets_observed_links_only(toy):
    result = pucore.predict_function(toy, module_term(2), "twoclass", sources=["interactions"])
    links = class_graph(result, result.candidates[:5]).edges(data=True)
    assert {(link["kind"], link["status"]) for *_, link in links} == {("interactions", "known")}


def test_neighbours_are_the_partners_and_the_best_alignments_in_order(toy):
    table = neighbour_table(toy, "G010", 50).groupby("source")["gene"].agg(list)
    partners = {
        gene for pair in pairs(toy.table("interactions")) if "G010" in pair for gene in pair
    }
    assert set(table["interactions"]) == partners - {"G010"}
    hits = toy.table("hits").query(
        "(gene_a == 'G010') != (gene_b == 'G010') and log10_evalue <= -3"
    )
    hits = hits.sort_values("log10_evalue")
    assert table["sequence"] == list(np.where(hits.gene_a == "G010", hits.gene_b, hits.gene_a))
    before = gene_graph(toy, "G010")
    assert set(before["G010"]) == set(before) - {"G010"}
    assert set(before) < set(gene_graph(toy, "G010", list(before)[1:4]))


@pytest.mark.parametrize("expanded", [["G070"], ["G050", "G060", "G069"], ["G299"]])
def test_what_is_drawn_and_left_out_add_up_to_the_whole_after_expansions(result, expanded):
    drawn, whole = (class_graph(result, result.candidates[:5], cap, expanded) for cap in (10, None))
    assert len(drawn) + len(drawn.graph["left_out"]) == len(set(drawn) | set(whole))
