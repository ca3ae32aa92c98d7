"""Well-studied genes are in many sets and near many genes, which must not put them in modules."""

import numpy as np
import pytest

import pucore
from pucore.auto.known_sets import in_tries
from pucore.sources.registry import available_sources
from pucore.tasks.popularity import popularity

FANCONI = "FANCA FANCB FANCC FANCD2 FANCE FANCF FANCG FANCI FANCL FANCM BRIP1 PALB2"
STEROL = "HMGCR HMGCS1 MVK PMVK MVD FDPS FDFT1 SQLE LSS CYP51A1 DHCR7"
MAP_KINASE = "KRAS BRAF RAF1 MAP2K1 MAPK1 SOS1 GRB2 EGFR SHOC2 PTPN11"
AUTOPHAGY = "ATG1 ATG13 ATG8 ATG5 ATG7 ATG9 ATG12 ATG14 ATG16 ATG18"


def groups(dataset, genes):
    """The names in no module, and the set of the modules' names."""
    found = pucore.find_modules(dataset, genes).table().groupby("module")["name"].agg(frozenset)
    return found.get(0, frozenset()), set(found.drop(0, errors="ignore"))


def famous(dataset, measure):
    counts = popularity(dataset, None, "")[measure]
    return dataset.genes.index[counts >= np.quantile(counts, 0.98)]


def test_the_chance_in_many_tries_is_that_of_drawing_them():
    hits = np.random.default_rng(0).random((50_000, 7)) < 0.05
    found = in_tries(np.array(0.05), np.array([0.2, 7]))
    assert found == pytest.approx([0.05, hits.any(axis=1).mean()], abs=0.005)


@pytest.mark.parametrize(
    ("pathways", "bystanders"),
    [
        ((FANCONI, STEROL), "TTN CFTR INS"),
        ((FANCONI, STEROL), "TTN CFTR INS HBB OR2T1 ACTB"),
        ((MAP_KINASE, STEROL), "TTN CFTR HBB DMD"),
    ],
)
def test_famous_human_genes_join_their_own_pathway_and_no_other(pathways, bystanders):
    outside, modules = groups("human", " ".join([*pathways, bystanders]))
    assert outside == set(bystanders.split())
    assert modules == {frozenset(genes.split()) for genes in pathways}


def test_much_annotated_genes_seldom_join_a_module():
    yeast, rng = pucore.load("yeast"), np.random.default_rng(0)
    pool, joined = famous(yeast, "annotations"), []
    for _ in range(25):
        bystanders = rng.choice(pool, 4, replace=False).tolist()
        table = pucore.find_modules(yeast, AUTOPHAGY.split() + bystanders).table()
        joined += table.set_index("gene").loc[bystanders, "fit"].eq("like its genes").tolist()
    assert np.mean(joined) <= 0.15


def test_hubs_seldom_have_a_module_by_the_data():
    yeast, rng = pucore.load("yeast"), np.random.default_rng(0)
    pool, data = famous(yeast, "partners"), available_sources(yeast)
    lists = (rng.choice(pool, 10, replace=False) for _ in range(25))
    assert sum(bool(pucore.find_modules(yeast, one, sources=data).names) for one in lists) <= 5
