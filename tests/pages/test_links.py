"""No address, however garbled, may break a page or make it open a path."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from pucore import installation
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.installation import saved_folder
from pucore.ui.runtime.shell import PAGES
from tests.apps import followed, open_page, words
from tests.simulated import module_term, simulated_tables

KEYS = "term regulator regulators gene method view seed cut lesson shape size sources release"


@pytest.mark.parametrize("name", PAGES)
def test_every_page_survives_nonsense(saved_toy, name):
    app = open_page(name, dataset="toy", **dict.fromkeys(KEYS.split(), "-1e999 <b>\0|%"))
    assert app.title
    assert not app.error


def test_a_link_cannot_name_a_folder(toy):
    app = open_page("data", dataset=toy.folder)
    assert "is not a choice" in words(app.warning)
    assert app.session_state["url_dataset"] == "yeast"


@pytest.mark.parametrize(
    ("name", "question", "back"),
    [
        (
            "gene_function",
            {
                "term": module_term(2),
                "release": "old",
                "evidence": "",
                "sources": "expression|sequence",
                "seed": 2,
            },
            "All candidates",
        ),
        (
            "regulation",
            {"regulator": "Reg2", "sources": "expression|sequence", "seed": 2, "new_operons": 1},
            "All targets",
        ),
    ],
)
def test_a_gene_has_one_match_in_the_table_on_its_page_and_back(saved_toy, name, question, back):
    manifest = Manifest("later", simulated=True, releases=("new", "old"))
    write_dataset(saved_folder() / "later", manifest, simulated_tables())
    listing = open_page(name, dataset="later", **question)
    best = listing.dataframe[0].value.iloc[0]
    gene_page = followed(listing, "All about")
    assert not gene_page.warning
    predicted = gene_page.dataframe[0].value.iloc[0]
    assert predicted["match"] == pytest.approx(best["match"], abs=1e-6)
    assert followed(gene_page, back).dataframe[0].value.equals(listing.dataframe[0].value)


def test_the_networks_page_is_opened_with_the_same_method(saved_toy):
    link = {"regulator": "Reg1", "method": "sirene", "sigma": 12, "new_operons": 1}
    networks = followed(open_page("regulation", dataset="toy", view="network", **link), "Add other")
    assert networks.selectbox(key="url_method").value == "sirene"
    assert networks.select_slider(key="url_sigma").value == "12"
    assert networks.toggle(key="url_new_operons").value


def test_only_home_goes_ahead_while_another_thread_imports_the_libraries():
    with ThreadPoolExecutor(1) as pool:
        with installation._importing:
            assert pool.submit(open_page, "home").result(timeout=60).title
            waiting = pool.submit(open_page, "playground")
            assert not wait([waiting], timeout=3).done
        assert waiting.result().title
