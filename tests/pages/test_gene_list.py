import shutil

import pytest

import pucore
from pucore.cache.decorator import forget, is_ready
from pucore.methods.table import settings_for
from pucore.ui.answer import results
from pucore.ui.runtime.shell import page_path
from pucore.ui.widgets.pickers import search_everywhere
from tests.apps import open_page, words
from tests.simulated import GENES, simulated_tables, write_simulated

pytestmark = pytest.mark.usefixtures("saved_toy")


def pasted(genes, **query):
    app = open_page("gene_list", dataset="toy", **query)
    return app.text_area(key="list_genes").set_value(" ".join(genes)).run()


def table_with(app, column):
    return next(frame.value for frame in app.dataframe if column in frame.value)


def test_a_wrong_id_is_mended_in_one_click_and_no_gene_enters_the_link():
    app = pasted([*GENES[50:58], "simm58"])
    assert "simm58**: Not in this dataset. Left out." in words(app.markdown)
    next(button for button in app.button if button.label == "Use sim58").click().run()
    expected = pucore.rank_genes("toy", GENES[50:59]).table()["gene"].tolist()
    assert table_with(app, "evidence")["gene"].tolist() == expected
    assert dict(app.query_params) == {"dataset": "toy", "list": "yours"}


def test_a_list_outlasts_a_page_switch():
    app = pasted(GENES[50:58]).switch_page(str(page_path("home"))).run()
    app.switch_page(str(page_path("gene_list"))).run()
    assert "8 known genes" in words(app.markdown)


def test_on_a_shared_server_nothing_of_a_list_outlasts_its_visitor(monkeypatch, toy):
    monkeypatch.setenv("PUCORE_SHARED", "1")
    genes = GENES[100:107]
    visit = pasted(genes, view="network").session_state["visit"]
    task = pucore.rank_genes("toy", genes).task
    assert is_ready(results._ranked, task, settings_for())
    forget(visit.folder)
    assert not is_ready(results._ranked, task, settings_for())


def test_an_uploaded_table_fills_the_box():
    app = open_page("gene_list", dataset="toy")
    content = "gene;fold change\n" + "".join(f"sim{row};1,5\n" for row in range(50, 56))
    app.file_uploader(key="list_genes_file").upload("hits.csv", content.encode("utf-16")).run()
    assert app.text_area(key="list_genes").value.split() == [f"sim{row}" for row in range(50, 56)]


def test_modules_are_shown_and_each_has_its_own_candidates():
    app = pasted([*GENES[50:70:2], *GENES[150:166:2], "G210"], view="modules")
    assert "Fit none: sim210" in words(app.markdown)
    app.query_params.pop("view")
    next(one for one in app.button_group if one.label == "Candidates for").set_value(2).run()
    expected = pucore.rank_genes("toy", GENES[150:166:2]).table()["gene"].tolist()
    assert table_with(app, "evidence")["gene"].tolist() == expected


def test_the_list_resembles_its_term_and_regulon_unless_only_those_were_screened():
    app = pasted([*GENES[50:62], "G210"], view="resembles")
    table = table_with(app, "members")
    assert table["name"].tolist() == ["module 2 activity", "Reg2"]
    assert table["kind"].tolist() == ["Function", "Regulon"]
    app.text_area(key="list_background").set_value(" ".join(GENES[50:75])).run()
    assert "the 25 genes that were screened, and 1 listed gene missing" in words(app.caption)
    assert "module 2 activity" not in [one for f in app.dataframe for one in f.value["name"]]


def test_unrelated_genes_are_called_unpredictable():
    assert "cannot predict this list" in words(pasted(GENES[3::25]).warning)


@pytest.mark.parametrize("view", ["candidates", "shortlist", "modules", "network", "resembles"])
def test_one_expression_table_is_enough_for_an_example(tmp_path, view):
    shutil.rmtree(tmp_path / "saved" / "toy")
    write_simulated(tmp_path / "saved" / "toy", set(simulated_tables()) - {"genes", "expression"})
    app = open_page("gene_list", dataset="toy", view=view)
    assert "15 known genes" in words(app.markdown)
    assert not app.warning


def test_a_list_that_is_refused_leaves_the_controls():
    app = pasted(GENES[:2])
    assert "learning needs 3 or more" in words(app.warning)
    assert app.sidebar.selectbox(key="url_method")


RESULTS = "gene,log2FoldChange,padj\n" + "".join(
    f"{gene},{2 if at % 2 else -2},{0.001 if 50 <= at < 62 else 0.7}\n"
    for at, gene in enumerate(GENES)
)


@pytest.mark.parametrize("way", ["pasted", "uploaded", "dropped on the Data page"])
def test_a_whole_table_of_results_is_cut_and_the_cut_can_be_changed(way):
    app = open_page(
        "data" if "Data" in way else "gene_list", dataset="toy", view="add" * ("Data" in way)
    )
    if way == "pasted":
        app.text_area(key="list_genes").set_value(RESULTS).run()
    else:
        app.file_uploader[0].upload("results.csv", RESULTS.encode()).run()
        app.switch_page(str(page_path("gene_list"))).run()
    assert "Kept 12 of the table's 300 rows: those with 'padj' below 0.05" in words(app.markdown)
    assert "12 known genes" in words(app.markdown)
    next(menu for menu in app.selectbox if menu.label == "Direction").set_value("up").run()
    expected = pucore.rank_genes("toy", GENES[51:62:2]).table()["gene"].tolist()
    assert table_with(app, "evidence")["gene"].tolist() == expected
    app.text_area(key="list_genes").set_value(" ".join(GENES[:7])).run()
    assert "7 known genes" in words(app.markdown)


def test_unknown_and_repeated_ids_are_counted():
    app = pasted(["sim1, sim2, nope1\nsim3, sim1, nope2\nsim4, G004, nope3"])
    titles = " ".join(element.label for element in (*app.expander, *app.status))
    assert "5 of 8 ids matched" in titles
    assert "1 listed more than once" in titles
    assert "They name 4 different genes" in titles


def test_a_reload_says_that_the_list_is_gone_and_emptying_the_box_does_not():
    assert "Your list is gone" in words(open_page("gene_list", dataset="toy", list="yours").info)
    app = pasted(GENES[50:58]).text_area(key="list_genes").set_value("").run()
    assert not app.info
    assert "list" not in app.query_params


def test_a_list_of_another_dataset_offers_to_switch_and_stays():
    app = open_page("gene_list", dataset="yeast")
    app.text_area(key="list_genes").set_value(" ".join(GENES[50:58])).run()
    next(button for button in app.button if button.label == "Switch to toy").click().run()
    assert "8 known genes" in words(app.markdown)


def test_a_visit_to_regulation_leaves_other_pages_on_their_dataset():
    app = open_page("regulation", view="known").run()
    assert app.sidebar.selectbox[0].value == "ecoli"
    app.query_params.clear()
    assert app.switch_page(str(page_path("data"))).run().sidebar.selectbox[0].value == "yeast"


def test_a_damaged_dataset_spoils_neither_the_offer_nor_the_search(tmp_path):
    damaged = shutil.copytree(tmp_path / "saved" / "toy", tmp_path / "saved" / "damaged")
    (damaged / "dataset.toml").write_text("nonsense")
    app = open_page("gene_list", dataset="yeast")
    app.text_area(key="list_genes").set_value(" ".join(GENES[50:58])).run()
    assert "Switch to toy" in [button.label for button in app.button]
    assert search_everywhere("sim130")[0][:2] == ("gene", "G130")
