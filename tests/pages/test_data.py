import io

import pandas as pd
import pytest
import streamlit as st

from pucore import installation
from pucore.datasets.archive import export_zip
from pucore.datasets.building.guess import GENE_LIST
from pucore.datasets.catalogue import load, named_folders
from pucore.ui.data import saving, uploads
from pucore.ui.list_input import GENES
from pucore.ui.runtime.visitor import SHARED_VARIABLE
from tests.apps import downloads, open_page, words

pytestmark = pytest.mark.usefixtures("saved_toy")
TABLE = b"gene,a,b,c\nsim1,10,200,3\nsim2,40,5,600\nsim3,7,8,90\n"


def labelled(widgets, start):
    return next(widget for widget in widgets if widget.label.startswith(start))


def dropped(name, content, app=None, view="add"):
    app = app or open_page("data", dataset="toy", view=view)
    app.file_uploader[0].upload(name, content).run()
    assert not app.exception
    return app


def built(app, name):
    labelled(app.text_input, "Name of the dataset").set_value(name).run()
    labelled(app.button, "Build").click().run()
    assert not app.exception
    return app


def test_a_bundled_dataset_shows_coverage_and_licences_and_cannot_be_deleted():
    app = open_page("data", dataset="ecoli")
    assert app.dataframe[0].value.set_index("source")["genes"]["Proteins"] == 4240
    assert app.table[0].value["Licence"].str.contains("no commercial use").any()
    sources = app.table[0].value.set_index("Source")[["Date", "Group of evidence"]]
    assert sources.loc["RefSeq proteins"].tolist() == ["", "sequence"]
    assert not app.button


def test_too_many_genes_block_the_build_before_other_files_are_read():
    rows = "".join(f"g{at},0.5,1.5,{at}.5\n" for at in range(60_001))
    app = dropped("wheat.csv", f"gene,a,b,c\n{rows}".encode())
    app = dropped("ppi.csv", b"gene_a,gene_b\ng1,g2\ng2,g3\n", app)
    assert "There are 60,001 genes, and the limit is 60,000 genes" in words(app.warning)
    assert "This file was not read" in words(app.warning)
    assert labelled(app.button, "Build").disabled


def test_a_correction_changes_what_is_built():
    app = dropped("counts.csv", TABLE)
    assert "were log-scaled" in words(app.markdown)
    labelled(app.selectbox, "Log-scale").set_value(False).run()
    labelled(app.multiselect, "Columns to leave out").set_value(["b"]).run()
    built(app, "my counts!")
    assert load("my-counts").table("expression").loc["sim2"].tolist() == [40, 600]
    assert "my-counts is ready" in words(app.success)


def test_a_table_of_papers_is_recognised_and_described():
    papers = b"gene,pmid\nsim1,31234567\nsim2,31234567\nsim2,9843981\n"
    app = dropped("mine 2024.csv", papers, dropped("counts.csv", TABLE))
    assert labelled(app.selectbox, "What mine").value == "literature"
    assert "Found 3 links to 2 papers." in words(app.markdown)
    coverage = built(app, "cited").dataframe[0].value.set_index("source")
    assert coverage.loc["Literature", ["genes", "detail"]].tolist() == [2, "3 links to 2 papers"]


def test_a_file_that_does_not_match_blocks_the_build_until_it_is_removed():
    app = dropped("ppi.csv", b"gene_a,gene_b\nx1,x2\nx2,x3\n", dropped("counts.csv", TABLE))
    assert "Only 0 of its 3 ids" in words(app.warning)
    assert labelled(app.button, "Build").disabled
    [button for button in app.button if button.label == "Remove"][1].click().run()
    assert not labelled(app.button, "Build").disabled


def test_a_list_has_a_card_and_can_be_made_regulators():
    app = dropped("candidates.txt", b"sim1\nsim2\n", dropped("counts.csv", TABLE))
    assert "waits on the Gene list page" in words(app.info)
    assert not labelled(app.button, "Build").disabled
    labelled(app.selectbox, "What candidates").set_value("regulators").run()
    assert f"{GENES}_upload" not in app.session_state
    built(app, "with regulators")
    assert load("with-regulators").table("regulators")["regulator"].tolist() == ["sim1", "sim2"]


def test_of_two_lists_the_one_that_stays_a_list_waits_on_its_page():
    app = dropped("second.txt", b"sim3\nsim2\n", dropped("first.txt", b"sim1\nsim2\n"))
    labelled(app.selectbox, "What second").set_value("regulators").run()
    assert app.session_state[f"{GENES}_upload"][0] == "first.txt"
    labelled(app.button, "Remove").click().run()
    assert f"{GENES}_upload" not in app.session_state


def test_any_file_can_be_made_a_gene_list_which_outlasts_the_build():
    app = dropped("more.csv", TABLE.replace(b"10", b"11"), dropped("counts.csv", TABLE))
    labelled(app.selectbox, "What more").set_value(GENE_LIST).run()
    built(app, "one table")
    assert load("one-table").table("expression").shape == (3, 3)
    assert app.session_state[f"{GENES}_upload"][0] == "more.csv"


def test_a_refused_file_has_a_card_that_says_why():
    app = dropped("paper.pdf", b"%PDF-1.7\n")
    labelled(app.selectbox, "What paper").set_value(GENE_LIST).run()
    assert "PDF" in words(app.warning)


def test_gene_sets_go_on_top_of_another_dataset():
    app = dropped("mine.csv", b"gene,set\nsim1,x\nsim2,x\n")
    assert "nothing to learn from" in words(app.info)
    built(labelled(app.selectbox, "Start from").set_value("toy").run(), "more")
    assert load("more").manifest.releases == ("mine", "old", "new")


def test_annotations_that_are_all_electronic_are_pointed_out_and_can_be_used():
    terms = b"gene,term,evidence\nsim1,GO:0000001,IEA\nsim2,GO:0000001,IEA\n"
    app = dropped("terms.csv", terms, dropped("counts.csv", TABLE))
    assert "electronic" in words(app.warning)
    built(labelled(app.checkbox, "These annotations").check().run(), "predicted")
    assert load("predicted").term_labels().sizes["GO:0000001"] == 2


def test_a_file_of_predictions_needs_no_asking_and_leaves_the_choice_for_another():
    app = dropped("blast.annot", b"sim1\tGO:0000002\nsim3\tGO:0000002\n", dropped("c.csv", TABLE))
    assert not [box for box in app.checkbox if box.label.startswith("These annotations")]
    terms = b"gene,term,evidence\nsim1,GO:0000001,IEA\nsim2,GO:0000001,IEA\n"
    app = dropped("terms.csv", terms, app)
    built(labelled(app.checkbox, "These annotations").check().run(), "both")
    assert load("both").term_labels().sizes[["GO:0000001", "GO:0000002"]].tolist() == [2, 2]


def test_a_saved_dataset_is_replaced_only_when_asked_and_a_bundled_one_never():
    app = dropped("counts.csv", TABLE)
    for name in ("Yeast", "..", "toy"):
        labelled(app.text_input, "Name of the dataset").set_value(name).run()
        assert labelled(app.button, "Build").disabled
    labelled(app.checkbox, "Replace").check().run()
    labelled(app.button, "Build").click().run()
    assert len(load("toy")) == 3


def test_a_zip_is_opened_and_the_dataset_deleted_even_when_damaged(toy):
    app = dropped("moved.zip", export_zip(toy), view="zip")
    labelled(app.button, "Open").click().run()
    assert load("moved").digest == toy.digest
    next(load("toy").folder.glob("genes.*")).write_bytes(b"damaged")
    app = open_page("data", dataset="toy")
    assert "damaged" in words(app.warning)
    labelled(app.button, "Delete").click().run()
    assert list(named_folders()) == ["yeast", "ecoli", "human", "moved"]


def test_a_dataset_saved_under_a_bundled_name_still_opens_and_can_be_deleted(toy, tmp_path):
    (tmp_path / "saved" / "toy").rename(tmp_path / "saved" / "human")
    assert (load("human (saved)").digest, len(load("human")) > 19_000) == (toy.digest, True)
    app = open_page("data", dataset="human (saved)")
    assert app.selectbox(key="url_dataset").value == load("human (saved)").reference
    labelled(app.button, "Delete").click().run()
    assert list(named_folders()) == ["yeast", "ecoli", "human"]


def test_an_unwritable_home_is_named_and_the_uploads_stay(tmp_path, monkeypatch):
    app = dropped("counts.csv", TABLE)
    (tmp_path / "home").write_text("no folder can be made in a file")
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path / "home" / "datasets"))
    assert "Cannot write to" in words(built(app, "mine").warning)
    assert "counts.csv" in words(app.markdown)


def test_the_fetch_button_builds_in_the_visitors_folder(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(saving, "fetch", lambda *given, **_: calls.append(given) or load("toy"))
    app = open_page("data", dataset="toy", view="fetch")
    assert not calls
    labelled(app.button, "Download and build").click().run()
    assert calls == [("yeast", tmp_path / "saved" / "yeast-current")]


def test_on_a_shared_server_datasets_are_private_bounded_and_nothing_is_fetched(monkeypatch):
    monkeypatch.setenv(SHARED_VARIABLE, "1")
    monkeypatch.setattr(saving, "MOST_DATASETS", 1)
    monkeypatch.setattr(uploads, "MOST_FILES", 1)
    owner = built(dropped("../../counts.csv", TABLE), "../secret")
    assert "secret is ready. Only you can see it" in words(owner.success)
    assert "secret" not in named_folders()

    owner.query_params["view"] = "add"
    dropped("b.csv", TABLE, dropped("a.csv", TABLE, owner.run()))
    assert "b.csv was not taken" in words(owner.info)
    assert "Delete one first" in words(owner.warning)

    # Every AppTest has the same session id. This gives the next a visit of its own.
    st.cache_resource.clear()
    other = open_page("data", dataset="toy", view="fetch")
    assert other.selectbox(key="url_dataset").options == ["yeast", "ecoli", "human", "toy"]
    assert not other.button


def test_what_is_left_out_is_on_the_card_and_all_of_it_in_the_saved_report(monkeypatch):
    offered = downloads(monkeypatch)
    sets = "gene,set,curator\nsim1,x,a\nsim2,x,a\n" + "".join(f"lost{n},x,a\n" for n in range(8))
    app = dropped("sets.csv", sets.encode(), dropped("counts.csv", TABLE))
    assert "Did not use 1 column: curator" in words(app.caption)
    assert "Left out 8 unknown ids: lost0" in words(app.caption)
    report = pd.read_csv(io.BytesIO(offered["how-the-files-were-read.tsv"]()), sep="\t")
    lost = report[report["note"] == "Left out 8 unknown ids"]
    assert lost["name"].tolist() == [f"lost{n}" for n in range(8)]


def test_samples_of_one_file_name_are_joined_and_can_be_named():
    app = None
    for first in (30, 50, 70):
        text = f"Name\tEffectiveLength\tNumReads\nsim1\t9\t{first}\nsim2\t9\t40\nsim3\t9\t7\n"
        app = dropped("quant.sf", text.encode(), app)
    labelled(app.text_input, "Name of the sample").set_value("liver").run()
    built(app, "three")
    assert load("three").table("expression").columns.tolist() == ["liver", "quant", "quant (2)"]


def test_a_card_names_no_option_of_the_command_line():
    ranking = b"TF,target,importance\nA1,B1,9.5\nA1,C1,0.2\n"
    app = dropped("adjacencies.csv", ranking, dropped("counts.csv", TABLE))
    assert words(app.warning).endswith("give a lowest score.")


def test_a_card_names_no_command_for_a_missing_library(monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)
    app = dropped("cells.h5ad", b"\x89HDF\r\n\x1a\n" + bytes(600))
    assert words(app.warning).endswith("optional part 'h5ad', as its manual says.")


def test_a_name_that_reads_like_an_option_stays_whole():
    app = dropped("counts (--heat).csv", TABLE)
    assert "counts (--heat).csv" in words(app.markdown)


def test_a_typed_name_survives_a_change_of_tab_and_a_reload_says_what_is_gone():
    app = dropped("counts.csv", TABLE)
    labelled(app.text_input, "Name of the dataset").set_value("liver").run()
    for view in ("dataset", "add"):
        app.query_params["view"] = view
        app.run()
    assert labelled(app.text_input, "Name of the dataset").value == "liver"
    assert "dropped here are gone" in words(open_page("data", **app.query_params).info)
