import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pucore.errors import InputError
from pucore.formats.cells import Cells
from pucore.formats.layout import Layout
from pucore.formats.table import Table
from tests.formats.samples import read_table, rows, said

PAIRS = [("YAL001C", "TFC3"), ("YAL002W", "VPS8"), ("YAL003W", "EFB1")]
BODY = "YAL001C,TFC3\nYAL002W,VPS8\nYAL003W,EFB1\n"
CLEAN = "gene,name\n" + BODY

LAYOUTS = {
    "commas": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": CLEAN.replace(",", "    "),
    "bars": CLEAN.replace(",", "|"),
    "padding": CLEAN.replace(",", "\xa0, "),
    "no header": BODY,
    "commented header": "#" + CLEAN,
    "comments": "# made by a script, today\n" + CLEAN + "# the end\n",
    "title rows": "Table S1. Genes\n\n" + CLEAN,
    "title rows from a spreadsheet": "Table S1,\n,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n") + ",\n,\n",
    "empty margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,3\n",
    "two files joined": CLEAN.replace("YAL003W", "gene,name\nYAL003W"),
    "R write.csv": '"","gene","name"\n'
    + "".join(f'"{at}","{a}","{b}"\n' for at, (a, b) in enumerate(PAIRS, 1)),
    "R write.table": '"gene" "name"\n'
    + "".join(f'"{at}" "{a}" "{b}"\n' for at, (a, b) in enumerate(PAIRS, 1)),
    "R without names": "V1,V2\n" + BODY,
    "pandas without names": "0,1\n" + BODY,
    "pandas with its index": ",gene,name\n"
    + "".join(f"{at},{a},{b}\n" for at, (a, b) in enumerate(PAIRS)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_rows_of_the_clean_file(file, layout):
    assert rows(read_table(file(LAYOUTS[layout]))) == PAIRS


@pytest.mark.parametrize("first", ["SET1", "END3", "TFB1", "ID2", "NA"])
def test_a_gene_spelled_like_a_heading_stays_in_a_table_without_one(file, first):
    assert len(read_table(file(f"{first},YAL005C\n{BODY}")).data) == 4


def test_a_heading_is_told_from_ids_that_are_spelled_like_it(file):
    body = "TF1,gene1\nTF2,gene2\n"
    for text in (body, "TF,gene\n" + body):
        assert rows(read_table(file(text))) == [("TF1", "gene1"), ("TF2", "gene2")]
    assert len(read_table(file("YAL005C,pathway\n" + BODY)).data) == 4


def test_ids_stay_text(file):
    ids = ["NA", "007", "1e5", "nan", "TRUE", "2310009E13", "null"]
    table = read_table(file("gene,set\n" + "".join(f"{gene},a\n" for gene in ids)))
    assert table.data["gene"].tolist() == ids


def test_a_stray_quote_swallows_no_rows(file):
    table = read_table(file('gene→note\nYAL001C→"5 end\nYAL002W→3" long\nYAL003W→x\n'))
    assert table.data["gene"].tolist() == ["YAL001C", "YAL002W", "YAL003W"]


def test_quoted_line_breaks_survive_the_edges_of_blocks(file):
    text = "gene,note\n" + "".join(f'Y{at},"one\ntwo"\n' for at in range(1500))
    table = read_table(file(text)).data
    assert len(table) == 1500
    assert set(table["note"]) == {"one\ntwo"}


def test_the_layout_is_reported_and_can_be_overridden(file):
    path = file("Table S1\n\nleft;right\nYAL001C;TFC3\nYAL002W;VPS8\n")
    assert "separated by semicolons" in said(read_table(path))
    assert "Skipped 1 line above the data: Table S1" in said(read_table(path))
    assert read_table(path, Layout(header=True)).columns == ("left", "right")
    assert rows(read_table(path, Layout(header=False, skip_rows=4))) == [("YAL002W", "VPS8")]
    with pytest.raises(InputError, match="one character"):
        read_table(path, Layout(separator="::"))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.text('ab,;\t\n"', max_size=4), min_size=1, max_size=4), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_are_split_as_the_csv_module_joined_them(table, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(table)
    cells = Cells.split(text.getvalue(), separator)
    assert cells.rows() == [[c.strip() for c in r] for r in table]


def test_only_a_gff_file_ends_where_its_sequences_begin(file):
    table = Table(file("gene→remark\nA1→see ##FASTA\nB1→none\n"))
    assert table.read(["gene"])["gene"].tolist() == ["A1", "B1"]
