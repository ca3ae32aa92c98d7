import io

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.tasks.popularity import little_studied
from tests.simulated import GENES, module_term, simulated_tables

TERM = module_term(2)


@pytest.fixture(scope="module")
def autophagy():
    return pucore.predict_function("yeast", "autophagy")


@pytest.mark.parametrize("method", ["auto", "twoclassbal"])
def test_a_sheet_has_its_picks_controls_reasons_and_no_outcome(toy, each_question, method):
    result = each_question(method)
    sheet = pucore.shortlist(result, 10, controls=2).table()
    picks, positive, negative = (rows.index for _, rows in sheet.groupby("role", sort=False))
    assert (len(picks), len(positive), len(negative)) == (10, 2, 2)
    assert sheet["gene"].is_unique
    assert (sheet["outcome"] == "").all()
    assert (sheet["reason"] != "").all()
    assert len(set(toy.operon_groups[picks])) == 10
    assert result.task.positive[positive].all()
    assert (result.ranks[negative] > len(result.candidates) / 2).all()


def test_a_family_is_thinned_and_close_paralogues_are_picked_once_and_marked():
    tables = {name: simulated_tables()[name] for name in ("genes", "expression")}
    bare = Dataset.in_memory(Manifest("bare", simulated=True), tables)
    best = pucore.rank_genes(bare, GENES[50:60]).candidates[:15].tolist()
    twins, family = ([GENES[row] for row in rows] for rows in (best[:2], best[2:]))
    hits = [(gene, gene, -100.0) for gene in GENES] + [(*twins, -70.0)]
    hits += [(a, b, -12.0) for a in family for b in family if a < b]
    tables["hits"] = pd.DataFrame(hits, columns=["gene_a", "gene_b", "log10_evalue"])
    dataset = Dataset.in_memory(Manifest("families", simulated=True), tables)
    result = pucore.rank_genes(dataset, GENES[50:60], sources=["expression"])
    plain, spread = (pucore.shortlist(result, 15, spread=way) for way in (False, True))
    assert plain.picks == best
    assert spread.picks[:3] == [best[0], *best[2:4]]
    assert best[1] in spread.passed_over
    assert np.isin(spread.picks, best[2:]).sum() <= 6
    assert spread.table().at[best[0], "close_paralogues"] == f"sim{best[1]}"


def test_pins_strikes_and_filters(toy):
    result = pucore.predict_function(toy, TERM)
    usual = pucore.shortlist(result, 5).table()["gene"].tolist()
    sheet = pucore.shortlist(result, 5, pin="sim290", strike=usual).table()
    assert sheet["gene"].iloc[0] == "G290"
    assert sheet["reason"].iloc[0].startswith("Pinned. ")
    assert not set(sheet["gene"]) & set(usual)
    few = pucore.shortlist(result.filtered(search="module 11"), 40)
    assert sorted(few.picks) == list(range(275, 300))


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"picks": 0}, "from 1 to 400"),
        ({"pin": "sim50"}, "not a known gene: sim50"),
        ({"pin": "sim9", "strike": "G009"}, "both pinned and struck: sim9"),
        ({"pin": "sim8 sim9", "picks": 1}, "2 genes are pinned"),
        ({"strike": "simm9"}, "Did you mean sim9"),
    ],
)
def test_bad_choices_are_refused(toy, choices, cause):
    with pytest.raises(pucore.InputError, match=cause):
        pucore.shortlist(pucore.predict_function(toy, TERM), **choices)


def test_the_yield_is_that_of_the_very_picks(autophagy):
    usual, rare = (pucore.shortlist(autophagy, prefer_little_studied=way) for way in (False, True))
    assert usual.expected == pytest.approx(usual.table()["probability"].sum(), abs=0.01)
    assert f"about {rare.expected:.1f} of these 20" in rare.summary
    assert rare.expected < usual.expected
    little = little_studied(autophagy.task.dataset, autophagy.task.labels, autophagy.task.aspect)
    assert little[rare.picks].sum() > little[usual.picks].sum()
    listed = pucore.shortlist(pucore.rank_genes("yeast", "ATG1 ATG13 ATG17"))
    assert listed.summary.startswith("No yield can be stated")


def test_a_comma_parts_pins_unless_it_is_in_a_name(autophagy):
    sheet = pucore.shortlist(autophagy, pin="ARG5,6, HIS3,LEU2").table()
    assert sheet["name"][:3].tolist() == ["ARG5,6", "HIS3", "LEU2"]


def test_controls_are_shown_by_experiment_or_matched_to_a_pick(autophagy):
    chosen, yeast = pucore.shortlist(autophagy, controls=20), autophagy.task.dataset
    assert all("by experiment" in reason for reason in chosen.positive_controls.values())
    proteins = yeast.table("proteins").set_index("gene")["sequence"].reindex(yeast.genes.index)
    lengths = proteins.str.len().rank().to_numpy()
    assert np.corrcoef(lengths[chosen.picks], lengths[list(chosen.negative_controls)])[0, 1] > 0.9


def test_a_sheet_with_anything_in_its_outcomes_is_not_replaced(saved_toy, run_cli, tmp_path):
    command = "shortlist", "toy", "--term", TERM, "-o", (file := tmp_path / "round.csv")
    assert [run_cli(*command)[0] for _ in range(2)] == [0, 0]
    pd.read_csv(file).assign(outcome="faint band").to_csv(file, index=False)
    assert "has outcomes filled in" in run_cli(*command)[2]
    assert "faint band" in file.read_text()


def test_a_ranking_at_chance_is_warned_of(toy):
    assert "cannot predict" in pucore.shortlist(pucore.rank_genes(toy, GENES[3::25])).warning
    assert not pucore.shortlist(pucore.rank_genes(toy, GENES[50:62])).warning


def test_the_command_gives_pythons_sheet(saved_toy, run_cli):
    _, out, err = run_cli("shortlist", "toy", "--regulator", "Reg2", "-n", 6, "--pin", "sim290")
    chosen = pucore.shortlist(pucore.predict_targets("toy", "Reg2"), 6, pin="sim290")
    assert (
        pd.read_csv(io.StringIO(out), sep="\t")["gene"].tolist() == chosen.table()["gene"].tolist()
    )
    assert chosen.summary in err
    assert "Give one of" in run_cli("shortlist", "toy")[2]
