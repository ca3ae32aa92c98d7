"""One gene's table of terms, and its order."""

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.analysis.gene import BEST
from pucore.analysis.telling import most_telling
from pucore.auto.scoring import families_of
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.errors import InputError
from pucore.formats.export import table_bytes
from tests.electronic import INFERRED, write_with_electronic
from tests.simulated import GENES, curated, module_term, simulated_tables

#: By term, its parent and the rows of its genes.
NESTED = {
    "GO:0000001": ("", range(150)),
    "GO:0000002": ("GO:0000001", range(11)),
    "GO:0000003": ("GO:0000002", range(10)),
    "GO:0000004": ("GO:0000003", range(10)),
    "GO:0000005": ("", range(200, 210)),
    "GO:0000006": ("", range(220, 225)),
}


def order_for(chances):
    tables = simulated_tables()
    terms = [(term, term, "f", parent, "") for term, (parent, _) in NESTED.items()]
    rows = [("old", GENES[r], t, "f", "IDA", False) for t, (_, own) in NESTED.items() for r in own]
    tables["ontology"] = pd.DataFrame(terms, columns=tables["ontology"].columns)
    tables["annotations"] = pd.DataFrame(rows, columns=tables["annotations"].columns)
    dataset = Dataset.in_memory(Manifest("nested", releases=("old",)), tables)
    (family,) = families_of(dataset, dataset.term_labels(), None)
    places, _ = most_telling(family, pd.Series(chances, list(NESTED))[family.keys].to_numpy(), BEST)
    return [int(term[-1]) for term in family.keys[places]]


def test_a_common_term_and_near_copies_make_way_for_a_less_likely_guess():
    assert order_for([0.6, 0.2, 0.2, 0.2, 0.05, np.nan]) == [4, 5, 1, 2, 3]


def test_of_two_equally_likely_terms_the_rarer_tells_more():
    assert order_for([*[np.nan] * 4, 0.05, 0.05]) == [6, 5]


def test_each_aspect_has_its_best_ten_with_their_gain_however_high_the_limit():
    table = pucore.predict_terms(curated(), "sim24", min_probability=1, min_match=1)
    predicted = table.query("known == 0")
    assert predicted["aspect"].value_counts().tolist() == [BEST, BEST]
    assert table["term"].iloc[0] == module_term(0)
    assert (predicted.query("aspect == 'molecular_function'")["gain"] > 0).all()
    assert table["known"].is_monotonic_increasing and table["known"].any()
    every = pucore.predict_terms(
        curated(), "sim24", min_probability=0, min_match=0, most_specific=False
    )
    assert len(every) == len(curated().term_labels().classes)
    assert every["term"][: 2 * BEST].tolist() == predicted["term"].tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gene_sets_follow_go_although_their_match_is_higher():
    sets = {f"set {at}": GENES[at : at + 20] for at in range(0, 300, 25)}
    table = pucore.predict_terms(pucore.make_dataset(base=curated(), annotations=sets), "G022")
    in_go = table.query("known == 0")["term"].str.startswith("GO:")
    assert in_go.is_monotonic_decreasing and not in_go.all()
    assert table["term"][in_go.sum()] == "set 0"


def test_a_term_that_the_gene_has_electronically_is_counted_and_comes_back_marked(tmp_path):
    dataset, (gene, term) = write_with_electronic(tmp_path / "data"), INFERRED[0]
    new, every = (
        pucore.predict_terms(dataset, gene, with_electronic=wanted) for wanted in (False, True)
    )
    marked = every["term"][every["electronic"] == 1]
    assert term in set(marked) and not new["term"].isin(marked).any()
    assert [table.attrs["electronic_left_out"] for table in (new, every)] == [len(marked), 0]
    assert len(new.query("known == 0 and aspect == 'molecular_function'")) >= BEST


def test_the_command_writes_pythons_table(toy, run_cli):
    code, table, said = run_cli("gene", toy.folder, "SIM55", "--aspect", "function")
    assert (code, table.encode()) == (0, table_bytes(pucore.predict_terms(toy, "G055"), "tsv"))
    assert "sim55 has 10 predicted terms and 1 known." in said
    assert "probability" not in said


@pytest.mark.parametrize(
    ("gene", "options", "cause"),
    [
        ("simm72", {}, "Did you mean sim72"),
        ("G072", {"aspect": "colour"}, "no aspect 'colour'"),
        ("G072", {"min_probability": 3}, "from 0 to 1, not 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(toy, gene, options, cause):
    with pytest.raises(InputError, match=cause):
        pucore.predict_terms(toy, gene, **options)
