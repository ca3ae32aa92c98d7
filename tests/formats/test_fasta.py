import pytest

from pucore.errors import InputError
from pucore.formats.publishers.fasta import read_promoters, read_proteins
from tests.formats.samples import knowing, rows, said


def test_sequences_are_cleaned(file):
    text = "; a comment\r\n>YAL001C TFC3 SGDID:S1\r\nmkv lle\r\n\r\n61 EW-Q*\r\n>empty\r\n"
    reading = read_proteins(file(text))
    assert rows(reading) == [("YAL001C", "MKVLLEEWQ")]
    assert "no sequence: empty" in said(reading)


@pytest.mark.parametrize(
    ("title", "guide", "gene"),
    [
        ("sp|P34111|TFC3_YEAST Factor tau OS=S. cerevisiae GN=TFC3 PE=1", None, "TFC3"),
        ("sp|P34111|TFC3_YEAST Factor tau GN=TFC3", knowing("P34111"), "P34111"),
        ("sp|P34111-2|TFC3_YEAST Isoform 2", None, "P34111"),
        ("ENSP01.2 pep gene:ENSG07.3 gene_symbol:MYC", None, "ENSG07"),
        ("ENSP01.2 pep gene:ENSG07.3 gene_symbol:MYC", knowing("MYC"), "MYC"),
        ("lcl|NC_1_prot_2 [gene=thrA] [locus_tag=b0002]", None, "b0002"),
        ("AT1G01010.2 | NAC domain", knowing("AT1G01010"), "AT1G01010"),
        ("C01B10.4", None, "C01B10.4"),
    ],
)
def test_the_gene_is_found_in_the_title(file, title, guide, gene):
    assert rows(read_proteins(file(f">{title}\nMKVLLE\n"), guide)) == [(gene, "MKVLLE")]


def test_the_longest_isoform_is_kept(file):
    isoforms = enumerate(["MKV", "MKVLLE", "MKVL"], 1)
    reading = read_proteins(file("".join(f">sp|P1-{n}|X GN=MYC\n{s}\n" for n, s in isoforms)))
    assert rows(reading) == [("MYC", "MKVLLE")]
    assert "several: MYC" in said(reading)


def test_promoters_are_dna(file):
    assert rows(read_promoters(file(">a\nacgtuacgtacgtR\n"))) == [("a", "ACGTTACGTACGTN")]


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_proteins, ">a\natgcgtNNacgt\n", "DNA or RNA sequences, not proteins"),
        (read_proteins, f">a\n{'MKVLLE' * 30}\n>b\n{'ATGC' * 15}\n", "DNA or RNA, not protein: b"),
        (read_promoters, ">a\nMKVLLE\n", "should be DNA"),
        (read_proteins, "gene,sequence\na,MKV\n", "not FASTA"),
        (read_proteins, ">a\n>b\n", "no sequences"),
    ],
)
def test_a_fault_is_named(file, read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(file(text))
