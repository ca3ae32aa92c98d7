"""The papers behind links, from a file to the page."""

import pandas as pd
import pytest

import pucore
from pucore.auto.evidence import evidence
from pucore.formats.interactions import read_interactions
from pucore.formats.papers import paper_address, papers_in
from pucore.formats.regulations import read_regulations
from pucore.regulation.links import link_papers
from tests.formats.samples import rows
from tests.simulated import GENES, simulated_tables


@pytest.mark.parametrize(
    ("cell", "papers"),
    [
        ("16554755", "16554755"),
        ("16554755.0", "16554755"),
        ("PUBMED:16554755, PUBMED:18160037", "16554755|18160037"),
        ("CollecTRI:15517885;DoRothEA:15517885", "15517885"),
        ("imex:IM-12345|mint:5218281|pubmed:10831611", "10831611"),
        ("Smith et al. 2004, PMID 15517885", "15517885"),
        ("DOI:10.1038/s41586-023-06739-5", ""),
        ("12", ""),
        ("", ""),
    ],
)
def test_only_pubmed_ids_are_taken(cell, papers):
    assert papers_in(pd.Series([cell], dtype="str")).tolist() == [papers]


def test_an_address_holds_nothing_but_ids():
    assert paper_address("123456") == "https://pubmed.ncbi.nlm.nih.gov/123456/"
    assert paper_address("12) [x](http://a.b)|34").endswith(".gov/?term=12,34")
    assert paper_address("") == ""


BIOGRID = "Official Symbol Interactor A→Official Symbol Interactor B→Publication Source\n"
MITAB = "x:{}→x:{}→-→-→-→-→m→a→pubmed:{}→taxid:1→taxid:1→t→s→i→c\n"


@pytest.mark.parametrize(
    ("header", "line"),
    [("a→b→pmid\n", "{}→{}→{}\n"), (BIOGRID, "{}→{}→PUBMED:{}\n"), ("", MITAB)],
)
def test_a_repeated_pair_keeps_the_papers_of_all_its_rows(file, header, line):
    listed = [
        ("A1", "B1", 111111),
        ("C1", "A1", 222222),
        ("B1", "A1", 333333),
        ("A1", "B1", 111111),
    ]
    reading = read_interactions(file(header + "".join(line.format(*row) for row in listed)))
    expected = [("A1", "B1", "111111|333333"), ("A1", "C1", "222222")]
    assert rows(reading, "gene_a", "gene_b", "papers") == expected


def test_so_does_a_regulatory_link(file):
    text = "tf,target,effect,references\nR,A1,+,111111\nR,B1,-,\nR,A1,+,222222;111111\n"
    assert rows(read_regulations(file(text))) == [
        ("R", "A1", 1, "111111|222222"),
        ("R", "B1", -1, ""),
    ]


def test_evidence_names_the_network_and_its_papers_beside_a_network_without_any():
    links = simulated_tables()["interactions"][["gene_a", "gene_b"]]
    cited = links.assign(pubmed=[str(10**6 + at) for at in range(len(links))])
    regulations = pd.DataFrame({"regulator": "R", "target": GENES[:2], "pmid": ["7654321", ""]})
    base = pucore.make_dataset(interactions={"Screen": cited}, regulations=regulations)
    other = pd.DataFrame({"gene_a": GENES[-9:-1], "gene_b": GENES[-8:]})
    for dataset in (base, pucore.make_dataset(base=base, interactions={"Bare": other})):
        result = pucore.rank_genes(dataset, GENES[:12])
        row = result.candidates[0]
        reasons = evidence(result, row, 50).query("detail == 'interacts in Screen'")
        assert len(reasons)
        for reason in reasons.itertuples():
            ends = cited[["gene_a", "gene_b"]].isin([dataset.genes.index[row], reason.gene])
            assert set(reason.papers.split("|")) == set(cited["pubmed"][ends.all(axis="columns")])
        assert link_papers(dataset, "R", dataset.rows(GENES[:3])) == ["7654321", "", ""]
