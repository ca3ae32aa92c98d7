"""A shortlist's way back from the bench."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import pucore
from pucore.auto.feedback import posterior_duals
from pucore.auto.scoring import suggested_cut
from pucore.cache.decorator import forget, is_ready
from pucore.formats.export import table_bytes, write_table_file
from pucore.methods.table import settings_for
from pucore.ui.answer import results
from tests.apps import open_page, words
from tests.simulated import GENES, MODULE, module_term

TERM = module_term(2)
CONFIRMED, REFUTED = GENES[200:210:2], ["G070", "G072"]
SHEET = pd.DataFrame({"gene": CONFIRMED + REFUTED, "outcome": ["confirmed"] * 5 + ["refuted"] * 2})


@pytest.fixture(scope="module")
def result(toy):
    return pucore.predict_function(toy, TERM)


@pytest.mark.parametrize("seed", range(5))
def test_the_update_is_the_mode_of_the_posterior(seed):
    rng = np.random.default_rng(seed)
    points, prior, truth = rng.normal(size=(30, 8)), rng.normal(-5, 4, 30), rng.random(30) < 0.4
    kernel = points @ points.T + np.eye(30)
    root = np.linalg.cholesky(kernel)

    def cost(white):
        return white @ white / 2 - special.log_expit((prior + root @ white) * (2 * truth - 1)).sum()

    mode = root @ optimize.minimize(cost, np.zeros(30)).x
    assert kernel @ posterior_duals(kernel, prior, truth) == pytest.approx(mode, abs=1e-3)


@pytest.mark.parametrize("method", ["auto", "label-propagation"])
def test_genes_like_the_confirmed_rise_and_no_tested_gene_comes_again(each_question, method):
    before = each_question(method)
    after = before.with_outcomes(SHEET)
    alike = (MODULE == 8) & (after.ranks > 0)
    assert np.median(after.ranks[alike]) < np.median(before.ranks[alike]) / 2
    assert not set(after.table()["gene"]) & {*CONFIRMED, *REFUTED}
    assert "probability" not in pucore.shortlist(after).table()
    assert pucore.held_out(after).ap == pucore.held_out(before).ap
    assert "before your outcomes" in pucore.track_record(after).remarks(after)


def test_a_refutation_lowers_its_like_and_an_expected_one_moves_nothing(result):
    lowered = result.with_outcomes(refuted=REFUTED).scores.score - result.scores.score
    assert lowered[[71, 73, 74]].max() < np.median(lowered) <= 0
    unmoved = result.with_outcomes(refuted=[GENES[result.candidates[-1]]]).moved()
    assert unmoved["before"].equals(unmoved["after"])


def test_after_outcomes_the_cut_is_neither_a_probability_nor_a_match(toy, result):
    recorded = pucore.predict_function(toy, TERM, release="new")
    assert suggested_cut(recorded).probability and not suggested_cut(recorded).match
    assert suggested_cut(result).match and not suggested_cut(result).probability
    for before in (result, recorded):
        cut = suggested_cut(after := before.with_outcomes(SHEET))
        assert (cut.probability, cut.match) == (None, None)
        assert np.array_equal(after.scores.predicted, after.scores.score >= cut.score)


def test_a_control_that_failed_is_not_offered_again(each_question):
    result = each_question("auto")
    sheet = pucore.shortlist(result, 4, controls=2).table()
    passed, failed = sheet["gene"].iloc[4], set(sheet["gene"].iloc[[5, 7]])
    only_controls = sheet.assign(outcome=["", "", "", "", "yes", "no", "no", "yes"])
    after = result.with_outcomes(only_controls)
    for later in (after, after.with_outcomes(refuted=[sheet["gene"].iloc[0]]).filtered()):
        offered = set(pucore.shortlist(later, 400, controls=20).table()["gene"])
        assert passed in offered
        assert not failed & offered
        assert not failed & set(pucore.shortlist(later, 4, controls=2).table()["gene"])
    doubted = result.with_outcomes(refuted=[passed])
    assert passed not in set(pucore.shortlist(doubted, controls=20).table()["gene"])


def test_rounds_add_up_in_any_order(result):
    in_turn = result.with_outcomes(refuted=REFUTED).with_outcomes(confirmed=CONFIRMED)
    assert in_turn.table().equals(result.with_outcomes(SHEET).table())
    with pytest.raises(pucore.InputError, match="both confirmed and refuted: sim70"):
        in_turn.with_outcomes(confirmed="G070")


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv"])
@pytest.mark.parametrize("marks", [("confirmed", "refuted"), ("Yes ", "NO"), (1, 0), ("+", "-")])
def test_a_saved_sheet_comes_back_and_controls_only_test_the_assay(result, tmp_path, suffix, marks):
    sheet = pucore.shortlist(result, 4, controls=1).table()
    yes, no = marks
    write_table_file(sheet.assign(outcome=[yes, no, None, "?", no, yes]), tmp_path / f"s.{suffix}")
    after = result.with_outcomes(tmp_path / f"s.{suffix}")
    assert np.flatnonzero(after.task.confirmed).tolist() == [sheet.index[0]]
    assert np.flatnonzero(after.task.refuted).tolist() == [sheet.index[1]]
    failed, fired = after.scores.notes
    assert f"positive control failed ({sheet['name'].iloc[4]})" in failed
    assert f"negative control came out positive ({sheet['name'].iloc[5]})" in fired


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene,outcome\nG070,\n", "outcome column is empty"),
        ("gene,score\nG070,1\n", "no column named outcome"),
        ("gene,outcome\nG070,weak\n", "The outcome of G070 is 'weak'"),
        ("gene,outcome\nG070,yes\nG071,-\n", "The outcome of G071 is '-'"),
        ("gene,outcome\nG070,yes\n,no\n", "an outcome but no gene"),
        ("gene,outcome\nsimm70,yes\n", "Did you mean sim70"),
        (f"gene,outcome,term\nG070,yes,{module_term(3)}\n", "for module 3 activity, not for"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused_by_name(result, tmp_path, text, cause):
    (tmp_path / "bench.csv").write_text(text)
    with pytest.raises(pucore.InputError, match=f"bench.csv: .*{cause}"):
        result.with_outcomes(tmp_path / "bench.csv")


def test_a_reports_lines_give_the_updated_list_again(saved_toy, tmp_path):
    after = pucore.predict_function("toy", TERM).with_outcomes(SHEET)
    exec(after.question.python(10), scope := {})
    assert scope["table"].equals(after.table(10))
    script = after.question.command(10).replace("pucore ", f"{sys.executable} -m pucore ")
    run = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert run.stdout == table_bytes(after.table(10), "tsv")


def test_the_command_picks_the_next_round_and_keeps_the_sheet(saved_toy, run_cli, tmp_path):
    write_table_file(SHEET, file := tmp_path / "round1.csv")
    _, out, err = run_cli("shortlist", "toy", "--term", TERM, "--outcomes", file)
    expected = pucore.shortlist(pucore.predict_function("toy", TERM).with_outcomes(file))
    assert (
        pd.read_csv(io.StringIO(out), sep="\t")["gene"].tolist()
        == expected.table()["gene"].tolist()
    )
    moved = expected.ranking.moved()
    entered = ((moved["after"] <= 20) & (moved["before"] > 20)).sum()
    assert f"You confirmed 5 genes and refuted 2. Because of that, {entered} genes entered" in err
    assert (
        "is an input"
        in run_cli("shortlist", "toy", "--term", TERM, "--outcomes", file, "-o", file)[2]
    )
    assert "name just that one" in run_cli("function", "toy", "--outcomes", file)[2]


def test_on_a_shared_server_outcomes_are_one_visitors_and_one_terms(saved_toy, monkeypatch):
    monkeypatch.setenv("PUCORE_SHARED", "1")
    asked = {"dataset": "toy", "term": TERM, "view": "shortlist"}
    app = open_page("gene_function", **asked)
    app.file_uploader[0].upload("bad.csv", b"gene,outcome\nG070,weak\n").run()
    assert "bad.csv: The outcome of G070" in words(app.warning)
    app.file_uploader[0].upload("round 1.xlsx", table_bytes(SHEET, "xlsx")).run()
    after = pucore.predict_function("toy", TERM).with_outcomes(SHEET)
    assert "**5 confirmed** and **2 refuted**" in words(app.markdown)
    assert app.dataframe[-1].value["name"].equals(pucore.shortlist(after).table()["name"])
    assert dict(app.query_params).keys() == {*asked, "outcomes"}
    assert "outcomes are gone" in words(open_page("gene_function", **asked, outcomes="yours").info)
    assert "your outcomes" not in words(open_page("gene_function", **asked).markdown)

    for view in ("candidates", "record", "learning", "network", "known"):
        app.query_params["view"] = view
        assert not app.run().exception
    assert is_ready(results._ranked, after.task, settings_for())
    forget(app.session_state["visit"].folder)
    assert not is_ready(results._ranked, after.task, settings_for())
    assert is_ready(results._ranked, after.task.before, settings_for())
    app.query_params["term"] = module_term(3)
    assert "your outcomes" not in words(app.run().markdown)
