"""The Gene list page, the commands and Python take the same hits from a tool's table."""

import pytest

import pucore
from tests.apps import open_page, words
from tests.simulated import GENES

pytestmark = [
    pytest.mark.usefixtures("saved_toy"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]

MARKERS = "gene,avg_log2FC,p_val_adj,cluster\n" + "".join(
    f"{gene},{2 if at % 20 < 8 else -2},0.001,{'TB'[at // 20]} cells\n"
    for at, gene in enumerate(GENES[40:80])
)
SCORED = "gene,z\n" + "".join(
    f"{gene},{at - 45 if 50 <= at < 60 else (at % 11 - 5) / 10}\n" for at, gene in enumerate(GENES)
)
PANEL = "gene,rating\n" + "".join(
    f"{gene},{('Green', 'Amber', 'Red')[at // 5]}\n" for at, gene in enumerate(GENES[50:65])
)
SCREEN = "id,neg|fdr,pos|fdr\n" + "".join(
    f"{gene},{0.001 if 50 <= at < 55 else 0.9},{0.001 if 55 <= at < 62 else 0.9}\n"
    for at, gene in enumerate(GENES)
)


def uploaded(text):
    app = open_page("gene_list", dataset="toy")
    return app.file_uploader[0].upload("table.csv", text.encode()).run()


def control(app, label):
    widgets = (*app.selectbox, *app.number_input, *app.multiselect, *app.checkbox)
    return next(widget for widget in widgets if widget.label == label)


def test_no_cluster_is_taken_until_one_is_chosen():
    app = uploaded(MARKERS)
    assert "2 clusters in the column 'cluster': T cells, B cells" in words(app.warning)
    assert "known genes" not in words(app.markdown)


@pytest.mark.parametrize(
    ("text", "label", "value", "cut", "options", "genes"),
    [
        (MARKERS, "Cluster", "B cells", {"group": "B cells"}, ("--group", "B cells"), GENES[60:68]),
        (MARKERS, "Every row", True, {"every_row": True}, ("--every-row",), GENES[40:80]),
        (SCORED, "Score at least", 10.0, {"min_score": 10}, ("--min-score", 10), GENES[55:60]),
        (
            PANEL,
            "Grade",
            ["green", "amber"],
            {"grades": ("green", "amber")},
            ("--grade", "green", "--grade", "amber"),
            GENES[50:60],
        ),
        (SCREEN, "Direction", "up", {"direction": "up"}, ("--direction", "up"), GENES[55:62]),
    ],
    ids=["cluster", "every row", "score", "grades", "side"],
)
def test_all_three_take_the_same_genes(
    run_cli, toy, tmp_path, text, label, value, cut, options, genes
):
    result = pucore.rank_genes("toy", text, cut=pucore.Cut(**cut))
    assert toy.genes.index[result.task.positive].tolist() == genes
    expected = result.table()["gene"].tolist()
    app = control(uploaded(text), label).set_value(value).run()
    shown = next(frame.value for frame in app.dataframe if "evidence" in frame.value)
    assert shown["gene"].tolist() == expected
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    _, out, _ = run_cli("rank", toy.folder, tmp_path / "table.csv", "--top", 5, *options)
    assert [line.split("\t")[0] for line in out.splitlines()[1:]] == expected[:5]
