import pytest

from pucore.errors import InputError
from pucore.formats.cut import Cut
from pucore.formats.lists import parse_gene_list
from tests.formats.samples import IDS, known, said

#: Up, down, small, not significant, untested, and only in one condition.
RESULTS = [(2, 0.001), (-2, 0.01), (0.5, 0.01), (3, 0.6), (2, "NA"), ("Inf", 0.04)]


def table(header, row):
    def folds(change):
        ratio = 2 ** float(change)
        return ratio, ratio if ratio > 1 else -1 / ratio

    lines = (
        row.format(gene, fc, p, *folds(fc)) for gene, (fc, p) in zip(IDS, RESULTS, strict=True)
    )
    return "\n".join([header, *lines])


DESEQ = table('"",baseMean,log2FoldChange,stat,pvalue,padj', "{0},90.5,{1},3.1,0.0001,{2}")
WRITTEN = {
    "DESeq2": DESEQ,
    "write.table": table('"logFC" "logCPM" "PValue" "FDR"', '"{0}" {1} 5.1 0.0001 {2}'),
    "limma": table("ID\tlogFC\tP.Value\tadj.P.Val", "{0}\t{1}\t0.0001\t{2}"),
    "a German spreadsheet": table("Table S2\n\nGene;log2 FC;FDR", "{0};{1};{2}").replace(".", ","),
    "ratios": table("gene,Fold change,q-value", "{0},{3},{2}"),
    "signed folds": table("gene,FC,Adjusted p-value", "{0},{4},{2}"),
    "two contrasts": table("gene,b_log2FC,a_log2FC,a_padj,b_padj", "{0},0,{1},{2},0.9"),
}


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("writer", WRITTEN)
def test_a_whole_table_gets_the_usual_cut_and_says_so(writer, guide):
    reading = parse_gene_list(WRITTEN[writer], guide)
    assert reading.data == [IDS[0], IDS[1], IDS[5]]
    assert "Kept 3 of the table's 6 rows" in said(reading)
    assert "below 0.05 and" in said(reading)


@pytest.mark.parametrize(
    ("cut", "kept"),
    [
        (Cut(direction="up"), [0, 5]),
        (Cut(direction="down", min_log2fc=0), [1]),
        (Cut(min_log2fc=0), [0, 1, 2, 5]),
        (Cut(max_p=0.005), [0]),
        (Cut(p_column="pvalue", min_log2fc=2.5), [3, 5]),
        (Cut(max_p=1, min_log2fc=0), range(6)),
        (None, range(6)),
    ],
)
def test_a_chosen_cut(cut, kept):
    assert parse_gene_list(DESEQ, known, cut).data == [IDS[at] for at in kept]


def test_without_a_dataset_the_first_column_is_cut():
    assert parse_gene_list("a,b,padj\nA1,B1,0.5\nA2,B2,0.01").data == ["A2"]


def test_a_table_that_was_cut_already_is_kept_whole():
    assert parse_gene_list("\n".join(DESEQ.splitlines()[:4]), known).data == IDS[:3]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("TFC3 VPS8", {"max_p": 0.01}, "no column of p-values or fold changes"),
        ("gene,padj\nTFC3,0.5\nVPS8,0.01", {"direction": "up"}, "no column of them"),
        (DESEQ, {"p_column": "pad"}, "Did you mean 'padj'"),
        (DESEQ, {"p_column": "stat"}, "outside 0 to 1"),
        (DESEQ, {"max_p": 5}, "at most 1"),
        ("Gene,padj,Gene,padj\nTFC3,0.5,EFB1,0.01\nVPS8,0.01,SSA1,0.9", {}, "side by side"),
    ],
)
def test_a_cut_that_cannot_be_made_says_why(text, options, cause):
    with pytest.raises(InputError, match=cause):
        parse_gene_list(text, known, Cut(**options))
