import pandas as pd
import pytest

from pucore.datasets.gene_ids import GeneMatcher
from pucore.errors import InputError

MATCHER = GeneMatcher(
    pd.DataFrame(
        [
            ("YAL001C", "TFC3", "FUN24|S000000001|HOG1"),
            ("YLR113W", "HOG1", "SSK3|TWIN"),
            ("YKL134C", "OCT1", "TWIN"),
            ("ENSG00000186205", "MARC1", ""),
            ("ENSG00000145416", "MARCH1", ""),
            ("FBgn1", "dl", ""),
            ("FBgn2", "Dl", ""),
            ("C01B10.4", "NA", ""),
        ],
        columns=["gene", "name", "aliases"],
    )
)


@pytest.mark.parametrize(
    ("text", "gene", "outcome"),
    [
        (" yal001c ", "YAL001C", "id"),
        ("4932.YAL001C", "YAL001C", "id"),
        ("SGD:S000000001", "YAL001C", "alias"),
        ("ENSG00000186205.12", "ENSG00000186205", "id"),
        ("hog1", "YLR113W", "name"),
        ("Dl", "FBgn2", "name"),
        ("NA", "C01B10.4", "name"),
        ("1-Oct", "YKL134C", "date"),
        ("2024-10-01 00:00:00", "YKL134C", "date"),
        ("DL", "", "ambiguous"),
        ("TWIN", "", "ambiguous"),
        ("1-Mar", "", "date"),
        ("C01B10.5", "", "unknown"),
    ],
)
def test_what_a_text_becomes(text, gene, outcome):
    assert MATCHER.match(text)[1:3] == (gene, outcome)


@pytest.mark.parametrize(
    ("text", "offer"),
    [("HOG11", "Did you mean HOG1"), ("1-Mar", "MARCH1.* or MARC1"), ("2-Sep", "date")],
)
def test_a_failure_offers_what_was_meant(text, offer):
    with pytest.raises(InputError, match=offer):
        MATCHER.gene(text)


def test_the_report_counts_each_text_once():
    report = MATCHER.report(["TFC3", "FUN24", "TFC3", "TWIN", "nothing"])
    assert report.genes == ["YAL001C"]
    assert report.summary() == "2 of 4 ids matched (1 by name, 1 by alias); 1 ambiguous, 1 unknown."
