"""Numbers, row names, decoys and contaminants are never taken for genes."""

import pytest

from pucore.formats.identifiers import gene_column
from pucore.formats.table import Table
from tests.formats.samples import NAMES, read_table, said

ENTREZ = dict(zip(["7", "30", "41", "52", "63", "74"], NAMES, strict=True))


def known(text):
    """As in human, most small numbers are some gene's Entrez id."""
    if text in NAMES or text in ENTREZ:
        return (ENTREZ.get(text, text),)
    return (f"other {text}",) if text.isdecimal() and text not in ("0", "4") else ()


def table(header, row):
    lines = (row.format(at, name, entrez, 90 - 7 * at) for at, (entrez, name) in ROWS)
    return "\n".join([header, *lines])


ROWS = list(enumerate(ENTREZ.items()))


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("id,hit,x", "{0},{1},0.5", "hit"),
        ("id,hit,x", "{3},{1},0.5", "hit"),
        ("x,Gene names,id", "0.5,{1};LOST1,{0}", "Gene names"),
        (",x,GeneID", "{0},0.5,{2}", "GeneID"),
        ("id,x,GeneID", "{0},0.5,{2}", "GeneID"),
        ("GeneID,kind,x", "{2},coding,0.5", "GeneID"),
        ("GeneID,bait,x", "{2},TFC3,0.5", "GeneID"),
    ],
)
def test_the_column_of_genes_beats_numbers(file, header, row, column):
    read = Table(file(table(header, row)), known=known)
    assert gene_column(read, known, read.columns) == column


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("again", ["TFC3.1", "TFC31", "TFC3...7"])
def test_row_names_that_r_made_unique_are_no_genes(file, guide, again):
    read = Table(file(table(",x,gene", "{1},0.5,{1}") + f"\n{again},0.5,TFC3"))
    assert gene_column(read, guide, read.columns) == "gene"


def test_a_counter_is_passed_over_without_a_dataset(file):
    read = Table(file(table("id,Accession,x", "{0},{1},0.5")))
    assert gene_column(read, None, read.columns) == "Accession"


@pytest.mark.parametrize(
    ("flag", "yes", "no"),
    [
        ("Reverse", "+", ""),
        ("C: Potential contaminant", "+", "NaN"),
        ("Only identified by site", "+", ""),
        ("EG.IsDecoy", "True", "False"),
        ("Contaminant", "1", "0"),
    ],
)
def test_flagged_rows_are_left_out_and_named(file, flag, yes, no):
    reading = read_table(file(f"gene,x,{flag}\nA1,1.5,{no}\nB1,2.5,{yes}\nC1,0.5,{no}\n"))
    assert reading.data["gene"].tolist() == ["A1", "C1"]
    assert "1 row marked as a decoy or contaminant: B1" in said(reading)


def test_a_prefix_marks_a_decoy_too(file):
    ids = ["REV__Q9NT62", "CON__P02768", "rev_sp|P1|A", "Cont_P02768", "REV1", "CON_1", "Cont_2"]
    reading = read_table(file("protein,x\n" + "".join(f"{one},1.5\n" for one in ids)))
    assert reading.data["protein"].tolist() == ids[4:]


@pytest.mark.parametrize("cells", [("1", "0"), ("TRUE", "FALSE"), ("1", "25")])
def test_a_reverse_strand_is_no_decoy(file, cells):
    assert len(read_table(file("gene,reverse\nA1,{}\nB1,{}\n".format(*cells))).data) == 2
