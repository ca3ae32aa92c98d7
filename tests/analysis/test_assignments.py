import io

import numpy as np
import pandas as pd
import pytest
from scipy import special

import pucore
from pucore.analysis.gene import BEST, evidence_codes, gene_regulators, gene_terms
from pucore.analysis.term_graph import term_graph
from pucore.errors import InputError
from pucore.regulation.links import regulator_labels
from tests.electronic import INFERRED, write_with_electronic
from tests.simulated import GENES, ROOT, curated, module_term


def pairs(table):
    return set(zip(table["gene"], table["term"], strict=True))


@pytest.fixture(scope="module")
def term_by_term(toy):
    terms = toy.term_labels().classes.index
    return pd.concat(pucore.predict_function(toy, term).table() for term in terms)


def test_the_table_is_every_terms_own_answer_above_the_limit(toy, term_by_term):
    likely = term_by_term[term_by_term["match"] >= 0.1]
    table = pucore.assign_terms(toy, min_probability=0.1, most_specific=False)
    assert pairs(table) == pairs(likely) != set()
    assert table["match"].is_monotonic_decreasing
    options = {"aspect": "function", "unknown_only": True, "max_term_size": 20}
    narrow = pucore.assign_terms(toy, min_probability=0.1, **options)
    assert pairs(narrow) == pairs(likely.query("unknown_function == 1 and term < 'GO:2'"))


def test_each_assignment_has_its_kind_of_lead_and_can_be_filtered_by_it(toy, term_by_term):
    likely = term_by_term.query("match >= 0.1 and lead == 'one-source'")
    table = pucore.assign_terms(toy, min_match=0.1, most_specific=False, lead="one-source")
    assert pairs(table) == pairs(likely) != set()
    assert set(table["lead"]) == {"one-source"}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_lowest_probability_lets_no_row_pass_on_its_match():
    sets = {f"set {at}": GENES[at : at + 20] for at in range(0, 300, 25)}
    dataset = pucore.make_dataset(base=curated(), annotations=sets)
    probable = pucore.assign_terms(dataset, min_probability=0.2)
    assert len(probable) and (probable["probability"] >= 0.2).all()
    of_sets = pucore.assign_terms(dataset, min_probability=0.2, aspect="sets")
    assert len(of_sets) and (of_sets["match"] >= 0.2).all() and of_sets["term"].isin(sets).all()
    terms = gene_terms(dataset, dataset.term_labels(), 22, 0.01, least_match=1)
    assert terms.query("not known and aspect == ''").shape[0] == BEST < len(sets)


def test_most_specific_drops_just_the_terms_that_follow_from_another(toy):
    every = pairs(pucore.assign_terms(toy, min_probability=0.1, most_specific=False))
    implied = {(g, a) for g, term in every for a in toy.ontology.ancestors(term) if a != term}
    assert every & implied
    assert pairs(pucore.assign_terms(toy, min_probability=0.1)) == every - implied


@pytest.mark.parametrize(
    "filters", [{"aspect": "colour"}, {"min_probability": 50}, {"min_match": 0}]
)
def test_a_filter_that_means_nothing_is_refused(toy, filters):
    with pytest.raises(InputError, match=str(*filters.values())):
        pucore.assign_terms(toy, **filters)


def test_the_command_writes_the_table_or_cafa_format(toy, run_cli):
    table = pucore.assign_terms(toy)
    assert pairs(pd.read_csv(io.StringIO(run_cli("assign", toy.folder)[1]), sep="\t")) == pairs(
        table
    )
    lines = run_cli("assign", toy.folder, "--cafa")[1].splitlines()
    assert (lines[0], lines[-1]) == ("AUTHOR pucore", "END")
    assert set(lines[3:-1]) == {f"{r.gene}\t{r.term}\t{r.match:.2f}" for r in table.itertuples()}


def test_a_genes_terms_agree_with_the_terms_answers_and_sit_under_their_parents(toy, term_by_term):
    terms = gene_terms(toy, toy.term_labels(), 72, 0.1)
    expected = term_by_term.query("gene == 'G072'").set_index("term")["match"]
    assert set(terms.index) >= set(expected.index[expected >= 0.1]) != set()
    assert terms["match"].to_dict() == pytest.approx(expected[terms.index].to_dict(), 1e-4)
    graph = term_graph(toy, terms, "G072")
    assert {(ROOT, "GO:2000000"), ("GO:2000000", module_term(2))} <= set(graph.edges)
    assert graph.nodes[module_term(2)]["role"] == "predicted"


def test_a_known_gene_shows_its_terms_their_evidence_and_its_regulator(toy):
    known = gene_terms(toy, toy.term_labels(), 55, 0.5).query("known")
    assert known["specific"].to_dict() == {module_term(2): True, "GO:2000000": False}
    assert evidence_codes(pucore.predict_function(toy, "GO:2000000").task, 55) == ["IDA"]
    regulators = gene_regulators(toy, regulator_labels(toy), 55, 0.5).query("known")
    assert regulators["effect"].to_dict() == {"Reg2": "represses"}


def test_a_long_shot_does_not_hide_its_likely_parent(toy, monkeypatch):
    chances = {"GO:2000000": 0.9, module_term(0): 0.12, "GO:2000001": 0.8, module_term(3): 0.75}
    odds = special.logit(list(chances.values()))
    columns = toy.term_labels().classes.index.get_indexer(list(chances))
    pairs = {"column": columns, "score": odds, "match": list(chances.values())}
    found = pd.DataFrame(pairs).assign(probability=np.nan, gain=np.nan)
    monkeypatch.setattr("pucore.analysis.gene.pairs_of_genes", lambda *_: found)
    monkeypatch.setattr("pucore.analysis.gene.BEST", 0)
    terms = gene_terms(toy, toy.term_labels(), 72, 0.1)
    assert terms.index[terms["specific"]].tolist() == [module_term(3), module_term(0), "GO:2000000"]


def test_what_a_gene_has_electronically_is_counted_and_left_out_until_asked_for(tmp_path, run_cli):
    dataset, pair = write_with_electronic(tmp_path / "data"), INFERRED[0]
    new, every = (
        pucore.assign_terms(dataset, min_probability=0.01, with_electronic=wanted)
        for wanted in (False, True)
    )
    electronic = every.query("lead == 'electronic'")
    assert pair in pairs(electronic)
    assert pairs(new) == pairs(every) - pairs(electronic) != set()
    assert [table.attrs["electronic_left_out"] for table in (new, every)] == [len(electronic), 0]
    assert pair in pairs(pucore.assign_terms(dataset, min_probability=0.01, lead="electronic"))

    command = "assign", dataset, "--min-probability", 0.01
    _, table, said = run_cli(*command)
    assert "\telectronic\t" not in table
    assert f"Left out {len(electronic)} predictions" in said
    assert f"confirmed {new.attrs['horizon']}." in said and "year" in new.attrs["horizon"]
    _, table, said = run_cli(*command, "--with-electronic")
    assert table.count("\telectronic\t") == len(electronic) and "Left out" not in said
