"""Kinds of lead, copies, and what a gene's own terms say."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import ESM_SOURCE, Manifest, Source
from pucore.errors import InputError
from pucore.sources.own_terms import own_terms
from pucore.tasks.leads import LEADS, lead_kinds
from tests.simulated import BROADER, ELECTRONIC, GENES, curated, module_term, simulated_tables

TERM = module_term(0)
#: Genes of other modules, each tied to module 0 in one way.
TWIN, COPIES, NEXT_DOOR, MATE, STRANGER = 100, [130, 160, 190], 220, 250, 280


@pytest.fixture(scope="module")
def planted():
    tables = simulated_tables()
    hits = tables["hits"].query("gene_a == gene_b")
    aligned = [
        (0, TWIN, -40),
        *((a, b, -78) for a in (1, 2, *COPIES) for b in (2, *COPIES) if a < b),
    ]
    aligned = pd.DataFrame([(GENES[a], GENES[b], e) for a, b, e in aligned], columns=hits.columns)
    start = np.arange(len(GENES)) * 20_000 + 1
    start[[NEXT_DOOR, MATE]] = start[[5, 6]] + 1000
    tables |= {
        "hits": pd.concat([hits, aligned]),
        "positions": tables["positions"].assign(start=start, end=start + 900),
        "operons": pd.DataFrame({"gene": [GENES[6], GENES[MATE]], "operon": "op"}),
    }
    manifest = Manifest("planted", simulated=True, releases=("old", "new"), sources=(ESM_SOURCE,))
    return Dataset.in_memory(manifest, tables)


@pytest.mark.parametrize("method", ["auto", "twoclassbal"])
def test_each_planted_candidate_is_told_for_what_it_is(planted, method):
    leads = pucore.predict_function(planted, TERM, method).table(include_known=True)["lead"]
    assert set(leads[[TWIN, *COPIES]]) == {"one-paralogue"}
    assert leads[[NEXT_DOOR, MATE, STRANGER, 0]].tolist() == [
        "neighbour",
        "operon-mate",
        "weak",
        "",
    ]
    # Gene 21 has known genes among its nearest in every source, and gene 20 only as partners.
    assert leads[[21, 20]].tolist() == ["independent", "one-source"]


def test_one_source_is_not_independent_of_itself(planted):
    leads = pucore.predict_function(planted, TERM, sources=["sequence", "embeddings"]).leads
    assert "independent" not in leads
    assert leads[21] == "one-source"


@pytest.mark.parametrize("beside", ["sequence", "expression", "interactions"])
def test_a_users_table_is_independent_of_all_but_its_own_group(toy, beside):
    def leads(group):
        own = Source("embeddings", "fitness.csv", group=group)
        dataset = Dataset(replace(toy.manifest, sources=(own,)), toy.folder)
        return pucore.predict_function(dataset, TERM, sources=[beside, "embeddings"]).leads

    assert "independent" in leads("fitness")
    assert "independent" not in leads(beside)


def test_a_regulators_own_gene_has_neighbours_too(planted):
    start = planted.table("positions")["start"].to_numpy().copy()
    start[STRANGER] = start[75] + 1000
    tables = {
        name: planted.table(name) for name in ("genes", "expression", "regulators", "regulations")
    }
    positions = planted.table("positions").assign(start=start, end=start + 900)
    dataset = Dataset.in_memory(Manifest("moved"), tables | {"positions": positions})
    assert pucore.predict_targets(dataset, "Reg3").leads[STRANGER] == "neighbour"
    assert pucore.predict_targets(dataset, "Reg4").leads[STRANGER] != "neighbour"


def test_an_electronic_annotation_and_a_broader_term_are_told_apart():
    leads = pucore.predict_function(curated(("2010",)), TERM).leads
    assert np.flatnonzero(leads == "electronic").tolist() == [ELECTRONIC]
    # Genes with a sister term hold the family's too, but not as their own narrowest.
    assert np.flatnonzero(leads == "refinement").tolist() == [BROADER, 25 + BROADER, 50 + BROADER]


def test_many_classes_at_once_are_as_one_by_one(planted):
    labels, sources = planted.term_labels(), ["expression", "sequence", "annotations"]
    keys = labels.classes.index
    alone = [lead_kinds(planted, labels, [key], sources)[0] for key in keys]
    np.testing.assert_array_equal(lead_kinds(planted, labels, keys, sources), alone)


def test_the_filter_is_the_same_in_python_and_on_the_command_line(toy, run_cli):
    result, kinds = pucore.predict_function(toy, TERM), ("independent", "neighbour")
    expected = result.table().query("lead in @kinds")["gene"].tolist()
    assert result.filtered(lead=kinds).table()["gene"].tolist() == expected != []
    options = [word for kind in kinds for word in ("--lead", kind)]
    written = run_cli("function", toy.folder, "--term", TERM, "--top", 300, *options)[1]
    assert pd.read_csv(io.StringIO(written), sep="\t")["gene"].tolist() == expected
    with pytest.raises(InputError, match=", ".join(LEADS)):
        result.filtered(lead="twin")


def test_copies_fold_into_the_best_of_them_and_a_search_still_finds_each(planted):
    result = pucore.predict_function(planted, TERM)
    best, *others = (row for row in result.candidates if row in COPIES)
    folded = result.filtered(fold_copies=True)
    assert set(result.candidates) - set(folded.candidates) == set(others)
    assert folded.table().query("copies != ''")["copies"].to_dict() == {
        best: ", ".join(f"sim{row}" for row in others)
    }
    assert folded.table(include_known=True)["known"].sum() == 20
    assert folded.filtered(search=GENES[others[0]]).candidates.tolist() == [others[0]]


def test_shares_against_a_slow_count():
    dataset = curated(("2010",))
    labels, ontology = dataset.term_labels(), dataset.ontology
    keys, held = labels.classes.index, (labels.positive + labels.electronic).toarray()
    terms = own_terms(dataset, labels)
    broader, related = terms.shares(labels.positive.T, terms.selecting(np.arange(len(keys))))
    for at, term in enumerate(keys):
        for place, other in enumerate(keys):
            share = labels.positives(term)[held[:, place]].sum() / (held[:, place].sum() + 3)
            above, below = other in ontology.ancestors(term), term in ontology.ancestors(other)
            assert broader[at, place] == pytest.approx(share * (above and not below))
            assert related[at, place] == pytest.approx(share * (not above and not below))
