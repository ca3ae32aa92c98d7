"""Each ranking beside that of how well studied genes are, and the filter for the others."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import pucore
from pucore.errors import InputError
from pucore.records.track_record import UNFILTERED
from tests.apps import open_page, words
from tests.simulated import GENES, curated, module_term, simulated_tables

TERM = module_term(0)


def partners(dataset):
    pairs = dataset.table("interactions")[["gene_a", "gene_b"]].drop_duplicates()
    return (
        pairs.melt()["value"].value_counts().reindex(dataset.genes.index, fill_value=0).to_numpy()
    )


@pytest.mark.parametrize("method", ["auto", "twoclassbal"])
def test_the_baseline_is_tested_on_the_very_same_genes(toy, method):
    for result in (
        pucore.predict_function(toy, TERM, method),
        pucore.rank_genes(toy, GENES[:9], method),
    ):
        test = pucore.held_out(result)
        expected = average_precision_score(test.truth, partners(toy)[test.rows])
        assert test.popular["partners"] == pytest.approx(expected)
        assert f"number of partners gives {expected:.2g}" in test.summary


def test_a_list_of_hubs_is_told_that_counting_partners_does_as_well(toy):
    hubs = toy.genes.index[np.argsort(-partners(toy))[:15]]
    test = pucore.held_out(pucore.rank_genes(toy, hubs, sources=["expression"]))
    assert test.summary.endswith("This ranking does no better.")


def test_the_record_has_the_rate_of_the_most_annotated_genes_of_then():
    dataset = curated()
    record = pucore.track_record(pucore.predict_function(dataset, TERM))
    then, now = dataset.term_labels("2010"), dataset.term_labels("2015")
    counts = then.positive.sum(axis=1)
    for key in record.measured.keys:
        tally = record.measured.tally(record.measured.keys == key, UNFILTERED)
        best = pd.Series(counts)[~then.positives(key) & ~then.negatives(key)].nlargest(20).index
        assert tally.popular == {"annotations": now.positives(key)[best].mean()}
    assert "just by their number of annotations" in record.summary


def test_the_filter_keeps_the_least_annotated_and_their_ranks(saved_toy, run_cli):
    counts = saved_toy.term_labels().positive.sum(axis=1)
    result = pucore.rank_genes(saved_toy, GENES[:9])
    table = result.filtered(little_studied=True).table()
    others = np.setdiff1d(result.candidates, table.index)
    assert counts[table.index].max() < counts[others].min(initial=99)
    assert table["rank"].tolist() == result.ranks[table.index].tolist()
    yeast = pucore.predict_function("yeast", "GO:0004672").filtered(little_studied=True)
    assert 0.3 < len(yeast.candidates) / len(yeast.task.dataset) < 0.36
    _, out, _ = run_cli("function", "yeast", "--term", "GO:0004672", "--little-studied", "--top", 3)
    assert [line.split("\t")[1] for line in out.splitlines()[1:]] == yeast.table(3)["gene"].tolist()
    page = open_page("gene_function", term="GO:0004672", only="little_studied", fold="0")
    assert f"{len(yeast.candidates):,} candidates among the third" in words(page.caption)


def test_without_annotations_partners_decide_and_without_either_it_is_refused():
    tables = simulated_tables()
    linked = pucore.make_dataset(interactions=tables["interactions"][["gene_a", "gene_b"]])
    result = pucore.rank_genes(linked, GENES[:9]).filtered(little_studied=True)
    assert partners(linked)[result.candidates].max() <= np.median(partners(linked))
    result = pucore.rank_genes(pucore.make_dataset(expression=tables["expression"]), GENES[:9])
    with pytest.raises(InputError, match="no literature, annotations or interactions"):
        result.filtered(little_studied=True).table()
