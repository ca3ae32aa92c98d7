import io
import re

import pandas as pd
import pytest

import pucore
from pucore.auto.evidence import evidence
from tests.apps import component, downloads, open_page, words
from tests.simulated import module_term

TERM = module_term(2)

pytestmark = pytest.mark.usefixtures("saved_toy")


def page(**query):
    return open_page("gene_function", **{"dataset": "toy", "term": TERM, **query})


def shown_genes(app):
    return app.dataframe[0].value["gene"].tolist()


def shown_names(app):
    return app.dataframe[0].value["name"].tolist()


def expected_genes(method, **options):
    return pucore.predict_function("toy", TERM, method, **options).table()["gene"].tolist()


def test_opens_on_autos_answer_with_evidence_and_its_test():
    app = page()
    assert shown_genes(app) == expected_genes("auto")
    assert app.dataframe[0].value["evidence"].iloc[0]
    assert "When hidden, the" in words(app.markdown)
    assert "Simulated data" in words(app.sidebar.caption)


def test_the_track_record_comes_first_and_opens_the_list_of_then():
    app = page(release="new")
    said = words(app.markdown)
    assert said.index("5 were confirmed by new") < said.index("Finding hidden known genes")
    assert {"probability", "gain", "lead"} <= set(app.dataframe[0].value)
    next(button for button in app.button if button.label == "See the list of old").click().run()
    then = app.dataframe[0].value
    assert then["name"].tolist() == shown_names(page())[:20]
    assert then["outcome"].tolist().count("✓ by experiment") == 5


def test_without_a_record_to_learn_from_the_page_shows_the_match_and_says_why():
    app = page()
    assert "probability" not in app.dataframe[0].value
    assert "match" in app.dataframe[0].value
    assert "so choose new to get one" in words(app.caption)


def test_a_kind_of_lead_narrows_the_table():
    result = pucore.predict_function("toy", TERM).filtered(lead="one-source")
    assert shown_genes(page(lead="one-source")) == result.table()["gene"].tolist() != []


def test_annotations_in_the_link_do_not_trouble_a_method_that_cannot_use_them():
    app = page(method="twoclassbal", sources="expression|annotations")
    assert not app.warning
    assert shown_genes(app) == expected_genes("twoclassbal", sources=["expression"])


def test_the_copies_of_the_y_prime_element_are_one_row_that_opens():
    app = open_page("gene_function", term="GO:0000723", search="Y'")
    names = shown_names(app)
    assert re.fullmatch(r"\S+ \+\d+", names[0])
    copies = app.dataframe[1].value["Gene"].tolist()
    assert len(copies) == int(names[0].partition("+")[2]) >= 7
    assert not set(copies) & set(names)
    assert set(copies) <= set(shown_names(app.toggle(key="url_fold").set_value(False).run()))


def test_a_control_changes_the_answer_and_the_link_and_reset_undoes_it():
    app = page(method="spe-rne", k=3)
    app.slider(key="url_m").set_value(1.0).run()
    assert shown_genes(app) == expected_genes("spe-rne", k=3, m=1)
    assert "m" in app.query_params
    assert all(control.help for control in [*app.sidebar.slider, *app.sidebar.select_slider])
    next(button for button in app.button if button.label == "Reset").click().run()
    assert shown_genes(app) == expected_genes("spe-rne")
    assert not {"k", "m"} & set(app.query_params)


def test_search_and_filter_narrow_the_table():
    app = page(only="unknown_function")
    app.text_input(key="url_search").set_value("OF MODULE 2").run()
    assert sorted(shown_genes(app)) == [f"G0{row}" for row in range(70, 75)]


def test_the_learning_tab_says_how_to_read_it_and_why_it_stopped():
    app = page(method="spe-rne", view="learning")
    assert "true side of the boundary" in words(app.caption)
    assert "It stopped" in words(app.caption)
    assert "Grid search chose" in words(app.markdown)


def test_a_change_is_put_in_words_until_the_question_changes():
    app = page(method="spe-rne", enlarge=0, view="known")
    assert "→" not in words(app.markdown)
    app.slider(key="url_k").set_value(2).run()
    assert "Neighbours (k) 10 → 2 left the candidates as they were" in words(app.run().markdown)
    app.query_params["term"] = module_term(3)
    assert "→" not in words(app.run().markdown)


def test_up_to_four_runs_are_compared_by_what_differs():
    app = page(method="twoclassbal", view="compare")
    for seed in (5, 6, 7, 8):
        next(button for button in app.button if button.label == "Pin this run").click().run()
        app.number_input(key="url_seed").set_value(seed).run()
    names = [name.replace("\\", "") for name in app.table[0].value["Run"]]
    assert names == ["A: Seed 0", "B: Seed 5", "C: Seed 6", "D: Seed 7"]
    assert next(button for button in app.button if button.label == "Pin this run").disabled
    next(button for button in app.button if button.label == "Unpin B").click().run()
    assert app.table[0].value["Run"].iloc[-1].endswith("Seed 8")
    assert "of the top 50 candidates are the same" in words(app.markdown)


def test_the_search_knows_aliases_and_says_why_a_gene_is_no_candidate():
    link = {"dataset": "yeast", "term": "GO:0016236"}
    assert shown_names(open_page("gene_function", **link, search="pyk1"))[0].startswith("CDC19")
    assert "ATG1 (APG1) is already known" in words(
        open_page("gene_function", **link, search="APG1").info
    )
    place = pucore.predict_function("toy", TERM).ranks[290]
    assert f"sim290 (G290) is candidate {place}, but a filter" in words(
        page(search="G290", only="predicted").info
    )


@pytest.mark.parametrize("method", ["auto", "spe-rne"])
def test_no_column_is_empty_and_only_auto_gives_reasons(method):
    top = page(method=method).dataframe[0].value.head(12)
    assert (top.astype("str") != "").any().all()
    assert ("sources" in top) == ("evidence" in top) == (method == "auto")
    if method == "auto":
        best = evidence(pucore.predict_function("toy", TERM), top.index[0]).iloc[0]
        assert top["evidence"].iloc[0].startswith(f"like {best['name']}")


def test_no_source_gets_one_sentence():
    assert words(page(sources="").warning).startswith("Select at least one data source")


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"term": "modul 2 activity"}, "Did you mean 'module 2 activity'"),
        ({"method": "spe-rne", "k": "1e999"}, "from 1 to 50"),
        ({"method": "spe-rne", "C": "nan"}, "Error cost"),
        ({"method": "![x](y)"}, "'![x](y)' is not a choice"),
        ({"seed": "-3", "view": "nowhere", "release": "", "only": "|||x"}, "Seed must be"),
    ],
)
def test_nonsense_in_the_link_is_named_and_the_page_still_answers(query, named):
    app = page(**query)
    assert named in words(app.warning)
    assert shown_genes(app)


def test_a_release_that_leaves_the_term_too_small_keeps_it_and_every_control():
    app = open_page("gene_function", term="GO:0031072")
    expected = shown_genes(app)
    app.selectbox(key="url_release").set_value("2017").run()
    assert re.fullmatch(
        r"heat shock protein binding \(GO:0031072\) has [1-4] known genes? in yeast "
        r"\(release 2017\), and learning needs at least 5\.",
        words(app.warning),
    )
    assert "GO:0031072" in component(app, "search menu")["chosen"]
    assert app.sidebar.selectbox(key="url_method")
    assert shown_genes(app.selectbox(key="url_release").set_value("2022").run()) == expected


def test_saving_all_assignments_saves_those_outside_the_search_too(monkeypatch):
    offered = downloads(monkeypatch)
    app = open_page("assignments", dataset="toy", least=0.3, find="2 module")
    everything = pucore.assign_terms("toy", min_probability=0.3, max_term_size=300)
    found = everything[everything["term"] == TERM]
    assert 0 < len(found) < len(everything)
    assert f"{len(everything)} new terms" in words(app.markdown)
    assert shown_genes(app) == found["gene"].tolist()
    for name, expected in (("toy", everything), ("toy-searched", found)):
        saved = pd.read_csv(io.BytesIO(offered[f"{name}-assignments.csv"]()))
        assert saved["gene"].tolist() == expected["gene"].tolist()


def test_the_line_above_the_table_says_what_it_is_true_of():
    def line(app):
        return words(app.main.caption[:1])

    told = "Track record: 25% (25% by experiment) of this term's top 20 candidates of old"
    assert line(page(release="new")).startswith(told)
    assert "filters" not in line(page(release="new"))
    assert line(page(release="new", only="predicted")).endswith("takes no account of the cut.")
    narrowed = pucore.predict_function("toy", TERM, release="new").filtered(lead="independent")
    headline = pucore.track_record(narrowed).headline
    assert headline.startswith("Track record under these filters") and "25%" not in headline
    assert line(page(release="new", lead="independent")) == headline
