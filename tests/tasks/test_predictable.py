"""Terms that say nothing about a gene are not predicted for it."""

import pandas as pd

import pucore
from pucore.analysis.gene import gene_terms
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.formats.publishers.gene_ontology import read_ontology
from pucore.tasks.predictable import is_predictable
from tests.simulated import module_term, simulated_tables

BINDING, CELL_CYCLE, PROTEIN_BINDING = "GO:0005488", "GO:0007049", "GO:0005515"


def test_both_of_gos_subsets_are_read(tmp_path):
    subsets = ["gocheck_do_not_annotate", "gocheck_do_not_manually_annotate", "goslim_yeast"]
    stanzas = (f"[Term]\nid: GO:{at}\nname: x\nsubset: {s}\n" for at, s in enumerate(subsets))
    (path := tmp_path / "go.obo").write_text("\n".join(stanzas))
    assert read_ontology(path).data["do_not_annotate"].tolist() == [True, True, False]


def test_on_human_they_are_gos_forbidden_terms_and_hpos_inheritance_and_onset():
    empty = [BINDING, CELL_CYCLE, PROTEIN_BINDING, "HP:0000007", "HP:0003593", "HP:0000118"]
    telling = ["GO:0019901", "GO:0000278", "HP:0001250", "R-HSA-5617833"]
    found = is_predictable(pucore.load("human"), pd.Index(empty + telling))
    assert found.tolist() == [False] * 6 + [True] * 4


def test_an_ontology_stored_without_the_mark_goes_by_the_bundled_one():
    yeast = pucore.load("yeast")
    tables = {"genes": yeast.table("genes")[:5], "ontology": yeast.table("ontology").iloc[:, :5]}
    earlier = Dataset.in_memory(Manifest("earlier"), tables)
    assert is_predictable(earlier, pd.Index([BINDING, "GO:0019901"])).tolist() == [False, True]


def test_no_table_predicts_them_but_a_known_gene_keeps_them():
    tables, marked = simulated_tables(), module_term(2)
    tables["ontology"]["do_not_annotate"] = tables["ontology"]["term"] == marked
    dataset = Dataset.in_memory(Manifest("toy", simulated=True, releases=("old",)), tables)
    table = pucore.assign_terms(dataset, min_probability=0.1)
    assert marked not in set(table["term"])
    assert table["term"][table["gene"] == "G072"].tolist() == ["GO:2000000"]
    assert marked not in gene_terms(dataset, dataset.term_labels(), 72, 0.1).index
    assert gene_terms(dataset, dataset.term_labels(), 55, 0.1).at[marked, "known"]
