import pytest

from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from tests.formats.samples import knowing, known, rows, said, workbook


def gaf(symbol, term, qualifier="", evidence="IDA", kind="protein", synonyms="", columns=17):
    cells = ["SGD", f"S-{symbol}", symbol, qualifier, term, "PMID:1", evidence, "", "F"]
    cells += ["a \"5' binder", synonyms, kind, "taxon:559292", "20200101", "SGD", "", ""]
    return "\t".join(cells[:columns]) + "\n"


@pytest.mark.parametrize(("version", "columns"), [("1.0", 15), ("2.0", 16), ("2.2", 17)])
def test_gaf_of_every_version(file, version, columns):
    text = f"!gaf-version: {version}\n!\n" + gaf("TFC3", "GO:0000001", kind="gene", columns=columns)
    text += gaf("VPS8", "GO:0000002", "enables", "IEA", columns=columns) * 2
    reading = read_annotations(file(text))
    assert rows(reading) == [
        ("TFC3", "GO:0000001", "molecular_function", "IDA", False),
        ("VPS8", "GO:0000002", "molecular_function", "IEA", False),
    ]
    assert "Electronic (IEA): 1" in said(reading)


@pytest.mark.parametrize("qualifier", ["NOT", "not", "NOT|enables", "Not|part_of", "enables|NOT"])
def test_not_is_never_positive(file, qualifier):
    text = gaf("TFC3", "GO:0000001", qualifier) + gaf("VPS8", "GO:0000001", "contributes_to")
    negated = rows(read_annotations(file(text)), "gene", "negated")
    assert negated == [("TFC3", True), ("VPS8", False)]


def test_a_gaf_without_aspects_keeps_its_evidence_and_its_nots(file):
    text = gaf("TFC3", "GO:0000001", "NOT", "IEA").replace("\tF\t", "\t\t")
    assert rows(read_annotations(file(text))) == [("TFC3", "GO:0000001", "", "IEA", True)]


def test_nd_is_kept_as_unknown_and_complexes_and_rnas_are_left_out(file):
    text = gaf("TFC3", "GO:0003674", evidence="ND") + gaf("SNR3", "GO:0000001", kind="snoRNA")
    reading = read_annotations(
        file(text + gaf("VPS8", "GO:0000001", kind="protein_complex")), known
    )
    assert rows(reading, "gene", "evidence") == [("TFC3", "ND")]
    for words in ("ND, which means unknown: 1", "1 object of the type complex", "1 RNA"):
        assert words in said(reading)


def test_a_synonym_stands_in_unless_it_belongs_to_another_gene(file):
    text = gaf("AAA1", "GO:0000001", synonyms="old|YAL001C")
    text += gaf("BBB1", "GO:0000002", synonyms="CCC1") + gaf("CCC1", "GO:0000003")
    assert rows(read_annotations(file(text), knowing("YAL001C", "CCC1")), "gene", "term") == [
        ("BBB1", "GO:0000002"),
        ("CCC1", "GO:0000003"),
        ("YAL001C", "GO:0000001"),
    ]


@pytest.mark.parametrize(("others", "synonyms"), [(0, "SCR1"), (9, "")])
def test_an_unknown_object_does_not_pass_for_the_gene_that_has_its_symbol_as_alias(
    file, others, synonyms
):
    symbols = ["DRS2", *(f"GEN{number}" for number in range(others))]
    text = "".join(gaf(symbol, "GO:0000001", synonyms=synonyms) for symbol in symbols)
    by_id = knowing(*(f"S-{symbol}" for symbol in symbols))

    def guide(text):
        return by_id("S-DRS2" if text == "SCR1" else text)

    reading = read_annotations(file(text + gaf("SCR1", "GO:0000002", kind="gene")), guide)
    assert ("S-SCR1", "GO:0000002") in rows(reading, "gene", "term")


SETS = [("TFC3", "heat shock"), ("VPS8", "heat shock"), ("EFB1", "heat shock")]
SETS = sorted([*SETS, ("SSA1", "set1"), ("ERP2", "set1")])
GMT = "set1→https://example.org→SSA1→ERP2\nheat shock→na→TFC3→VPS8→EFB1\n"
SAVED = {
    "sets.gmt": GMT,
    "gmt.txt": GMT,
    "padded.gmt": GMT.replace("ERP2", "ERP2→"),
    "gmt-from-a-spreadsheet.csv": GMT.replace("ERP2", "ERP2→").replace("→", ","),
    "gmt.xlsx": workbook(sets=[line.split("→") for line in GMT.splitlines()]),
    "enrichr.gmt": "set1→→SSA1,1.0→ERP2,1.0\nheat shock→→TFC3,1.0→VPS8,1.0→EFB1,1.0\n",
    "no-description.gmt": "set1→SSA1→ERP2\nheat shock→TFC3→VPS8→EFB1\n",
    "sets.gmx": "set1→heat shock\nna→na\nSSA1→TFC3\nERP2→VPS8\n→EFB1\n",
    "columns.csv": "set1,heat shock\nSSA1,TFC3\nERP2,VPS8\n,EFB1\n",
    "members.csv": "gene,set1,heat shock\nSSA1,1,0\nERP2,1,\nTFC3,0,1\nVPS8,0,1\nEFB1,0,1\n",
    "pairs.tsv": "gene→term\n" + "".join(f"{gene}→{term}\n" for gene, term in SETS),
    "typed.csv": "gene,set\nTFC3,heat shock\nVPS8,Heat Shock\nEFB1,heat\xa0shock \n"
    "SSA1,set1\nERP2,set1\n",
    "bare-pairs.csv": "".join(f"{gene},{term}\n" for gene, term in SETS),
    "term-first.csv": "".join(f"{term},{gene}\n" for gene, term in SETS),
    "lists.csv": 'pathway,genes\nset1,"SSA1, ERP2"\nheat shock,TFC3;VPS8;EFB1\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_gene_sets_in_every_form(file, name):
    assert rows(read_annotations(file(SAVED[name], name), known), "gene", "term") == SETS


def test_a_gmt_may_hold_one_set(file):
    assert len(read_annotations(file("set1→na→TFC3→VPS8\n", "one.gmt")).data) == 2


@pytest.mark.parametrize(
    "text",
    [
        "#query→evalue→GOs\nTFC3→1e-9→GO:0000001,GO:0000002\nVPS8→1e-5→-\n",
        "TFC3→GO:0000001→GO:0000002\n",
    ],
)
def test_several_go_terms_in_one_row(file, text):
    terms = rows(read_annotations(file(text)), "gene", "term")
    assert terms == [("TFC3", "GO:0000001"), ("TFC3", "GO:0000002")]


@pytest.mark.parametrize("header", ["", "gene→GO_ID→Evidence→Qualifier\n"])
def test_a_plain_table_keeps_its_evidence_and_its_nots(file, header):
    text = header + "TFC3→GO:0000001→IEA→enables\nVPS8→GO:0000001→IDA→NOT|enables\n"
    found = rows(read_annotations(file(text)), "gene", "evidence", "negated")
    assert found == [("TFC3", "IEA", False), ("VPS8", "IDA", True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (gaf("TFC3", "GO:0000001") * 3 + gaf("VPS8", "GO:00", columns=5), "S-VPS8.*cut off"),
        ("!gpad-version: 2.0\nSGD:S1→NOT→RO:0002327→GO:0000001\n", "GPAD"),
        ("TFC3 heat shock\nVPS8 ribosome\nEFB1 heat shock\n", "tabs or commas"),
        ("TFC3\nVPS8\n", "only one column"),
        ("gene,a,b\nTFC3,0.5,1\nVPS8,2,1\n", "numbers, not terms"),
    ],
)
def test_a_fault_is_named(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_annotations(file(text))
