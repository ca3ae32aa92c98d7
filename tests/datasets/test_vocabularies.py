"""GO, phenotypes and pathways side by side."""

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.datasets.ontology import Ontology
from pucore.tasks.terms import find_term
from tests.datasets.samples import LOCI, levels
from tests.simulated import GENES, MODULE, curated, curated_tables, module_term


def obo(namespace, prefix, name):
    return (
        f"default-namespace: {namespace}\n\n[Term]\nid: {prefix}0000001\nname: All\n\n"
        f"[Term]\nid: {prefix}0000002\nname: {name}\nis_a: {prefix}0000001\n"
    )


def annotated(term):
    return "gene→term\n" + "".join(f"{gene}→{term}\n" for gene in LOCI[:6])


def test_each_ontology_replaces_only_its_own_vocabulary(made, tmp_path):
    dataset = made(
        expression={"e.tsv": levels()},
        ontology={
            "go.obo": obo("biological_process", "GO:", "autophagy"),
            "hp.obo": obo("human_phenotype", "HP:", "Seizure"),
            "paths.obo": obo("pathway", "R-HSA-", "Autophagy"),
        },
        annotations={
            f"{n}.tsv": annotated(f"{p}0000002") for n, p in enumerate(("GO:", "HP:", "R-HSA-"))
        },
    )
    labels = dataset.term_labels()
    assert labels.classes["name"].tolist() == ["autophagy", "Seizure", "Autophagy"]
    found = [
        find_term(dataset, labels, q) for q in ("autophagy", "Autophagy", "AUTOPHAGY", "hp:0000002")
    ]
    assert found == ["GO:0000002", "R-HSA-0000002", "GO:0000002", "HP:0000002"]
    (tmp_path / "new.obo").write_text(obo("human_phenotype", "HP:", "Fit"))
    newer = pucore.make_dataset(base=dataset, ontology=tmp_path / "new.obo")
    assert newer.term_labels().classes["name"].tolist() == ["autophagy", "Fit", "Autophagy"]


def test_go_is_borrowed_beside_another_ontology(made):
    dataset = made(
        expression={"e.tsv": levels()},
        ontology={"hp.obo": obo("human_phenotype", "HP:", "Seizure")},
        annotations={"a.tsv": annotated("GO:0004672"), "b.tsv": annotated("HP:0000002")},
    )
    assert {"Seizure", "kinase activity"} <= set(dataset.term_labels().classes["name"])


@pytest.mark.parametrize("seed", range(3))
def test_lineages_equal_a_walk_from_each_term(seed):
    rng, terms = np.random.default_rng(seed), [f"T:{n}" for n in range(40)]
    parents = ["|".join(rng.choice(terms, rng.integers(3))) for _ in terms]
    table = {"term": terms, "name": "", "aspect": rng.choice(list("aaab"), 40), "parents": parents}
    ontology = Ontology(pd.DataFrame(table).assign(old_ids=""))
    for term, row in zip(terms, ontology.lineages(pd.Index(terms)).toarray(), strict=True):
        assert set(np.array(terms)[row]) == ontology.ancestors(term)


@pytest.mark.parametrize(
    ("chosen", "together"),
    [
        ("2022", ["2022", "HPO 2025", "sets"]),
        ("HPO 2025", ["2022", "HPO 2025", "sets"]),
        ("HPO 2019", ["2018", "HPO 2019", "sets"]),
        ("2018", ["2018", "HPO 2019", "sets"]),
    ],
)
def test_going_back_in_one_collection_goes_back_in_all(chosen, together):
    collections = {"HPO 2025": "HPO", "HPO 2019": "HPO", "sets": "sets"}
    manifest = Manifest("", releases=("2022", "2018", *collections), collections=collections)
    assert manifest.releases_with(chosen) == together


def test_a_go_ranking_and_its_record_learn_nothing_from_a_later_vocabulary():
    """The pathways give every module away."""
    tables, pathways = curated_tables(), [f"PW:{module}" for module in MODULE]
    rows = pd.DataFrame({"release": "Pathways", "gene": GENES, "term": pathways, "negated": False})
    terms = pd.DataFrame({"term": sorted(set(pathways)), "name": "p", "aspect": "pathway"})
    tables = tables | {
        "annotations": pd.concat([tables["annotations"], rows]).fillna(""),
        "ontology": pd.concat([tables["ontology"], terms]).fillna(""),
    }
    manifest = Manifest(
        "both", releases=("2015", "2010", "Pathways"), collections={"Pathways": "P"}
    )
    alone, beside = (
        pucore.predict_function(dataset, module_term(0))
        for dataset in (curated(), Dataset.in_memory(manifest, tables))
    )
    pd.testing.assert_frame_equal(alone.table(), beside.table())
    assert pucore.track_record(alone).summary == pucore.track_record(beside).summary
