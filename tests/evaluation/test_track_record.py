"""How the candidates of an earlier release fared, and the probability that follows."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.analysis.assignments import as_cafa
from pucore.analysis.gene import gene_terms
from pucore.analysis.similarity_network import class_graph
from pucore.api.report import result_report
from pucore.api.result import rank
from pucore.auto import fitting
from pucore.auto.scoring import family_of, score_all, suggested_cut
from pucore.datasets.build import build
from pucore.datasets.building.plan import Plan
from pucore.figures.track_record import record_figure
from pucore.methods.table import settings_for
from pucore.records.track_record import Outcome
from pucore.regulation.links import regulator_labels
from pucore.tasks.method import SHARES
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.wording import strength_in_words
from tests.cited import LATER, cited_tables
from tests.simulated import (
    BY_EXPERIMENT,
    BY_HOMOLOGY,
    GENES,
    MODULES,
    curated,
    curated_tables,
    module_term,
    process_term,
)

TERM = module_term(0)
AUTO = settings_for("auto")
OUTCOME_OF = dict.fromkeys(BY_EXPERIMENT, "by experiment") | dict.fromkeys(
    BY_HOMOLOGY, "by homology"
)


@pytest.fixture(scope="module")
def two():
    return curated()


@pytest.fixture(scope="module")
def steady():
    """Four years apart and with no wave of curation, so its rates are its probabilities."""
    rows = curated_tables()["annotations"].replace({"release": {"2015": "2014"}})
    rows["evidence"] = rows["evidence"].where(rows["evidence"].isin(["IEA", "ND"]), "IDA")
    return curated(("2014", "2010"), annotations=rows)


@pytest.mark.parametrize("method", ["auto", "label-propagation"])
@pytest.mark.parametrize("releases", [("2010", "2015"), ("2015", "2010")])
@pytest.mark.parametrize("release", ["2010", "2015"])
def test_the_list_of_then_is_what_a_user_got_then(method, releases, release):
    got_then = pucore.predict_function(curated(("2010",)), TERM, method).candidates[:20]
    record = pucore.track_record(
        pucore.predict_function(curated(releases), TERM, method, release=release)
    )
    then = record.list_of_then()
    assert then.index.tolist() == got_then.tolist()
    assert then["outcome"].tolist() == [OUTCOME_OF.get(row, "not yet") for row in got_then]
    assert record.own.confirmed == len(OUTCOME_OF.keys() & set(got_then))
    assert record.own.chance == pytest.approx(3 / 279)
    assert (record.alike is None) == (method != "auto")


def test_it_is_told_with_its_years_its_evidence_and_chance(two):
    result = pucore.predict_function(two, TERM)
    assert pucore.track_record(result).sentences[0] == (
        "Of this term's top 20 new leads of 2010, 3 were confirmed by 2015 (2 by experiment, "
        "1 by homology). It gained 4 genes in all, 3 of which such a list could have held, so "
        "chance would give 0.22 of 20."
    )
    assert pucore.track_record(result.filtered(with_electronic=True)).sentences[0] == (
        "Of this term's top 20 candidates of 2010, 4 were confirmed by 2015 (3 by experiment, "
        "1 by homology). It gained 4 genes in all, so chance would give 0.29 of 20."
    )


def test_terms_like_it_and_kinds_of_lead_add_up_their_own_lists(two):
    results = [pucore.predict_function(two, term) for term in two.term_labels().classes.index]
    records = [pucore.track_record(r) for r in results if r.task.aspect == "molecular_function"]
    lists = pd.concat(record.list_of_then() for record in records)
    confirmed = lists["outcome"] != "not yet"
    assert (records[0].alike.listed, records[0].alike.confirmed) == (len(lists), confirmed.sum())
    rates = {kind: tally.rate for kind, tally in records[0].by_lead().items()}
    assert rates == pytest.approx(confirmed.groupby(lists["lead"]).mean().to_dict())


def test_probabilities_add_up_to_what_was_confirmed_among_equally_strong_candidates(steady):
    # Applied to the ranking of 2010, whose outcomes are known.
    family = family_of(Task(steady, steady.term_labels(), TERM), AUTO)
    earlier = replace(family, labels=steady.term_labels("2010"))
    now = fitting.model_of(family)
    then = replace(fitting.fit_without_record(earlier, now.weights), calibrations=now.calibrations)
    found = sorted(then.class_scores(np.arange(len(earlier.keys))), key=lambda one: one.place)
    stated = 1 / (1 + np.exp(-np.array([one.score for one in found])))
    modules = earlier.keys.get_indexer([module_term(m) for m in range(MODULES)])
    candidates = ~earlier.labels.members(earlier.keys)[modules]
    confirmed = family.labels.members(earlier.keys)[modules][candidates]
    stated = stated[modules][candidates]
    assert stated.sum() == pytest.approx(confirmed.sum(), rel=0.25)
    assert confirmed[stated > 0.5].mean() == pytest.approx(stated[stated > 0.5].mean(), abs=0.15)


def test_the_table_the_cut_the_assignments_and_the_report_follow_the_probability(steady):
    result = pucore.predict_function(steady, TERM).filtered(with_electronic=True)
    table = result.table()
    assert table["probability"].is_monotonic_decreasing
    assert table["gain"].to_numpy() == pytest.approx(
        table["probability"] / pucore.track_record(result).alike.chance
    )
    above = table["probability"] >= suggested_cut(result).probability - 1e-6
    assert table["predicted"].tolist() == above.tolist()
    assigned = pucore.assign_terms(
        steady, aspect="function", min_probability=0.05, most_specific=False
    )
    own = assigned[assigned["term"] == TERM]
    assert own["gene"].tolist() == table.query("probability >= 0.05")["gene"].tolist() != []
    assert f"{GENES[24]}\t{TERM}\t{table['probability'][24]:.2f}\n".encode() in as_cafa(assigned)
    by_match = pucore.assign_terms(steady, min_match=0.3, most_specific=False).query(
        "term == @TERM"
    )
    assert set(by_match["gene"]) == set(table.query("match >= 0.3")["gene"])
    on_its_page = gene_terms(steady, steady.term_labels(), 24, 0.01).loc[TERM, list(SHARES)]
    assert on_its_page.tolist() == pytest.approx(table.loc[24, list(SHARES)].tolist(), rel=1e-4)
    node = class_graph(result, result.candidates[:5]).nodes[GENES[24]]
    assert node["probability"] == table["probability"][24]
    report = result_report(result)
    assert report.index("4 were confirmed by 2014") < report.index("Finding hidden known genes")
    assert f"Probability {result.scores.horizon}" in report


def test_no_candidate_is_more_probable_for_a_term_than_for_its_parent(two):
    for module in range(MODULES):
        terms = module_term(module), f"GO:200000{module // 3}"
        child, parent = (pucore.predict_function(two, term) for term in terms)
        rows = parent.candidates
        assert (child.scores.probability[rows] <= parent.scores.probability[rows]).all()


@pytest.mark.parametrize(
    ("releases", "term", "options", "why"),
    [
        (("2010",), TERM, {}, "this dataset has one. There is no probability"),
        (("2010", "2015"), TERM, {}, "so choose 2015 to get one"),
        (("2015", "2010"), process_term(0), {}, "too thin"),
        (("2015", "2010"), TERM, {"method": "posonly"}, "Only Auto gives one"),
    ],
)
def test_without_a_record_to_learn_from_there_is_only_a_match(releases, term, options, why):
    result = pucore.predict_function(curated(releases), term, **options)
    table, record = result.table(), pucore.track_record(result)
    assert table[["probability", "gain"]].isna().all(axis=None)
    assert table["match"].between(0, 1).all()
    assert why in f"{record.summary} {record.remarks(result)}"
    assert "<th>Probability" not in result_report(result)


@pytest.mark.parametrize("method", ["auto", "label-propagation"])
@pytest.mark.parametrize(
    "filters",
    [
        {"with_electronic": True},
        {"little_studied": True},
        {"no_paper": True},
        {"unknown_only": True, "no_paper": True, "with_electronic": True},
        {"lead": ("refinement", "one-source"), "no_paper": True},
        {"lead": "electronic"},
    ],
)
def test_the_record_is_of_the_list_that_the_same_filters_gave_then(method, filters):
    links = cited_tables()["literature"]
    then = curated(("2010",), literature=links[links["paper"] < LATER])
    got_then = pucore.predict_function(then, TERM, method).filtered(**filters).candidates[:20]
    now = pucore.predict_function(curated(literature=links), TERM, method).filtered(**filters)
    record = pucore.track_record(now)
    assert record.own.listed == len(got_then)
    assert record.own.confirmed == len(OUTCOME_OF.keys() & set(got_then))
    assert record.own.outcomes[Outcome.EXPERIMENT] == np.isin(got_then, BY_EXPERIMENT).sum()
    named = record.list_of_then()
    assert named.index.tolist() == got_then[named["rank"] - 1].tolist()
    assert (named["outcome"] != "not yet").sum() == record.own.confirmed


def test_it_names_the_filters_that_it_follows_and_those_that_it_cannot(two):
    result = pucore.predict_function(two, TERM).filtered(fold_copies=True)
    assert pucore.track_record(result).remarks(result) == ""
    narrowed = result.filtered(unknown_only=True, search="sim", above_cut=True)
    record = pucore.track_record(narrowed)
    assert record.sentences[0] == "The lists of 2010 are filtered as yours is: No known function."
    assert record.headline.startswith("Track record under these filters")
    assert "takes no account of the search or the cut" in result_report(narrowed)
    assert "under the same filters" in pucore.shortlist(narrowed.filtered(above_cut=False)).summary


def test_a_filter_that_left_nothing_then_has_no_rate(two):
    result = pucore.predict_function(two, TERM).filtered(lead="operon-mate")
    record = pucore.track_record(result)
    assert (record.own, record.alike, record.headline) == (None, None, "")
    assert "This term had no such candidate in 2010. No term like it" in result_report(result)


def test_without_a_date_for_the_earlier_release_it_says_that_no_paper_was_counted():
    tables = cited_tables()
    tables["annotations"]["release"] = tables["annotations"]["release"].map(
        {"2010": "old", "2015": "new"}
    )
    result = pucore.predict_function(curated(("new", "old"), **tables), TERM)
    assert pucore.track_record(result).scope(result) == ""
    result = result.filtered(no_paper=True)
    assert "which papers there were in old" in pucore.track_record(result).scope(result)


def test_experiments_stand_beside_every_total_and_each_probability_has_its_horizon(two):
    result = pucore.predict_function(two, TERM)
    record, horizon = pucore.track_record(result), result.scores.horizon
    assert "15% (10% by experiment) of this term's top 20 new leads" in record.headline
    assert record.headline.count("by experiment") == 2
    assert "15% (10%)" in [note.text for note in record_figure(record).layout.annotations]
    chosen = pucore.shortlist(result)
    share = record.alike.by_experiment / record.alike.rate
    assert f"{horizon}, {chosen.expected * share:.2g} of them by experiment" in chosen.summary
    node = class_graph(result, result.candidates[:5]).nodes[GENES[24]]
    for text in (result_report(result), result._repr_html_(), strength_in_words(node)):
        assert f"being confirmed {horizon}" in text.rpartition("<body>")[2]
    assert "year" in horizon and "≥" not in strength_in_words(node)


def test_a_result_holds_only_its_own_class_of_the_model(two):
    model = pucore.predict_function(two, TERM).scores.model
    assert {array.shape for array in (model.score, model.match, model.tested)} == {(len(two),)}
    assert model.tested.base.nbytes == 3 * model.score.nbytes


def test_hidden_genes_do_not_come_back_through_the_record(two):
    labels = two.term_labels().hide_genes(np.arange(len(GENES)) % 5 == 0)
    assert score_all(two, labels).probability is None
    assert pucore.track_record(rank(Task(two, labels, TERM), AUTO)).measured is None


def test_evidence_that_the_user_excludes_confirms_nothing(two):
    result = pucore.predict_function(two, TERM, excluded_evidence=["IEA", "IBA"])
    assert pucore.track_record(result).own.outcomes.tolist() == [18, 0, 0, 2]


def test_the_command_leads_with_it(two, tmp_path, run_cli):
    build(tmp_path / "two", Plan("two", (), base=two))
    _, written, said = run_cli("function", tmp_path / "two", "--term", TERM)
    assert said.index("3 were confirmed by 2015") < said.index("When hidden")
    assert "A probability is that of being confirmed within" in said
    table = pd.read_csv(io.StringIO(written), sep="\t")
    assert table[["probability", "gain", "match", "lead"]].notna().all(axis=None)


def bundled_families():
    yeast, ecoli = pucore.load("yeast"), pucore.load("ecoli")
    labels = yeast.term_labels()
    firsts = usable_terms(labels).drop_duplicates("aspect").sort_values("aspect").index
    tasks = [Task(yeast, labels, key) for key in firsts]
    return [family_of(task, AUTO) for task in (*tasks, Task(ecoli, regulator_labels(ecoli), "Fur"))]


def test_the_bundled_records_need_no_fit_and_name_no_regulators_targets(monkeypatch):
    monkeypatch.setattr(fitting, "measure_record", None)
    *yeast, ecoli = (fitting.model_of(family).record for family in bundled_families())
    assert {tuple(record.releases) for record in yeast} == {("2017", "2022")}
    assert all((record.outcomes == Outcome.EXPERIMENT).any() for record in yeast)
    assert ecoli.rows.size == 0


def test_the_human_records_need_no_fit_and_each_vocabulary_has_its_own(monkeypatch):
    monkeypatch.setattr(fitting, "measure_record", None)
    human = pucore.load("human")
    for term, releases in {
        "GO:0060271": ["2022", "2026"],
        "GO:0004672": ["2022", "2026"],
        "GO:0005929": ["2022", "2026"],
        "HP:0001644": ["HPO 2019", "HPO 2025"],
        "R-HSA-5617833": None,
    }.items():
        record = fitting.family_record(family_of(Task(human, human.term_labels(), term), AUTO))
        assert (record and record.releases.tolist()) == releases
