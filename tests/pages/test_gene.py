import pytest

import pucore
from pucore.analysis.assignments import as_cafa
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.errors import InputError
from pucore.formats.export import table_bytes
from tests.apps import downloads, open_page, words
from tests.electronic import INFERRED, write_with_electronic
from tests.simulated import (
    simulated_tables,
    write_simulated,
)

pytestmark = pytest.mark.usefixtures("saved_toy")


def page(gene, **query):
    return open_page("gene", dataset="toy", gene=gene, **query)


def test_an_unannotated_gene_gets_its_modules_term_and_regulator_with_reasons():
    app = page(" SIM72 ")
    assert app.dataframe[0].value["name"].iloc[0] == "module 2 activity"
    assert "Why module 2 activity?" in words(app.markdown)
    assert "What counts most" in words(app.markdown)
    regulator = page("G070", view="regulators", least=0.01).dataframe[0].value.iloc[0]
    assert (regulator["name"], regulator["effect"]) == ("Reg2", "represses")


def test_the_edge_of_a_table_can_cut_only_words():
    for table in page("G055", least=0.01).dataframe:
        assert list(table.value)[-2:] == ["genes", "aspect"]


def test_without_known_links_no_limit_is_blamed_for_the_lack_of_regulators(tmp_path):
    write_simulated(tmp_path / "saved" / "toy", without=("regulations",))
    app = page("G070", view="regulators")
    assert "no known links" in words(app.info)
    assert "Lower the limit" not in words(app.caption)


def test_a_known_term_comes_with_its_evidence_code():
    assert "with the evidence IDA" in words(page("G055").caption)


@pytest.mark.parametrize("view", ["graph", "neighbours"])
def test_the_networks_are_drawn(view):
    assert " nodes and " in words(page("G055", view=view, aspect="gone").caption)


def test_a_misspelling_or_words_of_a_description_offer_genes():
    for query, offer in (("simm72", "sim72"), ("of module 11", "sim275")):
        app = page(query)
        assert "These come closest" in words(app.warning)
        assert app.get("page_link")[0].proto.label.startswith(offer)


def test_the_genome_wide_table_is_pythons():
    app = open_page("assignments", dataset="toy", least=0.3, unknown=1)
    expected = pucore.assign_terms("toy", min_probability=0.3, unknown_only=True)
    assert app.dataframe[0].value["gene"].tolist() == expected["gene"].tolist()


@pytest.fixture
def two_gene_sets(tmp_path):
    """Too few sets to calibrate a probability, and no ontology."""
    tables = {name: simulated_tables()[name] for name in ("genes", "expression", "annotations")}
    sets = tables["annotations"].query("release == 'old' and term < 'GO:1000002'")
    manifest = Manifest("sets", "simulated", simulated=True, releases=("old",))
    write_dataset(
        tmp_path / "saved" / "sets", manifest, tables | {"annotations": sets.assign(aspect="")}
    )


def test_without_probabilities_scores_above_the_cut_stand_in(two_gene_sets):
    table = open_page("assignments", dataset="sets").dataframe[0].value
    assert "score" in table
    assert "match" not in table
    app = open_page("gene", dataset="sets", gene=table["gene"].iloc[0])
    assert app.dataframe[0].value["name"].iloc[0] == table["term"].iloc[0]
    with pytest.raises(InputError, match="needs probabilities"):
        as_cafa(pucore.assign_terms("sets"))


@pytest.fixture
def saved_curated(tmp_path):
    write_with_electronic(tmp_path / "saved" / "curated")


def test_the_gene_page_saves_pythons_table_and_states_the_horizon(saved_curated, monkeypatch):
    offered = downloads(monkeypatch)
    app = open_page("gene", dataset="curated", gene="G024", of="molecular_function")
    expected = pucore.predict_terms("curated", "G024", aspect="function")
    assert app.dataframe[0].value["name"].tolist() == expected["term_name"].tolist()
    assert offered["sim24-terms.tsv"]() == table_bytes(expected, "tsv")
    assert f"confirmed {expected.attrs['horizon']}." in words(app.caption)


def test_the_graph_states_the_horizon_of_its_probabilities(saved_curated):
    app = open_page("gene", dataset="curated", gene="G299", view="graph")
    horizon = pucore.predict_terms("curated", "G299").attrs["horizon"]
    assert f"of being confirmed {horizon}," in app.get("bidi_component")[0].proto.json


@pytest.mark.parametrize("name", ["gene", "assignments"])
def test_one_click_brings_back_what_a_gene_has_electronically(saved_curated, name):
    gene = INFERRED[0][0]
    app = open_page(name, dataset="curated", gene=gene, find=gene, least=0.01, size="any")

    def listed():
        return "module 0 activity" in (app.dataframe[0].value.to_numpy() if app.dataframe else ())

    assert not listed() and "Left out " in words(app.caption)
    assert "--with" not in words(app.caption)
    next(toggle for toggle in app.toggle if "electronic" in toggle.label).set_value(True).run()
    assert listed() and "Left out " not in words(app.caption)
