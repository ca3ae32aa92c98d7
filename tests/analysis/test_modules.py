import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.analysis.similarity_network import module_graph
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.sources.registry import available_sources
from tests.simulated import GENES, MODULE, simulated_tables

FIRST, SECOND, STRANGERS = GENES[50:70:2], GENES[150:166:2], GENES[10:300:100]
MIXED = [*STRANGERS, *SECOND, *FIRST]


def numbers(modules):
    return modules.table().set_index("gene")["module"]


@pytest.mark.parametrize("annotations", [True, False])
def test_two_modules_are_told_apart_and_named_and_strangers_get_0(toy, annotations):
    sources = None if annotations else available_sources(toy)
    modules = pucore.find_modules(toy, MIXED, sources=sources)
    assert [modules.genes(number) for number in (1, 2, 0)] == [FIRST, SECOND, STRANGERS]
    assert modules.names == {1: "module 2 activity", 2: "module 6 activity"}
    assert numbers(modules).equals(numbers(pucore.find_modules(toy, MIXED[::-1], sources=sources)))


@pytest.mark.parametrize("unannotated", [1, 5])
def test_one_module_stays_whole_with_its_unannotated_genes(toy, unannotated):
    modules = pucore.find_modules(toy, GENES[60 : 70 + unannotated])
    assert modules.is_whole
    assert modules.table()["fit"].value_counts()["like its genes"] == unannotated


def test_random_lists_seldom_have_a_module(toy):
    rng = np.random.default_rng(0)
    found = [pucore.find_modules(toy, rng.choice(GENES, 15, False)).names for _ in range(100)]
    assert sum(map(bool, found)) <= 8


def test_a_gene_that_was_not_measured_is_no_misfit():
    tables = {name: simulated_tables()[name] for name in ("genes", "expression")}
    dataset = Dataset.in_memory(Manifest("bare", simulated=True), tables)
    modules = pucore.find_modules(dataset, [*GENES[60:72], "G207", "G210"])
    fit = modules.table().set_index("gene")["fit"]
    assert (fit["G207"], fit["G210"]) == ("too little data", "fits no module")
    assert modules.names == {1: "sim60, sim61 and others"}


def test_strangers_bring_fewer_of_their_kind_and_a_held_out_gene_makes_no_module(toy):
    result = pucore.rank_genes(toy, [*FIRST, *GENES[10:300:50][2:]])
    assert (MODULE[result.candidates[:10]] == 2).all()
    assert "4 listed genes in no module" in result.scores.notes[0]
    model = result.scores.model.model
    alike = next(replace(model, known=model.family.known).class_scores([0])).score
    best = np.argsort(-np.where(result.task.positive, -np.inf, alike))[:15]
    assert (MODULE[result.candidates[:15]] != 2).sum() < (MODULE[best] != 2).sum() / 2
    rng = np.random.default_rng(1)
    lists = (rng.choice(GENES, 20, False) for _ in range(25))
    areas = [pucore.held_out(pucore.rank_genes(toy, genes)).auroc for genes in lists]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.05)


def test_the_drawing_shares_its_room_among_the_modules(toy):
    graph = module_graph(pucore.find_modules(toy, MIXED), cap=9)
    drawn = [number for _, number in graph.nodes(data="module") if number is not None]
    assert np.bincount(drawn).tolist() == [3, 3, 3]
    assert len(graph.graph["left_out"]) == len(MIXED) - 9


def test_the_commands_list_every_gene_and_rank_for_one_module(saved_toy, run_cli, tmp_path):
    (file := tmp_path / "hits.txt").write_text(" ".join([*MIXED, "nothing"]))
    _, out, err = run_cli("modules", "toy", file)
    table = pd.read_csv(io.StringIO(out), sep="\t")
    assert table.columns[:2].tolist() == ["gene", "module"]
    assert table.groupby("module")["gene"].agg(set).tolist() == [
        *map(set, (STRANGERS, FIRST, SECOND))
    ]
    assert "nothing: Not in this dataset" in err
    ranked = pd.read_csv(io.StringIO(run_cli("rank", "toy", file, "--module", 2)[1]), sep="\t")
    assert ranked["gene"].tolist() == pucore.rank_genes("toy", SECOND).table(50)["gene"].tolist()
    assert "flatters this test" in run_cli("rank", "toy", file, "--module", 2)[2]
    code, _, err = run_cli("rank", "toy", file, "--module", 3)
    assert code == 2
    assert "There is no module 3. The list has 2 modules" in err


def test_a_real_screens_hits_are_kept_though_narrow_terms_miss_some():
    autophagy = "ATG1 ATG13 ATG8 ATG5 ATG7 ATG9 ATG12 ATG14 ATG16 ATG18"
    recombination = "RAD51 RAD52 RAD54 RAD55 RAD57 MRE11 RAD50 XRS2 SGS1 SAE2"
    modules = pucore.find_modules("yeast", f"{autophagy} {recombination} PDR5 HXT7 HIS3 ADE2")
    found = modules.table().groupby("module")["name"].agg(set)
    assert {*map(frozenset, found[1:])} == {
        frozenset(s.split()) for s in (autophagy, recombination)
    }
