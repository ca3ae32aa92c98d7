import io
import re

import numpy as np
import pandas as pd
import pytest
from Bio import motifs
from Bio.Seq import reverse_complement

import pucore
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.figures.logo import letter_heights
from pucore.regulation.links import regulator_labels
from pucore.sources.promoters.sites import sites_of
from tests.apps import downloads, open_page, words
from tests.simulated import GENES, simulated_tables

SITE = "TTGACCATAGGCTAGC"
KNOWN, HIDDEN = np.arange(0, 240, 20), {250: (40, False), 260: (200, True)}


def simulated(planted=True, **changed):
    """Random promoters, in which Reg's targets and two more genes have the site."""
    rng = np.random.default_rng(0)
    promoters = ["".join(rng.choice(list("ACGT"), 300)) for _ in GENES]
    places = {row: (rng.integers(50, 250), row % 3 == 0) for row in KNOWN} | HIDDEN
    for row, (at, flipped) in places.items() if planted else ():
        site = reverse_complement(SITE) if flipped else SITE
        promoters[row] = promoters[row][:at] + site + promoters[row][at + len(SITE) :]
    for gene, sequence in changed.items():
        promoters[GENES.index(gene)] = sequence(promoters)
    tables = {name: simulated_tables()[name] for name in ("genes", "expression")}
    tables["promoters"] = pd.DataFrame({"gene": GENES, "sequence": promoters})[:-1]
    links = {"regulator": "sim1", "target": np.array(GENES)[KNOWN], "sign": 1}
    tables["regulations"] = pd.DataFrame(links)
    return Dataset.in_memory(Manifest("planted", simulated=True), tables), promoters


def sites_in(dataset):
    return pucore.binding_sites(pucore.predict_targets(dataset, "sim1", "clr"))


def test_each_best_site_is_the_one_that_biopython_finds_with_the_saved_matrix():
    dataset, promoters = simulated(G005=lambda all: all[5][:100], G006=lambda all: "N" * 300)
    sites = sites_in(dataset)
    assert SITE in (sites.consensus.upper() + reverse_complement(sites.consensus.upper()))
    (motif,) = motifs.parse(io.StringIO(sites.meme().decode()), "minimal")
    assert (motif.name, motif.length) == ("sim1", len(sites.matrix))
    odds = np.log2(sites.matrix / pd.Series(motif.background))
    scorer = motifs.matrix.PositionSpecificScoringMatrix("ACGT", odds.to_dict("list"))
    table = sites.table()
    assert table.loc[[6, 299], "site"].isna().all()
    for row, found in table.drop([6, 299]).iterrows():
        sequence, is_forward = promoters[row], found["strand"] == "forward"
        both = [one.calculate(sequence) for one in (scorer, scorer.reverse_complement())]
        assert found["bits"] == pytest.approx(np.max(both), abs=0.02)
        window = sequence[found["position"] :][: motif.length]
        assert found["site"] == (window if is_forward else reverse_complement(window))
    best = table.nlargest(2, "bits")
    assert set(best.index) == set(HIDDEN)
    assert best["strand"].nunique() == 2


def test_a_known_promoter_does_not_count_for_itself():
    dataset, _ = simulated(planted=False)
    rng, places = np.random.default_rng(0), []
    for _ in range(25):
        sites = sites_of(dataset, rng.choice(299, 6, replace=False))
        assert not sites.is_real
        if sites.matrix:
            places += pd.Series(sites.log_odds).rank(pct=True)[sites.known].tolist()
    assert np.mean(places) == pytest.approx(0.5, abs=0.1)


def test_a_promoter_that_several_targets_share_is_no_binding_site():
    shared = {GENES[row]: lambda all: reverse_complement(all[0]) for row in KNOWN[1:6]}
    sites = sites_in(simulated(planted=False, **shared)[0])
    assert not sites.found
    with pytest.raises(pucore.InputError, match="No binding site stands out in the 12 promoters"):
        sites.meme()


def test_a_logo_has_the_information_of_each_position():
    matrix = pd.DataFrame([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4], columns=list("ACGT"))
    assert letter_heights(matrix).to_numpy().ravel() == pytest.approx(
        [2, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0]
    )


@pytest.mark.parametrize(
    ("regulator", "box"),
    [
        ("LexA", "CTGT.{8}ACAG"),
        ("Fur", "AATGAT.AT|AT.ATCATT"),
        ("CRP", "TGTGA.{6}TCACA"),
        ("PurR", "GCAAACGTTTGC"),
    ],
)
def test_the_known_boxes_are_found_and_none_for_shuffled_targets(regulator, box):
    ecoli = pucore.load("ecoli")
    assert re.search(
        box, pucore.binding_sites(pucore.predict_targets(ecoli, regulator)).consensus.upper()
    )
    shuffled = np.random.default_rng(0).permutation(regulator_labels(ecoli).positives(regulator))
    assert not sites_of(ecoli, np.flatnonzero(shuffled)).is_real


def test_a_site_is_evidence_and_the_page_and_the_command_save_one_matrix(
    run_cli, monkeypatch, tmp_path
):
    top = pucore.predict_targets("ecoli", "LexA").table(40).set_index("name")
    assert re.search("binding site ...CTGT.{8}ACAG", top.at["tisB", "evidence"])
    assert top.at["tisB", "lead"] != "weak"
    _, out, _ = run_cli("sites", "ecoli", "--regulator", "LexA", "--meme", tmp_path / "lexA.meme")
    offered = downloads(monkeypatch)
    app = open_page("regulation", regulator="LexA", view="site")
    assert offered["LexA.meme"]() == (tmp_path / "lexA.meme").read_bytes()
    assert (
        app.dataframe[0].value["site"][:50].tolist()
        == pd.read_table(io.StringIO(out))["site"].tolist()
    )
    assert "reads alike on both strands" in words(app.markdown)
