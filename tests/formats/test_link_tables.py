"""Only a stated link between two genes is a link, whichever tool wrote the table."""

import io
import random

import networkx as nx
import pytest

from pucore.errors import InputError
from pucore.formats.export import edge_table, graphml_bytes, sif_bytes, table_bytes
from pucore.formats.interactions import read_interactions
from pucore.formats.layout import Layout
from pucore.formats.regulations import read_regulations
from pucore.formats.regulators import read_regulators
from tests.formats.samples import knowing, rows, said, workbook
from tests.formats.test_interactions import biogrid, mitab, pairs

GENES = [f"ATG{number}" for number in range(1, 10)]
LINKS = [(GENES[a], GENES[b]) for a, b in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (5, 6)]]
#: As in human, where small numbers are Entrez ids.
known = knowing(*GENES, *map(str, range(200)))


def table(header, row, links=LINKS):
    """In a row, {a} and {b} are the genes, {i} and {j} their places, and {n} counts the rows."""
    cells = (
        {"a": a, "b": b, "i": GENES.index(a), "j": GENES.index(b), "n": n}
        for n, (a, b) in enumerate(links, 1)
    )
    return "\n".join([*filter(None, [header]), *(row.format(**one) for one in cells)]) + "\n"


TOOLS = {
    "Cytoscape": ("SUID,interaction,name,selected", "10{n},pp,{a} (pp) {b},false"),
    "Cytoscape, short": ("SUID,interaction,name", "{n},pp,{a} (interacts with) {b}"),
    "Cytoscape, names alone": ("name,kind", "{a} (pp) {b},pp"),
    "a database as source": ("source,gene1,gene2", "BioGRID,{a},{b}"),
    "a database as source, last": ("protein,partner,source", "{a},{b},IntAct"),
    "a database as source, and a target": ("source,protein,target", "IntAct,{a},{b}"),
    "a species first": ("species,gene,partner", "human,{a},{b}"),
    "a method first, no header": ("", "Y2H,{a},{b}"),
    "a counter first, no header": ("", "{n},{a},{b}"),
    "igraph's numbers": ("from,to,from_name,to_name", "{i},{j},{a},{b}"),
    "numbers beside names": ("from,to,left,right", "{i},{j},{a},{b}"),
    "a sentence between": ("gene,what,partner", "{a},was seen {n} times with,{b}"),
    "two names for each": ("orf,name,partner_orf,partner_name", "{a},P{i}x,{b},P{j}x"),
}


@pytest.mark.parametrize("guide", [None, known], ids=["alone", "with genes"])
@pytest.mark.parametrize("tool", TOOLS)
def test_the_ends_are_the_columns_of_genes(file, tool, guide):
    reading = read_interactions(file(table(*TOOLS[tool])), guide)
    assert rows(reading, "gene_a", "gene_b", "weight") == [(*link, 1) for link in LINKS]


@pytest.mark.parametrize("seed", range(10))
def test_constant_columns_and_counters_change_nothing_wherever_they_stand(file, seed):
    columns = [("left", "{a}"), ("right", "{b}"), ("n", "{n}"), ("db", "HuRI"), ("ok", "true")]
    random.Random(seed).shuffle(columns)
    path = file(table(*map(",".join, zip(*columns, strict=True))))
    assert pairs(read_interactions(path)) == pairs(read_interactions(path, known)) == LINKS


@pytest.mark.parametrize("header", ["", "bait,prey,method"])
def test_one_bait_is_an_end(file, header):
    star = [("ATG1", gene) for gene in GENES[1:]]
    path = file(table(header, "{a},{b},pull-down", star))
    assert pairs(read_interactions(path)) == pairs(read_interactions(path, known)) == star


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("gene,organism", "{a},human"),
        ("gene,selected", "{a},false"),
        ("gene,description", "{a},autophagy related protein {n}"),
        ("SUID,interaction,name", "{n},pp,{a}_{b}"),
    ],
)
def test_a_table_with_one_column_of_genes_is_refused(file, header, row):
    with pytest.raises(InputError, match=r"holds no genes.*gene_a and gene_b"):
        read_interactions(file(table(header, row)), known)


def test_a_table_of_ids_and_symbols_is_refused(file):
    with pytest.raises(InputError, match="two names for one gene"):
        read_interactions(
            file("YAL001C,TFC3\nYAL002W,VPS8\n"), knowing("YAL001C", "TFC3", "YAL002W", "VPS8")
        )


def test_a_score_after_a_kind_of_link_is_no_partner(file):
    reading = read_interactions(file(table("", "{a} pp {b} 0.{n}")), min_score=0.55)
    assert pairs(reading) == LINKS[5:]


@pytest.mark.parametrize(
    ("column", "present", "absent"),
    [
        ("interacts", "TRUE", "FALSE"),
        ("label,year", "1,2020", "0,2020"),
        ("label", "positive", "negative"),
        ("negative", "false", "true"),
        ("Significant", "yes", "no"),
        ("type", "binding", "non-interacting"),
        ("Experimental System", "Two-hybrid", "Protein-RNA"),
        ("assay used", "Affinity Capture-MS", "Affinity Capture-RNA"),
        ("system", "Two-hybrid", "Synthetic Lethality"),
        ("SaintScore,BFDR", "0.9,0.01", "0.2,0.6"),
    ],
)
def test_what_a_table_says_is_no_link_is_left_out(file, column, present, absent):
    text = table(f"bait,prey,{column}", "{a},{b}," + present) + f"ATG8,ATG9,{absent}\n"
    reading = read_interactions(file(text))
    assert pairs(reading) == LINKS
    assert "Left out 1 " in said(reading)


def test_a_table_that_is_cut_already_or_all_genetic_is_read_whole(file):
    for column, cell in [("FDR", "0.0{n}"), ("type", "Negative Genetic")]:
        assert pairs(read_interactions(file(table(f"a,b,{column}", "{a},{b}," + cell)))) == LINKS


@pytest.mark.parametrize("system", ["Affinity Capture-RNA", "Protein-RNA", "PROTEIN-RNA"])
@pytest.mark.parametrize("organism", ["Organism", "Organism ID"], ids=["TAB2", "TAB3"])
def test_biogrid_links_to_an_rna_are_left_out(file, organism, system):
    path = file(biogrid(organism).replace("Co-purification", system))
    assert pairs(reading := read_interactions(path)) == [("YAL001C", "YAL002W")]
    assert "1 link with an RNA" in said(reading)
    assert len(read_interactions(path, genetic=True).data) == 2
    symbols = ("Official Symbol Interactor A", "Official Symbol Interactor B")
    assert ("EFB1", "TFC3") not in pairs(read_interactions(path, columns=symbols))


def intact(b, kind='"MI:0326"(protein)', negative="false", score="-", **more):
    cells = mitab("TFC3", b, **more).rstrip().split("→")
    cells[14:] = [score, *["-"] * 5, 'psi-mi:"MI:0326"(protein)', f"psi-mi:{kind}", *["-"] * 13]
    return "→".join([*cells, negative]) + "\n"


@pytest.mark.parametrize(
    "row",
    [
        intact("SSA1", '"MI:0324"(messenger rna)'),
        intact("SSA1", '"MI:0319"(deoxyribonucleic acid)'),
        intact("SSA1", '"MI:0250"(gene)'),
        intact("SSA1", '"MI:0328"(small molecule)'),
        intact("SSA1", '"MI:0315"(protein complex)'),
        intact("SSA1", negative="true"),
        intact("SSA1", negative="TRUE"),
        mitab("TFC3", "SSA1").replace("entrez gene/locuslink:42", "rnacentral:URS000013F331"),
        mitab("TFC3", "SSA1").replace("entrez gene/locuslink:42", 'chebi:"CHEBI:15422"'),
        mitab("TFC3", "SSA1").replace('"MI:0018"(two hybrid)', '"MI:2191"(clip)'),
    ],
)
def test_mitab_has_only_positive_links_between_proteins(file, row):
    path = file(intact("VPS8") + intact("EFB1", '"MI:0327"(peptide)') + row)
    for genetic in (False, True):
        assert pairs(read_interactions(path, genetic=genetic)) == [
            ("EFB1", "TFC3"),
            ("TFC3", "VPS8"),
        ]


def test_a_file_of_negative_links_is_refused(file):
    with pytest.raises(InputError, match=r"No link .* 1 link stated not to exist"):
        read_interactions(file(intact("VPS8", negative="true")))


def test_mitab_is_cut_by_the_databases_score(file):
    text = intact("SSA1", negative="true", score="intact-miscore:0.9")
    text += intact("VPS8", score="author score:0.1|intact-miscore:0.45")
    text += intact("EFB1", score="author score:99|intact-miscore:0.44") + intact("ERP2")
    assert pairs(read_interactions(file(text), min_score=0.45)) == [("TFC3", "VPS8")]
    assert len(read_interactions(file(text)).data) == 3


def test_a_link_without_a_score_reaches_no_cut(file):
    path = file("a,b,score\nA1,B1,0.9\nA1,C1,\nA1,D1,0.8\n")
    assert pairs(read_interactions(path, min_score=0.5)) == [("A1", "B1"), ("A1", "D1")]


def graphml(graph):
    content = io.BytesIO()
    nx.write_graphml_xml(graph, content)
    return content.getvalue()


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize(
    ("node", "attribute"), [("{gene}", "note"), ("n{at}", "name"), ("{at}", "shared name")]
)
def test_graphml_goes_by_the_names_of_its_nodes(file, node, attribute, guide):
    ids = {gene: node.format(gene=gene, at=at) for at, gene in enumerate(GENES)}
    graph = nx.Graph()
    graph.add_nodes_from((ids[gene], {attribute: gene}) for gene in GENES)
    graph.add_edges_from((ids[a], ids[b], {"weight": n / 10}) for n, (a, b) in enumerate(LINKS, 1))
    path = file(graphml(graph), "network.xml")
    assert pairs(read_interactions(path, guide)) == LINKS
    assert pairs(read_interactions(path, guide, min_score=0.55)) == LINKS[5:]


def test_our_own_networks_read_back_and_their_predictions_are_no_known_regulations(file):
    graph = nx.DiGraph(title="Regulation")
    graph.add_node("b1", gene="b1", name="CRP", regulator="CRP")
    graph.add_nodes_from(
        (gene, {"gene": gene, "name": gene.upper()}) for gene in ("b2", "b3", "b4")
    )
    graph.add_edge("b1", "b2", kind="activates", status="known")
    graph.add_edge("b1", "b3", kind="represses", status="known")
    graph.add_edge("b1", "b4", kind="activates", status="predicted", score=0.7)
    path = file(graphml_bytes(graph), "network.graphml")
    assert rows(read_regulations(path)) == [("CRP", "b2", 1), ("CRP", "b3", -1)]
    assert pairs(read_interactions(path)) == [("b1", "b2"), ("b1", "b3"), ("b1", "b4")]
    sif = read_regulations(file(sif_bytes(graph), "network.sif"))
    assert rows(sif) == [("CRP", "B2", 1), ("CRP", "B3", -1)]
    table = read_regulations(file(table_bytes(edge_table(graph), "tsv"), "network.tsv"))
    assert rows(table) == [("CRP", "b2", 1), ("CRP", "b3", -1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<?xml version="1.0"?>\n<graphml><graph><node id="a"', "GraphML cannot be read"),
        (graphml(nx.empty_graph(3)), "no links"),
        ('<?xml version="1.0"?>\n<graph label="x"><node id="1"/></graph>', "XGMML.*GraphML, SIF"),
        ('{\n "data": {},\n "elements": {"nodes": []}\n}', "JSON.*GraphML, SIF"),
        ("graph [\n  node [\n    id 0\n  ]\n]\n", "GML.*GraphML, SIF"),
        ('*Vertices 2\n1 "A"\n2 "B"\n*Edges\n1 2\n', "Pajek"),
    ],
)
def test_a_network_that_cannot_be_read_is_named(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_interactions(file(text))


def test_a_list_of_regulators_is_read_from_the_chosen_sheet_without_its_heading(file):
    book = workbook(large=[[gene] for gene in GENES], small=[["TFs"], ["ATG1"], ["ATG2"]])
    reading = read_regulators(file(book, "list.xlsx"), layout=Layout(sheet="small"))
    assert reading.data["regulator"].tolist() == ["ATG1", "ATG2"]


def test_entrez_ids_that_pandas_wrote_as_fractions_are_still_ends(file):
    assert len(read_interactions(file("gene_a,gene_b\n7157.0,4193.0\n672.0,675.0\n")).data) == 2
