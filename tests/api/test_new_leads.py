"""Lists leave out what a gene has electronically, and say so."""

import io
from dataclasses import replace

import pandas as pd
import pytest

import pucore
from pucore.api.report import result_report
from pucore.formats.export import table_bytes
from tests.apps import downloads, open_page, words
from tests.cited import write_cited
from tests.simulated import ELECTRONIC, GENES, module_term

TERM = module_term(0)
LEFT_OUT = "Left out 1 gene that has the term already by unreviewed electronic annotation, IEA"
#: In the later release, an experiment has confirmed the electronic lead.
THEN = {"dataset": "cited", "term": TERM, "release": "2010"}


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path))
    write_cited(tmp_path / "cited")


@pytest.fixture
def result():
    return pucore.predict_function(**THEN)


def test_a_list_has_only_new_leads_and_ranks_them_without_gaps(result):
    new, whole = result.table(30), result.filtered(with_electronic=True).table(31)
    assert whole.index.drop(ELECTRONIC).tolist() == new.index.tolist()
    assert new["rank"].tolist() == list(range(1, 31))
    assert whole["rank"].tolist() == list(range(1, 32))
    assert (result.electronic_left_out, result.ranks[ELECTRONIC]) == (1, 0)
    assert LEFT_OUT in result._repr_html_() and LEFT_OUT in result_report(result)


def test_a_table_without_a_limit_and_the_kind_of_lead_still_have_them(result):
    whole = result.filtered(with_electronic=True)
    pd.testing.assert_frame_equal(result.table(), whole.table(len(GENES)))
    assert result.listed(None, True).tolist() == whole.order.tolist()
    assert len(whole.order) == len(GENES)
    only = result.filtered(lead="electronic")
    assert only.table(5)["rank"].to_dict() == {ELECTRONIC: whole.ranks[ELECTRONIC]}
    assert only.electronic_left_out == result.filtered(lead="weak").electronic_left_out == 0


def test_a_gene_that_is_known_as_well_is_not_counted_or_hidden():
    result = pucore.predict_function("cited", TERM)
    assert result.electronic_left_out == 0
    assert ELECTRONIC in result.listed(30, include_known=True)


def test_a_shortlist_leaves_them_out_unless_they_are_pinned_or_asked_for(result):
    chosen = pucore.shortlist(result, controls=20)
    assert ELECTRONIC not in chosen.table().index
    assert chosen.left_out.startswith(LEFT_OUT)
    assert ELECTRONIC in pucore.shortlist(result.filtered(with_electronic=True)).picks
    pinned = pucore.shortlist(result, pin=GENES[ELECTRONIC])
    assert (pinned.picks[0], pinned.left_out) == (ELECTRONIC, "")


def test_the_commands_say_how_many_and_an_option_brings_them_back(run_cli):
    def listed(command, *options):
        _, out, said = run_cli(command, "cited", "--term", TERM, "--release", "2010", *options)
        genes = pd.read_csv(io.StringIO(out), sep="\t")["gene"].tolist()
        return GENES[ELECTRONIC] in genes, said.count("(--with-electronic)")

    for command in ("function", "shortlist"):
        assert listed(command) == (False, 1)
        assert listed(command, "--with-electronic") == (True, 0)
        assert listed(command, "--lead", "electronic") == (True, 0)
    assert listed("function", "--top", "all") == (True, 0)
    said = run_cli("function", "cited", "--release", "2010", "--brief")[2]
    assert said.count("Left out") == 1
    assert "summed over 28 terms" in said


def test_one_click_brings_them_back_on_every_tab_and_in_the_saved_table(result, monkeypatch):
    offered = downloads(monkeypatch)
    app = open_page("gene_function", **THEN)
    assert f"{LEFT_OUT}." in words(app.caption)
    saved = next(make for name, make in offered.items() if name.endswith(".csv"))
    assert saved() == table_bytes(result.table(len(GENES)), "csv")
    assert "sim20" not in app.dataframe[0].value["name"].tolist()
    next(one for one in app.toggle if one.label == "With electronic").set_value(True).run()
    assert "sim20" in app.dataframe[0].value["name"].tolist()
    asked = replace(result.question, filters={"with_electronic": True})
    assert asked.query["with_electronic"] == "1"
    for view in ("shortlist", "record"):
        for query, shown in ((asked.query, True), (result.question.query, False)):
            page = open_page("gene_function", **query, view=view)
            assert ("sim20" in page.dataframe[0].value["name"].tolist()) == shown


@pytest.mark.parametrize("lead", ["", "weak"])
def test_a_search_for_one_says_why_it_is_missing(lead):
    app = open_page("gene_function", **THEN, search="sim20", lead=lead)
    assert "sim20 has the term electronically already" in words(app.info)
