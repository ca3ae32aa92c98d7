"""Each of the field's formats is told by its signature, and read by its columns or refused."""

import gzip
from pathlib import Path

import pytest

from pucore.datasets.building.guess import GENE_LIST, guess_kind
from pucore.datasets.building.plan import KINDS
from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from pucore.formats.expression import read_expression, read_features
from pucore.formats.files import TextFile
from pucore.formats.interactions import read_interactions
from pucore.formats.known_formats import as_markdown, formats
from pucore.formats.operons import read_operons
from pucore.formats.regulations import read_regulations
from pucore.formats.regulators import read_regulators
from pucore.formats.table import Table
from tests.formats.samples import IDS, known, rows, said

A, B, C = "GO:0000001", "GO:0000002", "GO:0000003"


def test_the_table_is_sound_and_the_manual_has_all_of_it():
    for one in formats():
        assert one.kinds or one.instead, one.key
        assert set(one.kinds) <= {*KINDS, GENE_LIST}, one.key
        assert one.told_by or one.columns, one.key
    assert as_markdown() in (Path(__file__).parents[2] / "docs/known-formats.md").read_text("utf-8")


@pytest.mark.parametrize("one", [f for f in formats() if f.columns], ids=lambda one: one.key)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_no_format_hides_another_and_each_guides_the_guess(file, one, separator):
    names = [column.split("|")[0].replace("*", " ") for column in one.columns] + ["more"]
    cells = ["x1", "1.5", *(["x2"] * (len(names) - 2))]
    path = file(separator.join(names) + f"\n{separator.join(cells)}" * 3)
    assert Table(path).format == one
    if one.kinds and one.kinds[0] != GENE_LIST:
        assert guess_kind(path) == one.kinds[0]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (
            "m.mtx.gz",
            gzip.compress(b"%%MatrixMarket matrix\n4 2 3\n1 1 5\n", mtime=0),
            "Matrix Market.*h5ad",
        ),
        ("m.loom", b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        ("m.rds", gzip.compress(b"X\n\0\0\0\x03\0\x04", mtime=0), "R data.*write.csv"),
        ("m.bam", gzip.compress(b"BAM\x01\0\0", mtime=0), "BAM.*featureCounts"),
        ("m.txt", "@r1\nACGTN\n+\nIIIII\n", "FASTQ"),
        ("m.CEL", b"\x40\0\0\0\x04\0", "CEL"),
        ("m.txt", "Status→a.bam\nAssigned→900\nUnassigned_Unmapped→0\n", "featureCounts summary"),
        ("m.txt", ">A1\nMKV\n", "FASTA, which cannot be read as expression. Give it as proteins"),
        ("m.txt", "LOCUS       c1   300 bp    DNA\nFEATURES\n", "GenBank.*Give it as a genome"),
        ("m.txt", "protein1 protein2 combined_score\nA B 400\n", "STRING.*as interactions"),
    ],
)
def test_a_format_that_cannot_serve_is_refused_by_name(file, name, content, words):
    with pytest.raises(InputError, match=words):
        read_expression(file(content, name))


@pytest.mark.parametrize(
    "text", ["PAR1→1→2\nPAR2→3→4\n", "X\nBAM1\n", "CRAM→CRAMP1\n", "LOCUS→a→b\nx→1→2\n"]
)
def test_a_table_that_starts_like_a_format_is_a_table(file, text):
    assert TextFile(file(text), kind="expression").format is None


def numbers(header):
    width = header.count(",")
    body = (
        ",".join([gene, *(f"0.{at + n + 1}" for n in range(width))]) for at, gene in enumerate(IDS)
    )
    return "\n".join([header, *body])


@pytest.mark.parametrize(
    "header",
    [
        ",baseMean,log2FoldChange,lfcSE,stat,pvalue,padj",
        "gene,logFC,logCPM,F,PValue,FDR",
        "gene,logFC,CI.L,CI.R,AveExpr,t,P.Value,adj.P.Val,B",
        "gene,p_val,avg_log2FC,pct.1,pct.2,p_val_adj",
        "gene,KO_vs_WT_log2FC,KO_vs_WT_padj,heat.log2FC,heat.FDR",
        "gene,Fold Change,p-value,q-value",
    ],
)
def test_test_results_are_no_expression(file, header):
    path = file(numbers(header))
    with pytest.raises(InputError, match="gene list"):
        read_expression(path)
    assert guess_kind(path) == GENE_LIST
    assert read_features(path).data.shape == (6, header.count(","))


@pytest.mark.parametrize(
    ("header", "samples"),
    [
        ("gene,a1,a2,a3,baseMean,log2FoldChange,lfcSE,stat,pvalue,padj", "a1 a2 a3"),
        ("gene,logFC,AveExpr,t,P.Value,adj.P.Val,B,a1,a2,a3", "a1 a2 a3"),
        ("gene,q1_FPKM,q1_conf_lo,q1_conf_hi,q2_FPKM,q2_conf_lo,q2_conf_hi", "q1_FPKM q2_FPKM"),
        ("gene,WT_mean,WT_sd,KO_mean,KO_sd", "WT_mean KO_mean"),
        ("gene,a_count,b_count,a_fpkm,b_fpkm,gene_start,gene_chr", "a_count b_count"),
        ("gene,A,B,F,padj", "A B F"),
        ("gene,YPD,SD,WT_stat,FC_1,t,p", "YPD SD WT_stat FC_1 t p"),
        ("gene,heat_logFC,cold_logFC", "heat_logFC cold_logFC"),
        ("gene,a_lfc,a_padj,b_lfc,b_padj,c_lfc,c_padj", "a_lfc b_lfc c_lfc"),
    ],
)
def test_statistics_are_named_and_samples_that_look_like_them_stay(file, header, samples):
    reading = read_expression(file(numbers(header)))
    assert reading.data.columns.tolist() == samples.split()
    assert all(name in said(reading) for name in set(header.split(",")[1:]) - set(samples.split()))


def test_counts_with_no_row_names_keep_their_first_gene(file):
    text = "Abc1→Abc2→Abc3\n" + "".join(f"{at % 3}→{at}→30\n" for at in range(9))
    assert read_expression(file(text), genes_in="columns").data.shape == (3, 9)
    with pytest.raises(InputError, match="If each column is a gene"):
        read_expression(file(text))


IPR = "{}→0a1b→300→Pfam→PF1→A domain→1→90→1.0E-9→T→01-01-2024"
NO_TERMS = range(1100)
ANNOTATED = {
    "eggNOG 2.1": "## emapper\n#query→seed_ortholog→Description→GOs\n"
    + "".join(f"x{at}→9.X{at}→-→-\n" for at in NO_TERMS)
    + f"YAL001C→9.A→an enzyme→{A},{B}\nYAL002W→9.B→-→{C}\n## 2 queries scanned\n",
    "eggNOG 2.0": (
        "#query_name→seed_eggNOG_ortholog→GOs\n"
        f"YAL001C→9.A→{A},{B}→more→cells\nYAL002W→9.B→{C}→more→cells\n"
    ),
    "InterProScan": "".join(IPR.format(f"x{at}") + "\n" for at in NO_TERMS)
    + f"{IPR.format('YAL001C')}→IPR1→A family→{A}(InterPro)|{B}(PANTHER)→-\n"
    + f"{IPR.format('YAL002W')}→IPR2→A family→{C}\n",
    "UniProt": "Entry→Gene Names→Gene Ontology (biological process)→"
    "Gene Ontology (molecular function)\n"
    f"Q1→abcA YAL001C VPS8→a process [{A}]→b [{B}]\nQ2→YAL002W→→c [{C}]\n",
    "any table": "gene→note→BP→MF→with/from\n"
    + "".join(f"x{at}→a remark→→→\n" for at in NO_TERMS)
    + f"YAL001C→not {C}→{A}→{B}→{C}\nYAL002W→→NA→{C}→\n",
    "clusterProfiler": (
        f"ID,Description,p.adjust,geneID\n{A},a,0.1,YAL001C\n"
        f"{B},b,0.1,YAL001C/YAL001C\n{C},c,0.1,YAL002W\n"
    ),
    "Enrichr": (
        f"Term,Overlap,Genes\na ({A}),1/9,YAL001C\nb ({B}),1/9,YAL001C;\nc ({C}),1/9,YAL002W\n"
    ),
    "names in a cell": f"gene→GO\nabcA YAL001C→{A};{B}\nYAL002W→{C}\n",
    "an id with gaps": f"gene_id→symbol→term\n→YAL001C→{A}\nYAL001C→→{B}\nYAL002W→x→{C}\n",
}


@pytest.mark.parametrize("writer", ANNOTATED)
def test_every_go_column_is_read_however_few_rows_fill_it(file, writer):
    path = file(ANNOTATED[writer])
    reading = read_annotations(path, known)
    assert rows(reading, "gene", "term") == [("YAL001C", A), ("YAL001C", B), ("YAL002W", C)]
    assert (reading.data["evidence"] == "IEA").all() == writer.startswith(("egg", "Inter"))
    assert guess_kind(path) == "annotations"


@pytest.mark.parametrize("between", [" ", "/", "|", ", ", " /// "])
def test_a_cell_of_several_genes_gives_them_all(file, between):
    reading = read_annotations(
        file(f"term→genes\nheat→{between.join(IDS[:3])}\ncold→TFC3\n"), known
    )
    assert reading.data["gene"].tolist() == [*IDS[:3], "TFC3"]


def test_genes_that_share_a_uniprot_entry_all_get_its_terms(file):
    text = f"Entry→Gene Names→Gene Ontology IDs\nQ1→hhf1 YAL001C; hhf2 YAL002W→{A}\n"
    assert rows(read_annotations(file(text), known), "gene") == [("YAL001C",), ("YAL002W",)]


@pytest.mark.parametrize("as_gaf", [True, False])
@pytest.mark.parametrize(
    ("qualifier", "negated"),
    [
        *(
            (q, True)
            for q in (
                "NOT",
                "not|enables",
                "does_NOT_enable",
                "NOT enables",
                "enables|NOT",
                "is_not_located_in",
                "NOT_involved_in",
                "notEnables",
            )
        ),
        *((q, False) for q in ("enables", "annotated", "acts_upstream_of,_negative_effect", "")),
    ],
)
def test_not_in_every_spelling(file, qualifier, negated, as_gaf):
    gaf = f"DB→S1→TFC3→{qualifier}→{A}→R:1→IDA→→F→→→protein→taxon:1→20250101→DB\n"
    text = gaf if as_gaf else f"gene→term→qualifier\nTFC3→{A}→{qualifier}\n"
    assert read_annotations(file(text), known).data["negated"].tolist() == [negated]


SIGNED = {
    "OmniPath": "source→target→source_genesymbol→target_genesymbol→is_stimulation→is_inhibition\n"
    "P1→P2→R1→TFC3→True→False\nP1→P3→R1→VPS8→False→True\nP1→P4→R1→EFB1→True→True\n",
    "weights": "source,target,weight\nR1,TFC3,0.8\nR1,VPS8,-0.25\nR1,EFB1,0\n",
    "bare weights": "R1→TFC3→2.5\nR1→VPS8→-1.5\nR1→EFB1→0\n",
    "DoRothEA": "tf,confidence,target,mor\nR1,A,TFC3,0.5\nR1,B,VPS8,-1\nR1,B,EFB1,\n",
    "RegulonDB": "# Licence\n"
    "1)regulatorId→2)regulatorName→3)RegulatorGeneName→4)regulatedId"
    "→5)regulatedName→6)function→7)confidenceLevel\n"
    "RDB1→R1→r→RDB2→TFC3→+→S\nRDB1→R1→r→RDB3→VPS8→-→W\nRDB1→R1→r→RDB4→EFB1→-+→W\n",
    "sigma factors": (
        "1)sigmaName→2)regulatedGeneName→3)function\nR1→TFC3→+\nR1→VPS8→-\nR1→EFB1→?\n"
    ),
}


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("writer", SIGNED)
def test_signs_come_from_wherever_the_format_has_them(file, writer, guide):
    expected = [("R1", "EFB1", 0), ("R1", "TFC3", 1), ("R1", "VPS8", -1)]
    assert (
        rows(read_regulations(file(SIGNED[writer]), guide), "regulator", "target", "sign")
        == expected
    )


def ranking(header, order=lambda at: at, targets=lambda at: at):
    return header + "".join(
        f"R{at % 2}→g{targets(at)}→{(40 - order(at)) / 8}\n" for at in range(40)
    )


@pytest.mark.parametrize(
    "text",
    [
        ranking("TF→target→importance\n", order=lambda at: at * 7 % 40),
        ranking("regulatoryGene→targetGene→weight\n"),
        ranking("source→target→score\n"),
        ranking(""),
        ranking("TF→target→weight\n", order=lambda at: at * 7 % 40, targets=lambda at: at // 2),
    ],
)
def test_a_ranking_is_not_taken_for_known_links(file, text):
    with pytest.raises(InputError, match="predictions, not known links"):
        read_regulations(file(text))
    best = read_regulations(file(text), min_score=4)
    assert len(best.data) == 9
    assert "Left out 31 pairs scoring below 4" in said(best)
    assert len(read_interactions(file(text)).data) == 40


def test_known_links_with_a_score_are_all_kept_whatever_cut_a_network_has(file):
    text = ranking("TF→target→score\n", order=lambda at: at * 7 % 40)
    reading = read_regulations(file(text), min_score=700)
    assert len(reading.data) == 40
    assert "Did not use 1 column: score" in said(reading)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("TF-RISet.tsv", "1)riId→4)tfName→11)riFunction→16)firstGene\nR1→Fur→repressor→fepA\n"),
        (
            "NetworkTFTU.tsv",
            "1)regulatorId→2)regulatorName→5)regulatedName→6)function\nR→Fur→ab[a,b]→-\n",
        ),
    ],
)
def test_regulondb_links_to_units_are_refused(file, name, text):
    with pytest.raises(InputError, match=r"NetworkRegulatorGene\.tsv"):
        read_regulations(file(text, name))


def test_regulondb_regulators_and_operons(file):
    text = "1)tfId→2)tfName→3)tfSynonyms→4)geneCodingForTF\nRDB1→FlhDC→FlhD4C2, Flh→flhD;flhC;\n"
    assert rows(read_regulators(file(text))) == [("FlhDC", "flhD|flhC", "FlhD4C2|Flh")]
    units = (
        "1)tuId→2)tuName→3)operonId→4)operonName→5)tuGenes\n"
        "T1→ab→O1→abc→a1;b1;\nT2→bc→O1→abc→b1;c1;\nT3→→O2→→d1;\n"
    )
    operons = "1)operonId→2)operonName→6)numberOfGenes→7)operonGenes\nO1→abc→3→a1;b1;c1\nO2→→1→d1\n"
    for text in (units, operons):
        assert rows(read_operons(file(text))) == [
            ("a1", "abc"),
            ("b1", "abc"),
            ("c1", "abc"),
            ("d1", "O2"),
        ]
