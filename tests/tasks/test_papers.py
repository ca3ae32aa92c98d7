"""The papers that a candidate shares with the known genes, and how many it has in all."""

import io

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.errors import InputError
from pucore.evaluation.contenders import trivial_baselines
from pucore.evaluation.protocols import cross_validation
from tests.apps import open_page, words
from tests.cited import CITED, CITED_LATER, LATER, SHARED, cited_tables, write_cited
from tests.simulated import GENES, curated, module_term

TERM = module_term(0)
LINKS = cited_tables()["literature"]


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path))
    write_cited(tmp_path / "cited")


def slowly(result, links):
    known = {GENES[row] for row in np.flatnonzero(result.task.positive)}
    papers = links.groupby("paper")["gene"].agg(set)
    return [sum(gene in own and bool(own & known - {gene}) for own in papers) for gene in GENES]


@pytest.mark.parametrize("kind", ["term", "list", "regulator"])
def test_the_column_and_the_filter_against_a_slow_count(kind, toy):
    tables = {name: toy.table(name) for name in ("regulators", "regulations")}
    dataset = curated(literature=LINKS, **tables)
    result = {
        "term": lambda: pucore.predict_function(dataset, TERM, "label-propagation"),
        "list": lambda: pucore.rank_genes(dataset, GENES[2:12]),
        "regulator": lambda: pucore.predict_targets(dataset, "Reg0"),
    }[kind]()
    expected = np.array(slowly(result, LINKS))
    assert expected.max() >= 3
    assert result.table(include_known=True)["shared_papers"].sort_index().tolist() == list(expected)
    kept = [row for row in result.candidates if not expected[row]]
    assert result.filtered(no_paper=True).candidates.tolist() == kept


def test_an_earlier_release_reads_no_later_paper():
    result = pucore.predict_function("cited", TERM, release="2010")
    papers = result.table()["shared_papers"]
    assert papers[papers > 0].to_dict() == {CITED: SHARED}
    assert CITED_LATER in result.filtered(no_paper=True).candidates


def test_without_literature_there_is_no_column_and_the_filter_is_refused(saved_toy, run_cli):
    result = pucore.predict_function(saved_toy, TERM)
    assert "shared_papers" not in result.table(3)
    with pytest.raises(InputError, match="toy has no literature"):
        result.filtered(no_paper=True).table(3)
    code, _, said = run_cli("function", "toy", "--term", TERM, "--no-paper")
    assert code and "toy has no literature" in said
    assert "paper" not in words(open_page("gene_function", dataset="toy").markdown)


def test_the_command_and_the_shortlist_have_them(run_cli, tmp_path):
    (tmp_path / "genes.txt").write_text("\n".join(GENES[:12]))
    for command in ("rank", "shortlist"):
        found = {}
        for options in ((), ("--no-paper",)):
            out = run_cli(command, "cited", tmp_path / "genes.txt", *options)[1]
            table = pd.read_csv(io.StringIO(out), sep="\t", index_col="gene")
            found[options] = table["shared_papers"]
        assert found[()][GENES[CITED]] == SHARED
        assert found["--no-paper",].max() == 0


def test_the_page_links_a_candidates_papers_or_says_that_there_is_none():
    asked = {"dataset": "cited", "term": TERM, "release": "2010"}
    said = words(open_page("gene_function", **asked, search=GENES[CITED]).markdown)
    assert f"**{SHARED} papers** name it together with a known gene" in said
    assert "[PMID 1000](https://pubmed.ncbi.nlm.nih.gov/1000/), with sim0\n" in said
    assert (
        "[All 5 in PubMed](https://pubmed.ncbi.nlm.nih.gov/?term=1000,1001,1002,1003,1004)" in said
    )
    app = open_page("gene_function", **asked, only="no_paper")
    assert "**No shared paper.**" in words(app.markdown)
    assert f"sim{CITED}" not in app.dataframe[0].value["name"].tolist()


@pytest.mark.parametrize("release", ["2010", "2015"])
def test_little_studied_is_the_third_with_the_fewest_papers_by_then(release):
    links = LINKS[(LINKS["paper"] < LATER) | (release == "2015")]
    counts = links["gene"].value_counts().reindex(GENES, fill_value=0).to_numpy()
    most = sorted(counts)[(len(GENES) - 1) // 3]
    result = pucore.predict_function("cited", TERM, release=release)
    kept = [row for row in result.candidates if counts[row] <= most]
    assert result.filtered(little_studied=True).candidates.tolist() == kept
    page = open_page("gene_function", dataset="cited", release=release, only="little_studied")
    assert f"among the genes with at most {most} paper" in words(page.caption)


def test_every_test_sets_the_most_published_genes_beside_the_ranking():
    result = pucore.predict_function("cited", TERM)
    assert "papers" in pucore.held_out(result).popular
    protocol = cross_validation(result.task.dataset, result.task.labels, [TERM])
    (baseline,) = (one for one in trivial_baselines(protocol) if one.name == "paper-count")
    counts = LINKS["gene"].value_counts().reindex(GENES, fill_value=0)
    assert baseline.scores(result.task).score.tolist() == counts.tolist()
    assert "and by their papers" in pucore.track_record(result).summary


def test_literature_can_be_switched_off_like_any_source(run_cli, tmp_path):
    app = open_page("gene_function", dataset="cited", sources="expression|literature")
    assert not app.warning
    # The link carries it to a method that cannot read it.
    other = {"dataset": "cited", "method": "twoclassbal", "sources": "expression|literature"}
    assert "link was left out" not in words(open_page("gene_function", **other).warning)
    (tmp_path / "genes.txt").write_text("\n".join([*GENES[:12], *GENES[50:62]]))
    for sources in (["expression"], ["expression", "literature"]):
        options = [word for name in sources for word in ("--source", name)]
        code, out, _ = run_cli("modules", "cited", tmp_path / "genes.txt", *options)
        assert (code, len(out.splitlines())) == (0, 25)
