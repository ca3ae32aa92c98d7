"""Evidence comes from the model, and quotes the data."""

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import reverse_complement
from scipy import sparse

import pucore
from pucore.api.result import rank
from pucore.auto.evidence import brief_evidence, evidence, evidence_lines
from pucore.features.base import Pairs
from pucore.features.neighbours import KnownNeighbours
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.sources.promoters.words import Promoters
from pucore.tasks.task import Task
from tests.simulated import GENES, module_term, simulated_tables

AUTO = settings_for("auto")
SITE = "CTGTACGTTGCAACCG"


def test_a_contribution_is_what_the_ridge_score_loses_without_that_label(plain):
    result = rank(Task(plain, plain.term_labels(), module_term(0)), AUTO)
    model, row = result.scores.model.model, result.candidates[0]
    reasons = evidence(result, row, top=100).dropna()
    known = np.tile(result.task.positive, (len(reasons) + 1, 1))
    known[np.arange(len(reasons)), reasons["row"]] = False
    pairs = Pairs(np.arange(len(known)), sparse.csr_array(known, dtype=np.float32))
    values = KnownNeighbours(model.family).values(pairs)
    ridges = [of[:, row] for name, of in values.items() if name.startswith("ridge:")]
    scores = model.data_head.view_shares @ ridges
    assert len(reasons) > 10
    np.testing.assert_allclose(reasons["contribution"], scores[-1] - scores[:-1], atol=1e-6)


def test_reasons_are_known_genes_with_their_real_evalues(simulate):
    dataset = simulate("hits")
    result = rank(Task(dataset, dataset.term_labels(), module_term(0)), AUTO)
    row = result.candidates[0]
    reasons = evidence(result, row, top=100)
    assert result.task.positive[reasons["row"]].all()
    assert reasons["contribution"].is_monotonic_decreasing
    assert reasons["share"].sum() == pytest.approx(1)
    hits = dataset.table("hits").set_index(["gene_a", "gene_b"])["log10_evalue"]
    aligned = reasons[reasons["detail"].str.startswith("alignment E = ")]
    assert len(aligned)
    for reason in aligned.itertuples():
        quoted = np.log10(float(reason.detail.split()[-1]))
        assert quoted == pytest.approx(hits[tuple(sorted((GENES[row], reason.gene)))], abs=0.2)
    assert evidence_lines(result.task, result.scores, [row])[0].startswith(reasons.at[0, "name"])


@pytest.mark.parametrize("kind", ["list", "regulator"])
def test_every_gene_can_be_explained(toy, listed, kind):
    task = listed(toy, range(8)) if kind == "list" else Task(toy, regulator_labels(toy), "Reg1")
    result = rank(task, AUTO)
    assert evidence_lines(result.task, result.scores, result.order)[0]
    assert evidence_lines(result.task, result.scores, []) == []


def test_a_planted_site_is_found_on_either_strand(simulate):
    promoters = simulated_tables()["promoters"]
    planted = np.arange(0, 300, 20)
    promoters.loc[planted, "sequence"] += SITE
    promoters.loc[280, "sequence"] = reverse_complement(promoters.at[280, "sequence"])
    sites = Promoters(simulate(promoters=promoters))
    found = sites.enriched(planted[:10])
    scores = sites.scores(found)
    assert set(np.argsort(-scores)[:15]) == set(planted)
    word, operons, cited = sites.shared_site(found, 280, np.isin(np.arange(300), planted[:10]))
    assert pd.Series([SITE, reverse_complement(SITE)]).str.contains(word.replace("n", ".")).any()
    assert operons == 10
    assert cited in planted[:10]
    assert scores[0] == pytest.approx(sites.scores(sites.enriched(planted[1:10]))[0])


def test_a_site_cites_the_known_promoter_that_is_most_like_the_candidates(simulate):
    promoters = simulated_tables()["promoters"]
    known, longer = np.arange(0, 200, 20), [100, 140, 160, 280]
    promoters.loc[[*known, 280], "sequence"] += SITE
    promoters.loc[longer, "sequence"] += "TTGACCATAGGCTA"
    sites = Promoters(simulate(promoters=promoters))
    site = sites.shared_site(sites.enriched(known), 280, np.isin(np.arange(300), known))
    assert site.row in longer


@pytest.mark.parametrize("regulator", ["MetJ", "LexA", "Fur"])
def test_no_gene_and_no_observation_is_given_twice(regulator):
    result = pucore.predict_targets("ecoli", regulator)
    for row in result.candidates[:30]:
        reasons = evidence(result, row, top=1000)
        assert reasons["gene"].is_unique
        assert reasons["share"].is_monotonic_decreasing
        assert reasons.empty or reasons["share"].sum() == pytest.approx(1)
        assert all(len(seen) == len(set(seen)) for seen in reasons["detail"].str.split(", "))


def test_the_regulators_operon_mate_is_told_so_and_not_a_faint_correlation():
    result = pucore.predict_targets("ecoli", "Fur")
    (row,) = np.flatnonzero(result.task.dataset.genes["name"] == "fldA")
    assert (
        evidence(result, row).set_index("name").at["fur", "detail"] == "the regulator, same operon"
    )
    assert brief_evidence(result, [row])[0].startswith("fur: the regulator, same operon")
