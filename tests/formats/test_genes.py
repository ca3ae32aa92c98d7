import pytest

from pucore.errors import InputError
from pucore.formats.genes import read_genes
from pucore.formats.operons import read_operons
from pucore.formats.positions import read_positions
from tests.formats.samples import rows

SGD = (
    "S000000001→ORF→Verified→YAL001C→TFC3→TSV115|FUN24→chr 1→→1→900→101→C→→2011→1996→A TF\n"
    "S000030735→CDS→→→→→YAL001C→→1→900→101→C→→2011→1996→\n"
    "S000006521→tRNA_gene→→tA(UGC)A→TGA1→→chromosome 1→→1→1001→1072→W→→2011→2000→A tRNA\n"
)
GFF = (
    "##gff-version 3\nI→SGD→region→1→9000→.→+→.→ID=I\n"
    "I→SGD→gene→101→900→.→-→.→ID=gene-1;Name=TFC3;gene_biotype=protein_coding;locus_tag=YAL001C\n"
    "I→SGD→CDS→101→900→.→-→0→Parent=gene-1\n##FASTA\n>I\nACGT\n"
)
TABLES = {
    "plain": "gene,name,aliases\nYAL001C,TFC3,FUN24\n",
    "no header": "YAL001C→TFC3→FUN24→a transcription factor\n",
    "symbol first": "Symbol;Systematic name;Synonyms\nTFC3;YAL001C;FUN24\n",
    "NCBI": "#tax_id→GeneID→Symbol→LocusTag→Synonyms→description→type_of_gene\n"
    "559292→851262→TFC3→YAL001C→FUN24→a transcription factor→protein-coding\n",
    "BioMart": "Gene stable ID,Gene name,Gene Synonym,Gene type\n"
    "YAL001C,TFC3,TSV115,protein_coding\nYAL001C,TFC3,FUN24,protein_coding\n",
    "SGD": SGD,
}


@pytest.mark.parametrize("source", TABLES)
def test_ids_are_systematic_with_names_and_aliases_beside_them(file, source):
    gene = read_genes(file(TABLES[source])).data.iloc[0]
    assert (gene["gene"], gene["name"]) == ("YAL001C", "TFC3")
    assert "FUN24" in gene["aliases"].split("|")


def test_feature_types_tell_which_genes_code_for_protein(file):
    assert rows(read_genes(file(SGD)), "gene", "coding") == [("YAL001C", True), ("tA(UGC)A", False)]
    assert rows(read_genes(file(GFF)), "gene", "name", "coding") == [("YAL001C", "TFC3", True)]
    assert "coding" not in read_genes(file("gene,type\nYAL001C,Verified\n")).data


def test_a_long_name_is_a_description(file):
    text = "hgnc_id→symbol→name→locus_group→entrez_id\n"
    text += "HGNC:7553→MYC→MYC proto-oncogene→protein-coding gene→4609\n"
    genes = read_genes(file(text), id_column="symbol")
    assert rows(genes) == [
        ("MYC", "", "HGNC:7553|4609", "MYC proto-oncogene", "protein-coding gene", True)
    ]


def test_na_is_a_name_once_and_a_gap_when_r_repeats_it(file):
    assert rows(read_genes(file("id,symbol\nFB1,NA\nFB2,w\n")), "name") == [("NA",), ("w",)]
    assert rows(read_genes(file("id,symbol\nFB1,NA\nFB2,NA\n")), "name") == [("",), ("",)]


@pytest.mark.parametrize(
    "text",
    [
        "gene,operon\naraA,araBA\naraB,ARABA\nfur,fur\n",
        "operon→genes\naraBA→araB,araA\nfur→fur\n",
        "# Columns\naraBA→65855→70048→reverse→2→araB,araA\nfur→710→900→reverse→1→fur\n",
    ],
    ids=["a row a gene", "a row an operon", "RegulonDB"],
)
def test_operons(file, text):
    assert rows(read_operons(file(text))) == [("araA", "araBA"), ("araB", "araBA"), ("fur", "fur")]


def test_a_gene_in_two_operons_joins_the_larger(file):
    operons = read_operons(file("gene,operon\naraA,small\naraA,large\naraB,large\n"))
    assert rows(operons) == [("araA", "large"), ("araB", "large")]


@pytest.mark.parametrize(
    "text",
    [
        SGD,
        GFF,
        'I→ensembl→gene→101→900→.→-→.→gene_id "YAL001C"; gene_name "TFC3";\n',
        "I→100→900→YAL001C→0→-\n",
        "strand,stop,start,locus_tag\n-1,9.0e2,101.0,YAL001C\n",
        "YAL001C,I,900,101,reverse\n",
    ],
    ids=["SGD", "GFF", "GTF", "BED", "named", "bare"],
)
def test_positions_count_from_one(file, text):
    found = rows(read_positions(file(text)), "gene", "start", "end", "strand")
    assert found[0] == ("YAL001C", 101, 900, "-")


def test_positions_may_have_thousands_marks_but_need_a_strand(file):
    text = "gene;start;end;strand\nthrA;1.234.567;1 300 000;+\n"
    assert rows(read_positions(file(text)), "start", "end") == [(1_234_567, 1_300_000)]
    with pytest.raises(InputError, match="no column for strand"):
        read_positions(file("gene,start,end\nthrA,1,9\n"))
