import io

import igraph
import networkx as nx
import pandas as pd
import pytest

from pucore.formats.export import edge_table, graphml_bytes, sif_bytes, table_bytes
from tests.formats.samples import read_by_igraph

MARKUP = '</script><b a="&">'


@pytest.fixture
def graph():
    graph = nx.DiGraph(title="Iron", roles={})
    names = {
        "b1": "Fur",
        "b2": MARKUP,
        "b3": "=twin\tname",
        "b4": "=twin name",
        "b5": "lone\x0bone",
    }
    graph.add_nodes_from((node, {"name": name, "step": 0}) for node, name in names.items())
    graph.add_edge("b1", "b2", kind="represses", status="known")
    graph.add_edge("b1", "b3", kind="activates", status="predicted", rank=2, probability=0.25)
    return graph


def test_graphml_reads_back_with_names_direction_and_types(graph):
    read = nx.read_graphml(io.BytesIO(graphml_bytes(graph)))
    assert read.is_directed()
    assert read.nodes["b2"] == {"name": MARKUP}
    assert read.nodes["b5"] == {"name": "lone one"}
    assert read.edges["b1", "b3"] == graph.edges["b1", "b3"] | {
        "interaction": "predicted_activates"
    }


def test_igraph_reads_the_same_network_from_graphml_and_from_sif(graph, tmp_path):
    graph.nodes["b3"]["above_cut"] = True
    read = read_by_igraph(graphml_bytes(graph), tmp_path)
    assert read.is_directed()
    assert read.vs["id"] == list(graph)
    assert read.vs["name"] == ["Fur", MARKUP, "=twin\tname", "=twin name", "lone one"]
    assert read.vs["above_cut"] == [False, False, True, False, False]
    assert read.get_edgelist() == [(0, 1), (0, 2)]
    assert (read.es[1]["rank"], read.es[1]["probability"]) == (2, 0.25)
    rows = [line.split("\t") for line in sif_bytes(graph).decode().splitlines()]
    links = [(row[0], row[2], row[1]) for row in rows if len(row) == 3]
    sif = igraph.Graph.TupleList(links, directed=True, edge_attrs=["interaction"])
    sif.add_vertices([row[0] for row in rows if len(row) == 1])
    assert sif.isomorphic(read)
    assert sif.es["interaction"] == read.es["interaction"] == ["represses", "predicted_activates"]


def test_sif_keeps_every_node_apart_and_one_link_to_a_line(graph):
    assert sif_bytes(graph).decode().splitlines() == [
        f"Fur\trepresses\t{MARKUP}",
        "Fur\tpredicted_activates\t=twin name (b3)",
        "=twin name (b4)",
        "lone one",
    ]


def test_the_table_has_a_row_for_each_link_and_a_header_without_any(graph):
    table = pd.read_csv(io.BytesIO(table_bytes(edge_table(graph), "tsv")), sep="\t", dtype=str)
    assert table["target_name"].tolist() == [MARKUP, "'=twin\tname"]
    assert table["rank"].fillna("").tolist() == ["", "2"]
    graph.clear_edges()
    assert list(edge_table(graph)) == ["source", "source_name", "target", "target_name"]
