"""Outcomes, pins and strikes stay with their question."""

import pytest

from pucore.formats.export import table_bytes
from tests.apps import downloads, open_page, words
from tests.simulated import GENES, module_term

pytestmark = pytest.mark.usefixtures("saved_toy")
SHEET = b"gene,outcome\nG062,yes\nG063,yes\nG070,no\n"


def listed(genes, app=None):
    app = app or open_page("gene_list", dataset="toy", view="shortlist")
    app.text_area(key="list_genes").set_value(" ".join(genes)).run()
    assert not app.exception
    return app


def named(elements, label):
    return next(one for one in elements if one.label == label)


def bring(app, content):
    box = next(one for one in app.file_uploader if "outcome column" in one.label)
    box.upload("bench.csv", content).run()


def mark(app, label, genes):
    named(app.multiselect, label).set_value(genes).run()


def picks(app):
    table = app.dataframe[-1].value
    return table["name"][table["role"] == "Candidate"].tolist()


def test_all_is_kept_through_an_edited_list_and_set_aside_for_another():
    app = listed(GENES[50:62])
    bring(app, SHEET)
    struck, pinned = picks(app)[0], picks(app)[-1]
    mark(app, "Pin", [pinned])
    mark(app, "Strike", [struck])

    def assert_kept():
        assert "**2 confirmed** and **1 refuted**" in words(app.markdown)
        assert picks(app)[0] == pinned
        assert not {"sim62", "sim63", "sim70", struck} & set(picks(app))

    for genes in (GENES[50:63], GENES[50:55], [*GENES[50:62], "G290"]):
        listed(genes, app)
        assert_kept()
    app.text_area(key="list_negatives").set_value("G120").run()
    assert_kept()
    listed(GENES[150:162], app)
    assert "confirmed**" not in words(app.markdown)
    assert named(app.multiselect, "Pin").value == named(app.multiselect, "Strike").value == []
    assert "with sim50 and sim51 are kept, but not used here" in words(app.caption)
    named(app.button, "Use them here too").click().run()
    assert "**2 confirmed** and **1 refuted**" in words(app.markdown)
    listed(GENES[50:62], app)
    assert_kept()
    assert not {"pin", "strike"} & set(app.query_params)

    listed([*GENES[50:62], pinned], app)
    assert f"already known and so not picked: {pinned}" in words(app.info)
    assert len(picks(app)) == 20


def test_one_modules_sheet_is_refused_for_another(monkeypatch):
    offered = downloads(monkeypatch)
    app = listed([*GENES[50:70:2], *GENES[150:166:2], "G210"])
    named(app.button_group, "Candidates for").set_value(1).run()
    sheet = offered["module-1-10-genes-shortlist.csv"]().replace(b",,", b",no,", 1)
    named(app.button_group, "Candidates for").set_value(2).run()
    bring(app, sheet)
    assert "These outcomes are for module 1" in words(app.warning)
    named(app.button_group, "Candidates for").set_value(1).run()
    bring(app, sheet)
    assert "**0 confirmed** and **1 refuted**" in words(app.markdown)


def test_one_outcome_is_corrected_by_hand_or_by_a_later_sheet():
    app = open_page("gene_function", dataset="toy", term=module_term(8), view="shortlist")
    bring(app, SHEET)
    named(app.selectbox, "Outcome to correct").set_value("sim62: confirmed").run()
    named(app.button, "It was refuted").click().run()
    assert "**1 confirmed** and **2 refuted**" in words(app.markdown)
    named(app.selectbox, "Outcome to correct").set_value("sim70: refuted").run()
    named(app.button, "It was not tested").click().run()
    assert "**1 confirmed** and **1 refuted**" in words(app.markdown)
    bring(app, b"gene,outcome\nG063,no\n")
    assert "sim63 is now refuted" in words(app.info)
    assert "**0 confirmed** and **2 refuted**" in words(app.markdown)


def test_a_failed_control_is_not_offered_again_and_moves_are_told_once():
    app = open_page("gene_function", dataset="toy", term=module_term(2), view="shortlist")
    sheet = app.dataframe[-1].value[["role", "name"]].assign(outcome="refuted")
    failed = set(sheet["name"][sheet["role"] == "Positive control"])
    bring(app, table_bytes(sheet, "csv"))
    assert not failed & set(app.dataframe[-1].value["name"])
    assert "A positive control failed" in words(app.warning)
    assert "You confirmed 0 genes and refuted 20." in words(app.markdown)
    assert words(app.markdown).count("the top 20") == 1


@pytest.mark.parametrize(
    ("page", "key", "first", "second"),
    [
        ("gene_function", "term", module_term(2), module_term(11)),
        ("regulation", "regulator", "Reg2", "Reg3"),
    ],
)
def test_pins_and_strikes_stay_with_their_question(page, key, first, second):
    app = open_page(
        page, dataset="toy", view="shortlist", pin="G290", strike="sim9", **{key: first}
    )
    assert picks(app)[0] == "sim290"
    app.query_params[key] = second
    assert named(app.run().multiselect, "Pin").value == []
    assert not {"pin", "strike"} & set(app.query_params)
    app.query_params[key] = first
    assert picks(app.run())[0] == "sim290"
    assert named(app.multiselect, "Strike").value == ["sim9"]
    mark(app, "Pin", [])
    assert "pin" not in app.query_params
    app.query_params.update({key: second, "pin": "sim8"})
    assert picks(app.run())[0] == "sim8"


def test_pins_do_not_follow_to_another_organism():
    app = open_page("gene_function", dataset="toy", view="shortlist", pin="sim290")
    named(app.selectbox, "Dataset").set_value("yeast").run()
    assert not app.warning
    assert len(picks(app)) == 20
