import re
import shutil

import pytest

import pucore
from pucore.ui import networks
from tests.apps import component, downloads, open_page, words
from tests.formats.samples import read_by_igraph
from tests.simulated import module_term, write_simulated

pytestmark = pytest.mark.usefixtures("saved_toy")


def page(**query):
    return open_page("networks", **{"dataset": "toy", **query})


def drawn(app):
    return component(app, "network")


def test_the_regulators_the_cut_and_the_cap_decide_what_is_drawn():
    assert "20 nodes and 19 links." in words(page(regulators="reg3", top=0).caption)
    capped = words(page(regulators="Reg3|Reg4", top=0, most=10).caption)
    assert "10 nodes and 8 links. To stay readable, it leaves out 30 more." in capped
    assert "10 of them predicted" in words(page(regulators="Reg3", cut=0, top=10).caption)


def test_a_searched_gene_opens_with_its_details_and_expands_into_the_link():
    app = page(regulators="", gene="SIM130", top=0)
    assert "Reg5 activates sim130 (known)" in words(app.caption)
    next(button for button in app.button if button.label == "Expand").click().run()
    assert app.query_params["expand"] in ("G130", ["G130"])


def test_unknown_names_get_near_ones():
    assert "Did you mean 'Reg1'" in words(page(regulators="Rag1").warning)
    assert "Did you mean sim130" in words(page(gene="simm130").warning)


@pytest.mark.parametrize(
    ("view", "shown"),
    [("hierarchy", "each below"), ("degrees", "Targets of each"), ("loops", "such loops")],
)
def test_whole_network_views_open(view, shown):
    app = page(view=view, cut=0, top=100)
    assert shown in words([*app.caption, *app.markdown])
    assert not app.warning


def test_a_dataset_without_links_says_what_to_add_and_still_draws_a_term(tmp_path):
    shutil.rmtree(tmp_path / "saved" / "toy")
    write_simulated(tmp_path / "saved" / "toy", without=("regulations", "regulators"))
    assert "Add a table of regulators" in words(page().warning)
    assert "--" not in words(page().warning)
    assert "25 nodes" in words(page(view="term", term=module_term(1), top=5).caption)


@pytest.mark.parametrize("link", [{"regulators": "Fur", "expand": "b4062"}, {"view": "hierarchy"}])
def test_each_cytoscape_file_has_the_nodes_that_the_page_counts(monkeypatch, tmp_path, link):
    offered = downloads(monkeypatch)
    captions = words(open_page("networks", dataset="ecoli", **link).caption)
    counted = re.search(r"As drawn: (\d+) nodes All: (\d+) nodes", captions).groups()
    files = [make() for name, make in offered.items() if name.endswith(".graphml")]
    assert [str(read_by_igraph(file, tmp_path).vcount()) for file in files] == list(counted)


def test_the_kernels_sigma_and_the_sigma_factors_are_two_controls(saved_toy, monkeypatch):
    monkeypatch.setattr(networks, "sigma_factors", lambda _: frozenset({"Reg0"}))
    app = open_page("networks", dataset="toy", view="degrees", method="sirene", sigma=12)
    assert "Reg0" not in app.dataframe[0].value.index
    app.toggle(key="url_sigma_factors").set_value(True).run()
    assert "Reg0" in app.dataframe[0].value.index
    assert app.select_slider(key="url_sigma").value == "12"


def test_several_genes_are_added_and_a_wrong_one_costs_only_itself():
    app = page(regulators="", gene="sim130, G030;nonsense", top=0)
    assert "4 nodes and 2 links" in words(app.caption)
    assert "'nonsense'" in words(app.warning)


def test_a_gene_beyond_the_cap_is_drawn_with_its_link_once_it_is_found():
    link = {"regulators": "Reg3", "top": 0, "most": 10}
    left_out = drawn(page(**link))["undrawn"]
    assert len(left_out) == 10
    app = page(**link, found=left_out[0][0])
    assert "11 nodes and 10 links. To stay readable, it leaves out 9 more." in words(app.caption)


def test_an_expansion_that_adds_nothing_says_so():
    link = {"regulators": "Reg3", "top": 0}
    assert "Expanding sim80 adds no node" in words(page(**link, expand="G080").info)
    assert not page(regulators="", gene="G130", top=0, expand="G125").info


def test_candidates_below_the_cut_look_different():
    result = pucore.predict_function("toy", module_term(1)).table(20)
    picture = drawn(page(view="term", term=module_term(1), top=20))
    fills = {node["id"]: node["color"]["background"] for node in picture["nodes"]}
    looks = result["gene"].map(fills).groupby(result["predicted"]).agg(set)
    assert [len(look) for look in looks] == [1, 1]
    assert looks[0] != looks[1]
    assert "Candidate, below the cut" in [entry["label"] for entry in picture["legend"]]


@pytest.mark.parametrize("link", [{"regulators": "Reg3"}, {"view": "term", "term": module_term(3)}])
def test_a_gene_that_was_found_can_be_expanded(link):
    link = link | {"top": 0, "most": 10}
    gene = drawn(page(**link))["undrawn"][0][0]
    picture = drawn(page(**link, found=gene, expand=gene))
    assert any(gene in (edge["from"], edge["to"]) for edge in picture["edges"])
    assert gene not in dict(picture["undrawn"])
