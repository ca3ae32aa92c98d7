import io

import numpy as np
import pandas as pd
import pytest

from pucore.errors import InputError
from pucore.formats.expression import read_expression, read_features
from pucore.formats.layout import Layout
from tests.formats.samples import IDS, NAMES, knowing, known, said

SAMPLES = ["heat", "cold", "salt"]
VALUES = np.random.default_rng(0).normal(size=(6, 3)).round(2)
FRAME = pd.DataFrame(VALUES, pd.Index(IDS, name="gene"), SAMPLES)
BARE = FRAME.rename_axis(None)
COUNTS = pd.DataFrame(np.arange(18).reshape(6, 3) ** 3, FRAME.index, SAMPLES)


def workbook(frame, **options):
    content = io.BytesIO()
    frame.to_excel(content, **options)
    return content.getvalue()


def pcl():
    frame = FRAME.rename_axis("YORF")
    frame.insert(0, "GWEIGHT", 1)
    frame.insert(0, "NAME", NAMES)
    header, body = frame.to_csv(sep="\t").split("\n", 1)
    return f"{header}\nEWEIGHT→→→1→1→1\n{body}"


def geo(table):
    preamble = '!Series_title→"Stress"\n\n!Sample_title→"a"→"b"→"c"\n!series_matrix_table_begin\n'
    return f"{preamble}{table}!series_matrix_table_end\n"


LONG = FRAME.reset_index().melt("gene", var_name="sample")
SAVED = {
    "pandas.csv": FRAME.to_csv(),
    "no-corner.csv": BARE.to_csv(),
    "no-header.tsv": FRAME.to_csv(sep="\t", header=False),
    "numbered-rows.csv": FRAME.reset_index().to_csv(),
    "numbered-twice.csv": FRAME.reset_index().reset_index(names="Unnamed: 0").to_csv(),
    "numbered-as-id.csv": FRAME.reset_index().assign(ID=range(1, 7)).to_csv(index=False),
    "write-csv2.csv": BARE.to_csv(sep=";", decimal=",", quoting=2).replace('"', ""),
    "write-table.txt": BARE.to_csv(sep=" ", quoting=2, index_label=False),
    "write-table.tsv": BARE.to_csv(sep="\t", index_label=False),
    "decimal-commas.tsv": FRAME.to_csv(sep="\t", decimal=","),
    "decimal-commas.txt": FRAME.to_csv(sep=" ", decimal=","),
    "quoted-decimal-commas.csv": FRAME.to_csv(decimal=","),
    "printed.txt": BARE.to_string(),
    "exponents.csv": FRAME.to_csv(float_format="%.2E"),
    "typographic-minus.csv": FRAME.to_csv().replace("-", "−"),
    "description.csv": FRAME.assign(description="a kinase, probably").to_csv(),
    "description-first.tsv": FRAME.reset_index()
    .set_axis(["what a gene does"] * 6)
    .to_csv(sep="\t", index_label="about"),
    "symbols.csv": FRAME.assign(symbol=NAMES).to_csv(),
    "ids-last.csv": FRAME.assign(locus=IDS).to_csv(index=False),
    "title.csv": "Table S2: log ratios,,,\nExported,2024-01-05,,\n,,,\n" + FRAME.to_csv(),
    "two-headers.csv": ",wild type,wild type,mutant\n" + FRAME.to_csv(),
    "times-under-groups.csv": ",wt,wt,mutant\n" + FRAME.to_csv(header=["0", "10", "0"]),
    "times-under-names.csv": FRAME.to_csv().replace("salt\n", "salt\nTime,0,10,20\n"),
    "write-table-numbered.tsv": BARE.to_csv(
        sep="\t", index_label=False, header=["sample1", "sample2", "sample3"]
    ),
    "kept-from-excel.csv": FRAME.rename(index='="{}"'.format).to_csv(quoting=3),
    "summary-rows.csv": FRAME.to_csv() + "Total,1,2,3\nMean,1,2,3\n\nSource: our arrays\n",
    "book.xlsx": workbook(FRAME),
    "offset-book.xlsx": workbook(FRAME, startrow=2, startcol=1),
    "transposed.csv": FRAME.T.to_csv(),
    "transposed-in-a-spreadsheet.csv": FRAME.T.to_csv(index_label="gene"),
    "transposed-with-groups.csv": FRAME.T.assign(group=["a", "a", "b"]).to_csv(),
    "transposed-without-names.csv": FRAME.T.to_csv(index=False),
    "long.csv": LONG.to_csv(index=False),
    "long-by-gene.tsv": LONG.sort_values("gene", kind="stable").to_csv(sep="\t"),
    "arrays.pcl": pcl(),
    "arrays.gct": "#1.2\n6→3\n"
    + FRAME.assign(Description="na")[["Description", *SAMPLES]].to_csv(
        sep="\t", index_label="Name"
    ),
    "GSE1.txt": geo(FRAME.to_csv(sep="\t", index_label="ID_REF", quoting=2)),
}


@pytest.mark.parametrize("guide", [None, known, knowing()], ids=["alone", "known", "unknown"])
@pytest.mark.parametrize("name", SAVED)
def test_every_form_gives_the_same_matrix(file, name, guide):
    frame = read_expression(file(SAVED[name], name), known=guide).data
    assert frame.index.tolist() == IDS
    np.testing.assert_allclose(frame, VALUES, atol=1e-6)


@pytest.mark.parametrize("corner", ["", "gene", "time"])
@pytest.mark.parametrize("times", [("0", "10", "20"), ("0 min", "10 min", "20 min")])
def test_samples_may_be_named_by_time(file, corner, times):
    text = FRAME.set_axis(times, axis=1).to_csv(index_label=corner or " ")
    frame = read_expression(file(text)).data
    assert (tuple(frame.columns), frame.index.tolist()) == (times, IDS)


def test_entrez_numbers_are_ids(file):
    ids = ["7157", "4609", "1", "10", "672", "2"]
    for header in (True, False):
        frame = read_expression(file(FRAME.set_axis(ids).to_csv(header=header))).data
        assert frame.index.tolist() == ids


def test_a_lone_table_has_its_genes_along_the_much_longer_axis(file):
    names = [f"ab{letter}{number}" for letter in "CDEF" for number in range(5)]
    wide = pd.DataFrame(np.arange(60).reshape(3, 20) / 7, SAMPLES, names)
    path = file(wide.to_csv())
    assert read_expression(path).data.index.tolist() == names
    assert "Genes are in columns, since there are 20" in said(read_expression(path))
    assert read_expression(path, genes_in="rows").data.index.tolist() == SAMPLES
    assert read_expression(path, known=knowing(*SAMPLES)).data.index.tolist() == SAMPLES


def test_accessions_are_samples_however_many_there_are(file):
    wide = pd.DataFrame(np.ones((2, 40)) / 3, ["thrA", "thrB"], [f"GSM{at}" for at in range(40)])
    assert read_expression(file(wide.to_csv())).data.shape == (2, 40)


def test_repeats_are_averaged_and_constants_and_gaps_reported(file):
    text = "gene,a,b,c\nA1,1,2,\nA1,3,NA,5\nB1,4,4,4\nC1,,#N/A,-\nD1,-inf,1,2\n"
    reading = read_expression(file(text))
    np.testing.assert_array_equal(reading.data, [[2, 2, 5], [4, 4, 4], [np.nan, 1, 2]])
    for words in ("1 repeated gene: A1", "one value throughout: B1", "no values: C1", "1 value"):
        assert words in said(reading)


def test_a_gene_repeated_among_the_columns_is_averaged(file):
    text = "sample,YAL001C,YAL002W,YAL001C\nheat,1,2,3\nheat,5,6,7\n"
    frame = read_expression(file(text)).data
    assert frame.to_dict("list") == {"heat": [2, 2], "heat (2)": [6, 6]}


def feature_counts():
    places = {"Chr": "I;I", "Start": "1;90", "End": 150, "Strand": "+;+", "Length": 120}
    frame = COUNTS.assign(**places)[[*places, *SAMPLES]].rename_axis("Geneid")
    return '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a"\n' + frame.to_csv(sep="\t")


@pytest.mark.parametrize(
    "text",
    [
        COUNTS.to_csv(),
        COUNTS.map("{:,}".format).to_csv(),
        COUNTS.map("{:,}".format).to_csv(sep="\t").replace(",", "\xa0"),
        COUNTS.to_csv(sep="\t", header=False) + "__no_feature→9→9→9\n",
        feature_counts(),
    ],
    ids=["plain", "thousands commas", "thousands spaces", "HTSeq", "featureCounts"],
)
def test_counts_are_log_scaled_and_the_report_says_so(file, text):
    reading = read_expression(file(text))
    np.testing.assert_allclose(reading.data, np.log2(COUNTS + 1), rtol=1e-6)
    assert "were log-scaled" in said(reading)


def test_log_scaling_can_be_refused_and_never_touches_features_or_logarithms(file):
    counts = file(COUNTS.to_csv())
    np.testing.assert_array_equal(read_expression(counts, log=False).data, COUNTS)
    np.testing.assert_array_equal(read_features(counts).data, COUNTS)
    np.testing.assert_allclose(read_expression(file((FRAME + 9).to_csv())).data, VALUES + 9)
    with pytest.raises(InputError, match="negative"):
        read_expression(file(FRAME.to_csv()), log=True)


def test_an_ambiguous_mark_is_asked_about(file):
    path = file("gene;a;b\nA1;1.234;12\nB1;7;2.500\n")
    with pytest.raises(InputError, match=r"1\.234 could have a decimal mark or a thousands mark"):
        read_expression(path)
    assert read_features(path, layout=Layout(decimal=",")).data.loc["A1", "a"] == 1234


def test_hundreds_of_values_with_three_decimals_are_not_thousands(file):
    values = pd.DataFrame(np.linspace(4, 14, 240).reshape(6, 40), FRAME.index).add_prefix("s")
    text = values.to_csv(sep="\t", decimal=",", float_format="%.3f")
    np.testing.assert_allclose(read_expression(file(text)).data, values, atol=1e-3)


FAULTS = {
    "a word among numbers": (FRAME.to_csv() + "YAL009W,1,low,2\n", "'low'.*'cold'.*'YAL009W'"),
    "a word in the first row": ("gene,a\nA1,low\nB1,1.5\nC1,2.5\nD1,3\n", "'low' is not a number"),
    "a column of bounds": ("gene,a,b\nA1,<0.1,1\nB1,<0.1,2\n", "'<0.1' is not a number"),
    "mixed decimal marks": ("gene;a;b\nA1;1,5;2,5\nB1;0,5;1.25\n", "'1.25' is not a number"),
    "unquoted decimal commas": (FRAME.to_csv().replace(".", ","), "more cells than the header"),
    "a gap between spaces": (FRAME.to_csv(sep=" ") + "YAL009W 1  2\n", "YAL009W' has fewer cells"),
    "a cut-off file": (FRAME.to_csv()[:-9], "cut off"),
    "no ids": (pd.concat([FRAME] * 3).to_csv(index=False), "should hold gene ids"),
    "no numbers": ("gene,name\nYAL001C,TFC3\n", "no column of numbers"),
    "probes": (geo('"ID_REF"→"GSM1"\n"1007_s_at"→7.5\n"1053_at"→8.1\n'), "microarray probes"),
    "numbered probes": (geo('"ID_REF"→"GSM1"\n1→7.5\n2→8.1\n'), "microarray probes"),
    "an empty GEO table": (geo('"ID_REF"→"GSM1"→"GSM2"\n'), "empty table.*supplementary"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(file, fault):
    text, cause = FAULTS[fault]
    with pytest.raises(InputError, match=cause):
        read_expression(file(text))


def test_a_geo_preamble_may_be_longer_than_the_table(file):
    preamble = f"!Sample_protocol→{'words ' * 20_000}\n" * 15
    assert read_expression(file(preamble + SAVED["GSE1.txt"])).data.shape == (6, 3)
