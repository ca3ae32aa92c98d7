"""Papers as a source of `auto`, and what a ranking from an earlier release may read."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.auto.evidence import evidence
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import write_files
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.sources.literature import links_known_by, literature_for
from tests.apps import open_page
from tests.cited import CITED, CITED_LATER, LATER, SHARED, cited_tables
from tests.simulated import GENES, curated, curated_tables, module_term, simulated_tables

TERM = module_term(0)
LINKS = cited_tables()["literature"]


def test_closeness_against_a_slow_count():
    dataset, ties = curated(literature=LINKS), np.zeros((len(GENES), len(GENES)))
    for genes in LINKS.groupby("paper")["gene"].agg(list):
        for one, other in permutations(map(GENES.index, genes), 2):
            ties[one, other] += 1 / (len(genes) - 1)
    totals = np.sqrt(ties).sum(axis=1).clip(min=1e-9)
    closeness = literature_for(dataset, dataset.term_labels(), "molecular_function").closeness
    np.testing.assert_allclose(closeness.toarray(), np.sqrt(ties / np.outer(totals, totals)), 1e-5)


@pytest.mark.parametrize("kind", ["term", "list"])
def test_shared_papers_raise_a_candidate_but_no_test_reads_them(kind):
    def ranked(dataset, **options):
        if kind == "list":
            return pucore.rank_genes(dataset, GENES[:20], **options)
        return pucore.predict_function(dataset, TERM, **options)

    cited = curated(("2010",), literature=LINKS)
    on, off = ranked(cited), ranked(cited, sources=["expression", "annotations"])
    np.testing.assert_array_equal(off.scores.score, ranked(curated(("2010",))).scores.score)
    np.testing.assert_array_equal(on.scores.tested.score, off.scores.tested.score)
    assert on.candidates[0] == CITED != off.candidates[0]
    assert f"named together in {SHARED} papers" in " ".join(evidence(on, CITED)["detail"])


def test_papers_alone_are_refused():
    with pytest.raises(InputError, match="select a data source beside them"):
        pucore.predict_function(curated(literature=LINKS), TERM, sources=["literature"])


def test_later_papers_change_nothing_in_an_earlier_ranking():
    whole, early = (curated(literature=rows) for rows in (LINKS, LINKS[LINKS["paper"] < LATER]))
    then = [pucore.predict_function(one, TERM, release="2010") for one in (whole, early)]
    np.testing.assert_array_equal(then[0].scores.score, then[1].scores.score)
    now = [pucore.rank_genes(one, GENES[:20]) for one in (whole, early)]
    assert now[0].ranks[CITED_LATER] < now[1].ranks[CITED_LATER]


@pytest.mark.parametrize(("day", "dates"), [("2025", 2), ("2023", 1), ("2018", 1), ("", 0)])
def test_an_old_paper_counts_only_once_a_file_has_linked_it(day, dates):
    links = pd.DataFrame({"gene": "G000", "paper": [1, 2, 3], "date": ["2022", "2024", "2026"]})
    assert links_known_by(links, day)["date"].tolist() == ["2022", "2024"][:dates]


def with_networks(**dates):
    links = simulated_tables()["interactions"]
    parts = [links[at :: len(dates)].assign(network=name) for at, name in enumerate(dates)]
    sources = tuple(
        Source("interactions", name, date=day, part=name) for name, day in dates.items()
    )
    manifest = replace(curated().manifest, sources=sources)
    return Dataset.in_memory(manifest, curated_tables() | {"interactions": pd.concat(parts)})


@pytest.mark.parametrize(
    ("dates", "read"),
    [
        ({"a": "2009", "b": "2012", "c": ""}, "ac"),
        ({"a": "2020-03", "b": "2020-09", "c": "2021"}, "ab"),
        ({"a": "2009", "b": "2010-12"}, "ab"),
    ],
)
def test_an_earlier_release_reads_no_newer_network_where_an_older_is_at_hand(dates, read):
    dataset = with_networks(**dates)
    for release, names in (("2010", read), ("2015", dates)):
        result = pucore.predict_function(dataset, TERM, release=release)
        sources = result.scores.model.model.family.sources
        assert [name[-1] for name in sources if name.startswith("interactions")] == list(names)


def test_the_record_is_of_the_ranking_from_the_earlier_release():
    dataset = with_networks(a="2009", b="2012")
    then = pucore.predict_function(dataset, TERM, release="2010")
    listed = pucore.track_record(pucore.predict_function(dataset, TERM)).list_of_then()
    assert listed["gene"].tolist() == then.table(20)["gene"].tolist()


def test_the_page_ticks_only_the_networks_that_are_read(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path))
    dataset = with_networks(a="2009", b="2012")
    write_files(tmp_path / "curated", dataset.manifest, dataset.files().items())
    page = open_page("gene_function", dataset="curated", release="2010", term=TERM)
    (ticked,) = (one.value for one in page.sidebar.pills if one.label == "Data sources")
    assert sorted(ticked) == ["annotations", "expression", "interactions:a"]
