import pytest

from pucore.errors import InputError
from pucore.formats.lists import parse_gene_list, read_gene_list
from pucore.formats.terms import read_folds, read_terms
from tests.formats.samples import known, rows, said, workbook

GENES = ["TFC3", "VPS8", "EFB1", "SSA1"]
PASTED = {
    "lines": "TFC3\r\nVPS8\r\n\r\nEFB1\r\nSSA1",
    "anyhow": " TFC3, VPS8;EFB1\tSSA1\xa0",
    "two a line": "TFC3, VPS8\nEFB1, SSA1\n",
    "a sentence": "TFC3, VPS8, EFB1 and SSA1.",
    "Python": "['TFC3', 'VPS8', 'EFB1', 'SSA1']",
    "R": 'c("TFC3", "VPS8", "EFB1", "SSA1")',
    "R's console": '[1] "TFC3" "VPS8"\n[3] "EFB1" "SSA1"',
    "R's write.csv": '"","x"\n"1","TFC3"\n"2","VPS8"\n"3","EFB1"\n"4","SSA1"\n',
    "R's write.table": '"x"\n"1" "TFC3"\n"2" "VPS8"\n"3" "EFB1"\n"4" "SSA1"\n',
    "pandas": ",0\n0,TFC3\n1,VPS8\n2,EFB1\n3,SSA1\n",
    "bullets": "My hits:\n- TFC3\n• VPS8\n3. EFB1\n4) SSA1",
    "enrichment": "TFC3/VPS8/EFB1|SSA1",
    "a heading": "# from the screen\nGene name\nTFC3\nVPS8\nEFB1\nSSA1",
    "a title": "Table S1\n\nGene\nTFC3\nVPS8\nEFB1\nSSA1",
    "a table": "log2FC,gene,remark\n1.5,TFC3,went up\n2,VPS8,\n-1,EFB1,went down\n3,SSA1,so so",
    "ids with gaps": "ORF\tGene\tlog2FC\n\tTFC3\t2\n#N/A\tVPS8\t1\n\tEFB1\t3\n-\tSSA1\t1",
    "blocks": "Gene\tFC\tGene\tFC\nTFC3\t2\tVPS8\t1.5\nEFB1\t3\tSSA1\t1.2",
    "a bare table": "TFC3\t1,5\nVPS8\t2\nEFB1\t-1\nSSA1\t0,3",
}


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("form", PASTED)
def test_ids_may_be_separated_in_any_way(form, guide):
    assert parse_gene_list(PASTED[form], guide).data == GENES


def test_odd_names_stay_whole_and_unknown_ones_stay_for_the_report():
    names = ["SET1", "ARG5,6", "MF(ALPHA)1", "IMP2'", "NA", "1-Oct", "nonsense"]
    for between in ("\n", ", ", " "):
        assert parse_gene_list(between.join(names), known).data == names


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (
            "TFC3, VPS8, RPN44\nEFB1, SSA1, RPT44\nERP2, FUN14, X1",
            "TFC3 VPS8 RPN44 EFB1 SSA1 RPT44 ERP2 FUN14 X1",
        ),
        ("TFC3\t\nVPS8\t\nEFB1\t1.5\nSSA1\t2\nERP2\t3", "TFC3 VPS8 EFB1 SSA1 ERP2"),
        ("ORF,Gene,n\nYAL001C,TFC3,1\n,VPS8,2\nYAL003W,,3\nY0,SSA1,4", "YAL001C VPS8 YAL003W SSA1"),
        ("YAL001C\tTFC3\nYAL002W\tVPS8\nYAL003W\tEFB1", "YAL001C YAL002W YAL003W"),
    ],
)
def test_every_gene_of_a_ragged_list_is_found_once(text, ids):
    assert parse_gene_list(text, known).data == ids.split()


def test_repeats_are_named():
    reading = parse_gene_list("TFC3 VPS8 TFC3")
    assert reading.data == ["TFC3", "VPS8"]
    assert "more than once: TFC3" in said(reading)


@pytest.mark.parametrize("text", ["", " ,\n", "Gene\n", "# nothing yet"])
def test_a_list_without_ids_is_refused(text):
    with pytest.raises(InputError, match="no gene ids"):
        parse_gene_list(text)


def test_a_list_may_be_a_workbook(file):
    sheet = [("Gene", "Score"), *((gene, 0.5) for gene in GENES)]
    assert read_gene_list(file(workbook(hits=sheet), "hits.xlsx"), known).data == GENES


@pytest.mark.parametrize(
    "text",
    [
        "GO:0004672\ngo:0016301\nGO:0004672\n",
        "GO:0004672, GO:0016301",
        "GO:0004672 protein kinase, any\nGO:0016301 kinase\n",
        "name→term→genes\nprotein kinase→GO:0004672→12\nkinase→GO_0016301→30\n",
    ],
)
def test_terms_by_id(file, text):
    assert read_terms(file(text)).data == ["GO:0004672", "GO:0016301"]


def test_terms_by_name_keep_their_commas_and_spaces(file):
    names = ["hydrolase activity, acting on esters", "ATPase activity, coupled"]
    assert read_terms(file("\n".join(names))).data == names


@pytest.mark.parametrize(
    "text", ["gene→fold\nA1→0\nB1→1\nC1→NA\n", "A1,0.0\nB1,1.0\n", "fold;gene\nx;A1\ny;B1\n"]
)
def test_folds(file, text):
    assert rows(read_folds(file(text))) == [("A1", 0), ("B1", 1)]


@pytest.mark.parametrize(
    ("text", "cause"), [("A1,0\nA1,1\n", "only one fold, unlike A1"), ("A1,0\nB1,0\n", "two folds")]
)
def test_folds_that_cannot_test_anything_are_refused(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_folds(file(text))
