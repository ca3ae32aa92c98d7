"""Words, missing values and other species' symbols that are spelled like a human gene's alias."""

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.errors import InputError
from pucore.tasks.gene_lists import list_changes, list_task, match_list, report_lines

ATG = ["ATG3", "ATG5", "ATG7", "ULK1"]


@pytest.fixture(scope="module")
def human():
    return pucore.load("human")


def told(report):
    return " ".join(report_lines(report))


def test_a_mouses_symbol_is_never_an_alias_that_is_spelled_alike(human):
    report = match_list(human, "Hk1 Pfkm Aldoa Gapdh Gpi1 Fh1 Sis Hc")
    assert report.genes == ["HK1", "PFKM", "ALDOA", "GAPDH"]
    assert "look like mouse or rat symbols" in told(report)
    assert (
        "Gpi1: It looks like a mouse's symbol, and is only spelled like an alias of PIGQ"
        in told(report)
    )
    assert match_list(human, [*ATG, "Gpi1"]).genes == ATG


def test_a_human_open_reading_frames_old_name_is_no_mouses(human):
    report = match_list(human, "C11orf30 C17orf70 C1orf86 BRCA2")
    assert report.genes == ["EMSY", "FAAP100", "FAAP20", "BRCA2"]
    assert "mouse" not in told(report)


def test_an_alias_is_named_with_the_gene_that_it_became(human):
    report = match_list(human, "atg3 atg5 her2 trail")
    assert report.genes == ["ATG3", "ATG5", "ERBB2", "TNFSF10"]
    assert "another case: her2 as ERBB2, trail as TNFSF10" in list_changes(report)[0]
    exact = match_list(human, "ATG3 HER2 ensg00000141510")
    assert not list_changes(exact)
    assert told(exact).endswith("Read 1 name by an alias: HER2 as ERBB2.")


def test_a_yeast_proteins_name_is_its_genes():
    report = match_list(pucore.load("yeast"), "Cdc28 Sgs1 Srb10")
    assert len(report.genes) == 3
    assert "Srb10 as SSN3" in told(report)


@pytest.mark.parametrize(
    "missing", ["nan", "NaN", "NAN", "Inf", "NA", "N/A", "#N/A", "<NA>", "None"]
)
@pytest.mark.parametrize("between", ["\n", ", "])
def test_a_missing_value_is_no_gene(human, missing, between):
    report = match_list(human, between.join([*ATG[:2], missing, *ATG[2:]]))
    assert [match.gene for match in report.matches] == ATG
    assert "Left out 1 missing value" in told(report)


@pytest.mark.parametrize("missing", [np.nan, None, pd.NA])
def test_a_missing_value_from_python_is_no_gene(human, missing):
    assert [match.gene for match in match_list(human, [*ATG, missing]).matches] == ATG


@pytest.mark.parametrize(
    "heading", ["hits", "Hits", "HITS", "up", "top", "set", "rank", "Type", "my_screen"]
)
def test_a_heading_is_no_gene(human, heading):
    assert [m.gene for m in match_list(human, "\n".join([heading, *ATG])).matches] == ATG


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("SET\nATG3\nATG5", "SET"),
        ("Set\nAtg3\nAtg5", "SET"),
        ("Myc\nATG3\nATG5", "MYC"),
        ("trail\natg3\natg5", "TNFSF10"),
        ("RANK\nATG3\nATG5", "TNFRSF11A"),
    ],
)
def test_a_first_gene_is_no_heading(human, text, first):
    assert match_list(human, text).genes == [first, "ATG3", "ATG5"]


def test_words_and_counts_among_the_names_are_no_genes(human):
    assert (
        match_list(
            human, "ATG3 ATG5 went up in 2 of 3, as did ATG7 ULK1 BECN1 FANCA FANCB FANCC FANCE"
        ).genes[:4]
        == ATG
    )


def test_dots_are_read_as_r_meant_them(human):
    report = match_list(human, "HLA.A HLA.DRA NKX2.1 MT.CO1 TAP1 TAP1.1")
    assert report.genes == ["HLA-A", "HLA-DRA", "NKX2-1", "MT-CO1", "TAP1"]
    assert "HLA.A as HLA-A" in list_changes(report)[0]


@pytest.mark.parametrize(
    "date",
    ["Sept 2", "2 Sep", "2-Sep", "September 2", "Sep 2, 2024", "9/2/2024", "2024-09-02 00:00:00"],
)
@pytest.mark.parametrize("between", ["\n", ", ", " "])
def test_a_date_stays_whole_and_the_likeliest_gene_is_offered_first(human, date, between):
    report = match_list(human, between.join([*ATG[:2], date, *ATG[2:]]))
    assert report.genes == ATG
    assert [(match.text, match.candidates[0]) for match in report.problems] == [(date, "SEPTIN2")]


@pytest.mark.parametrize(
    "text",
    [
        "7157 672 675 5682 5683 5684 5685 5686 1 2",
        "GeneID\n7157\n672\n675\n5682\n5683\n5684\n5685\n5686\n1\n2",
        "TP53 672 BRCA2 PSMA1 PSMA2 5684 PSMA4 PSMA5 A1BG A2M",
    ],
)
def test_entrez_ids_are_genes(human, text):
    assert list_task(human, match_list(human, text)).positive.sum() == 10


@pytest.mark.parametrize("numbers", [range(50), range(300, 20_000, 397)])
def test_numbers_that_are_ids_only_by_chance_are_refused(human, numbers):
    with pytest.raises(InputError, match="row numbers or counts"):
        list_task(human, match_list(human, "\n".join(map(str, numbers))))


def test_scores_by_gene_are_a_scored_table(human):
    scores = dict(zip(human.genes.index[:40], [9, 8, 7, *np.linspace(-1, 1, 37)], strict=True))
    for given in (scores, pd.Series(scores)):
        assert match_list(human, given).genes == list(scores)[:3]


def test_a_cut_for_plain_ids_is_refused(human):
    with pytest.raises(InputError, match=r"A cut was given \(max_p\)"):
        match_list(human, ATG, pucore.Cut(max_p=0.01))
