"""Ids as other programs write them, and genes that a dataset leaves out."""

import pandas as pd
import pytest

import pucore
from pucore.datasets.gene_ids import GeneMatcher, gene_matcher
from pucore.errors import InputError
from tests.datasets.samples import levels, told

MATCHER = GeneMatcher(
    pd.DataFrame(
        [
            ("HGNC:103", "ABC1", "500|P12345|ENSG00000000001|MIM:777"),
            ("HGNC:104", "ABC2", "100000|GeneID:42"),
            ("AT1G01010", "NAC001", "SHARED"),
            ("YAL001C", "TFC3", "SHARED"),
            ("g7", "", ""),
            ("Solyc01g005000.2", "", ""),
            ("AC012345.1", "NKX2", ""),
            ("ZK1098", "", ""),
        ],
        columns=["gene", "name", "aliases"],
    )
)
SPELLINGS = {
    "HGNC:103": [
        "500",
        "500.0",
        "GeneID:500",
        "P12345-2",
        "ENSG00000000001.4_PAR_Y",
        "ABC1|500",
        "ENSG00000000009_ABC1",
        "ABC1 (500)",
        "sp|P12345|ABC1_HUMAN",
    ],
    "HGNC:104": [
        "1e+05",
        "42",
        "NCBIGene:42",
        "nothing;ABC2",
        "7 /// 42",
        "100000,500",
        "ABC2 /// ABC1",
    ],
    "AT1G01010": ["AT1G01010.1", "gene-AT1G01010"],
    "YAL001C": ["YAL001C_mRNA", "SHARED TFC3", "xyzA YAL001C"],
    "g7": ["g7.t1", "g7-RA"],
    "Solyc01g005000.2": ["Solyc01g005000"],
    "": [
        "103",
        "777",
        "HGNC:500",
        "MGI:42",
        "500.5",
        "AC012345.2",
        "NKX2-1",
        "ZK1098.10",
        "YAL001C-A",
        "targets of TFC3",
        "Gene 42",
        "gene-42",
        "plate 100000",
        "1/2/100000",
    ],
}


@pytest.mark.parametrize(
    ("text", "gene"), [(t, g) for g, texts in SPELLINGS.items() for t in texts]
)
def test_an_id_matches_its_own_gene_and_no_other(text, gene):
    assert MATCHER.report([text]).matches[0].gene == gene


def test_floats_and_joined_names_of_a_first_file_are_found_again(made):
    dataset = made(expression={"e.tsv": levels(["850000.0", "850007.0"])})
    assert dataset.genes.index.tolist() == ["850000", "850007"]
    dataset = made(expression={"e.tsv": levels(["TP53|7157", "MYC|4609"])})
    assert gene_matcher(dataset).report(["TP53", "4609"]).genes == ["TP53|7157", "MYC|4609"]


HGNC = "hgnc_id→symbol→name→locus_group→entrez_id\n" + "".join(
    f"{at + 1}→{symbol}→a long name→{group}→{at + 3}\n"
    for at, (symbol, group) in enumerate(
        [
            ("ABC1", "protein-coding gene"),
            ("ABC2", "protein-coding gene"),
            ("IGHG1", "other"),
            ("TRBV7-2", "other"),
            ("XIST", "non-coding RNA"),
            ("FRAXA", "other"),
            ("IGHV1-12", "pseudogene"),
        ]
    )
)


def test_immunoglobulin_genes_are_kept_and_the_rest_explained(made):
    symbols = [line.split("→")[1] for line in HGNC.splitlines()[1:]]
    dataset = made(genes={"g.tsv": HGNC}, expression={"e.tsv": levels(symbols[1:])})
    assert dataset.genes["name"].tolist() == ["ABC2", "IGHG1", "TRBV7-2"]
    more = made(base=dataset, expression={"f.tsv": levels(symbols, seed=1)})
    assert more.genes["name"].tolist() == symbols[:4]
    report = gene_matcher(dataset).report(["ABC1", "xist", "ABC2"])
    assert report.summary() == "1 of 3 ids matched (1 by name); 2 left out of this dataset."
    assert "no data on it" in report.table()["note"][0]
    assert "(non-coding RNA), but this dataset keeps only" in report.table()["note"][1]


@pytest.mark.parametrize(
    ("dataset", "gene", "why"),
    [
        ("yeast", "COX2", "mitochondrial"),
        ("yeast", "TLC1", "telomerase RNA"),
        ("yeast", "SCR1", "ncRNA"),
        ("ecoli", "rrsA", "rRNA"),
    ],
)
def test_the_bundled_datasets_say_why_they_lack_a_gene(dataset, gene, why):
    with pytest.raises(InputError, match=why):
        gene_matcher(pucore.load(dataset)).gene(gene)


def series(ids):
    table = levels(ids).replace("gene", "ID_REF")
    title = '!Series_summary→"cut\rhere"\n'
    return f"{title}!series_matrix_table_begin\n{table}!series_matrix_table_end\n"


@pytest.mark.parametrize("form", ["{}_at", "{}"])
def test_probes_are_averaged_by_the_symbols_of_their_platform(drafted, form):
    probes = [form.format(at + 1) for at in range(6)]
    symbols = ["ABC1", "ABC1", "ABC2", "ABC2 /// ABC3", "", "ABC3"]
    platform = "#ID = probe\nID→GB_ACC→Gene Symbol→ENTREZ_GENE_ID\n"
    platform += "".join(
        f"{p}→NM_1→{s}→{6 - at}\n" for at, (p, s) in enumerate(zip(probes, symbols, strict=True))
    )
    draft = drafted(genes={"GPL1.txt": platform}, expression={"m.txt": series(probes)})
    plain = drafted(expression={"e.tsv": levels(list("ABCDEF"))}).tables["expression"].to_numpy()
    expected = [plain[:2].mean(axis=0), plain[2], plain[5]]
    assert draft.tables["expression"].loc[["ABC1", "ABC2", "ABC3"]].to_numpy() == pytest.approx(
        pd.DataFrame(expected).to_numpy()
    )
    assert "1 ambiguous id" in told(draft)


def test_spot_numbers_are_not_entrez_ids(drafted):
    with pytest.raises(InputError, match="probes, not genes"):
        drafted(genes={"g.tsv": HGNC}, expression={"m.txt": series(list(map(str, range(1, 12))))})


def test_a_shared_or_unknown_accession_gives_way_to_the_symbol(made):
    accessions = ["P1", "P1", "P3", *(f"Q{at}" for at in range(9))]
    names = [f"GENE{at}" for at in range(12)]
    genes = "id→aliases\n" + "".join(
        f"{n}→{a}\n" for n, a in zip(names, accessions, strict=True) if a != "P3"
    )
    row = "DB→{}→{}→enables→GO:0004672→R:1→IDA→→F→→→protein→taxon:1→20240101→DB\n"
    gaf = "".join(map(row.format, accessions, names))
    dataset = made(
        genes={"g.tsv": genes}, expression={"e.tsv": levels(names)}, annotations={"a.gaf": gaf}
    )
    assert dataset.term_labels().sizes["GO:0004672"] == 12


def test_uniprot_names_link_its_entries_to_locus_tags(made):
    export = (
        "Entry→Entry Name→Protein names→Gene Names\n"
        "Q1→A_X→An enzyme→abcA old B_1\nQ2→B_X→A pump→B_2\n"
    )
    export += "Q3→Q3_X→A fragment→abcA\n"
    dataset = made(genes={"u.tsv": export}, expression={"e.tsv": levels(["B_1", "B_2"])})
    assert dataset.genes[["name", "description"]].to_numpy().tolist() == [
        ["abcA", "An enzyme"],
        ["B_2", "A pump"],
    ]
    assert gene_matcher(dataset).report(["abcA", "old", "Q3"]).genes == ["Q1"]


@pytest.mark.parametrize(
    "links",
    [
        "1)regulatorName→3)RegulatorGeneName→5)regulatedName→6)function\nIHF→ihfA, ihfB→fepA→+\n",
        "source→target→is_stimulation→is_inhibition\nCOMPLEX:ihfA_ihfB→fepA→1→0\n",
    ],
)
def test_a_complex_has_the_genes_that_its_file_gives(made, links):
    dataset = made(
        expression={"e.tsv": levels(["ihfA", "ihfB", "fepA"])}, regulations={"r.tsv": links}
    )
    assert dataset.table("regulators")["genes"].tolist() == ["ihfA|ihfB"]


def test_a_list_of_regulators_adds_no_second_spelling(made):
    genes = {"g.tsv": "gene→name\nb1→fur\nb2→fepA\nb3→lexA\n"}
    base = made(
        genes=genes,
        expression={"e.tsv": levels(["b1", "b2", "b3"])},
        regulations={"r.tsv": "regulator→target\nFur→fepA\n"},
    )
    more = made(base=base, regulators={"tfs.txt": "fur\nb1\nlexA\nb3\n"})
    assert more.table("regulators")[["regulator", "genes"]].to_numpy().tolist() == [
        ["Fur", "b1"],
        ["lexA", "b3"],
    ]
