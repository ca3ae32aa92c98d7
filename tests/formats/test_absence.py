"""A pair that its table denies is no positive, in any kind of table."""

import pytest

from pucore.formats.annotations import read_annotations
from pucore.formats.interactions import read_interactions
from pucore.formats.regulations import read_regulations
from tests.formats.samples import knowing, rows, said

GENES = [f"ATG{number}" for number in range(1, 14)]
known = knowing(*GENES)
HELD = GENES[1:9]


def table(header, row, holds, denies):
    cells = (row.format(gene, holds if gene in HELD else denies) for gene in GENES[1:])
    return "\n".join([header, *cells]) + "\n"


def annotated(path):
    reading = read_annotations(path, known)
    return reading.data["gene"][~reading.data["negated"]].tolist()


READERS = {
    "annotations": ("gene,term", "{},growth,{}", annotated),
    "regulations": (
        "regulator,target",
        "ATG1,{},{}",
        lambda path: read_regulations(path, known).data["target"].tolist(),
    ),
    "interactions": (
        "bait,prey",
        "ATG1,{},{}",
        lambda path: read_interactions(path, known).data["gene_b"].tolist(),
    ),
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(
    ("heading", "holds", "denies"),
    [
        ("significant", "TRUE", "FALSE"),
        ("association", "Y", "N"),
        ("is_bound", "yes", "no"),
        ("label", "1", "0"),
        ("label", "1", "-1"),
        ("Level", "High", "Not detected"),
        ("tag", "abnormal", "normal"),
        ("call", "activation", "no effect"),
        ("result", "binds", "no interaction observed"),
        ("result", "binds", "does not bind in vitro"),
        ("call", "strong", "not significant (p > 0.05)"),
    ],
)
def test_a_denied_pair_is_left_out(file, kind, heading, holds, denies):
    header, row, read = READERS[kind]
    assert read(file(table(f"{header},{heading}", row, holds, denies))) == HELD


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("cells", [("is_directed", "1", "0"), ("essential", "yes", "no")])
def test_a_flag_that_says_something_else_denies_nothing(file, kind, cells):
    header, row, read = READERS[kind]
    assert sorted(read(file(table(f"{header},{cells[0]}", row, *cells[1:])))) == sorted(GENES[1:])


@pytest.mark.parametrize("kind", ["regulations", "interactions"])
def test_a_table_of_all_tested_links_is_cut(file, kind):
    header, row, read = READERS[kind]
    assert read(file(table(f"{header},padj", row, "0.001", "0.8"))) == HELD


@pytest.mark.parametrize(("heading", "up", "down"), [("regulation", "+", "-"), ("value", 1, -1)])
def test_repression_is_no_denial_however_late_it_comes(file, heading, up, down):
    lines = [f"Reg{at},ATG2,{up}" for at in range(3000)] + [f"Reg1,ATG3,{down}"]
    reading = read_regulations(file("\n".join([f"regulator,target,{heading}", *lines])), known)
    assert reading.data["sign"].tolist() == [1] * 3000 + [-1]


def test_links_to_dna_are_left_out_unless_there_are_no_others(file):
    mixed = read_interactions(file("ATG1 pp ATG2\nATG1 pd ATG3\n", "net.sif"), known)
    assert rows(mixed, "gene_b") == [("ATG2",)]
    assert "1 link with an RNA, DNA" in said(mixed)
    assert len(read_interactions(file("ATG1 pd ATG2\nATG1 pd ATG3\n", "net.sif"), known).data) == 2


def test_neither_a_qualifier_nor_a_count_of_patients_is_the_term(file):
    for heading, holds, denies in (("qualifier", "", "NOT"), ("affected", "3/4", "0/4")):
        text = table(f"gene,{heading},hpo_id", "{},{},HP:0001250", holds, denies)
        stated = rows(read_annotations(file(text), known), "term", "negated")
        assert stated == [("HP:0001250", gene not in HELD) for gene in GENES[1:]]


def test_a_column_of_terms_denies_nothing_by_its_heading_or_its_words(file):
    text = table("gene,phenotype,source", "{},{},lab", "non-associative learning", "absent thumb")
    reading = read_annotations(file(text), known)
    assert reading.data["term"].value_counts().tolist() == [8, 4]
