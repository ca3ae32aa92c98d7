from xml.etree import ElementTree

import networkx as nx
import pandas as pd
from playwright.sync_api import expect

import pucore
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.installation import saved_folder
from tests.browser.driving import choose, saved, settle, visit
from tests.simulated import simulated_tables

MARKUP = "</script><img src=x onerror=window.ran=1><!--<script>"


def positions(page):
    return page.locator(".network").evaluate("root => root.network.getPositions()")


def spot(page, node):
    """Where on the screen a node is drawn."""
    box = page.locator(".network canvas").bounding_box()
    script = "({network}, id) => network.canvasToDOM(network.getPosition(id))"
    inside = page.locator(".network").evaluate(script, node)
    return box["x"] + inside["x"], box["y"] + inside["y"]


def test_click_expand_reset_and_save_with_markup_for_a_name(page, server, tmp_path):
    tables = simulated_tables()
    tables["genes"].loc[130, ["name", "description"]] = MARKUP
    manifest = Manifest("markup", "simulated", simulated=True, releases=("old", "new"))
    write_dataset(saved_folder() / "markup", manifest, tables)
    visit(page, f"{server}/networks?dataset=markup&regulators=&gene=G131&top=0")
    before = positions(page)

    page.mouse.dblclick(*spot(page, "G125"))
    expect(page.get_by_text("17 nodes")).to_be_visible()
    settle(page)
    assert "expand=G125" in page.url
    assert before.items() <= positions(page).items()
    page.mouse.click(*spot(page, "G130"))
    expect(page.get_by_text("Reg5 activates </script><img")).to_be_visible()

    picture = ElementTree.parse(saved(page, "SVG")).getroot()
    assert {"Reg5", "</script><i…", "Known target", "Activates"} <= set(picture.itertext())
    assert saved(page, "PNG").read_bytes().startswith(b"\x89PNG")
    page.get_by_role("button", name="Save network").click()
    offline = tmp_path / "network.html"
    offline.write_bytes(saved(page, "HTML").read_bytes())
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reset view").click()
    expect(page.get_by_text("2 nodes")).to_be_visible()
    assert page.evaluate("window.ran") is None

    page.context.set_offline(True)
    page.goto(offline.as_uri())
    page.mouse.click(*spot(page, "G130"))
    expect(page.locator("#about")).to_contain_text(MARKUP)
    assert len(positions(page)) == 17
    assert saved(page, "PNG").read_bytes().startswith(b"\x89PNG")
    assert page.evaluate("window.ran") is None


def test_new_fur_targets_outside_known_operons_go_to_cytoscape(page, server):
    visit(page, f"{server}/regulation?regulator=LexA")
    choose(page, "Regulator", "Fur")
    page.get_by_text("Hide operon mates").click()
    settle(page)
    page.get_by_role("tab", name="Network").click()
    page.get_by_role("button", name="Save network").click()
    graph = nx.read_graphml(saved(page, "GraphML"))
    sif = pd.read_csv(saved(page, "SIF"), sep="\t", names=["source", "type", "target"])

    ecoli = pucore.load("ecoli")
    known = set(ecoli.table("regulations").query("regulator == 'Fur'")["target"])
    operon = ecoli.table("operons").set_index("gene")["operon"]
    inside = set(operon.index[operon.isin(operon.reindex(known))])
    ranked = pucore.predict_targets(ecoli, "Fur").table()["gene"]
    targets = nx.to_pandas_edgelist(graph).groupby("status")["target"].agg(set)
    assert targets["known"] == known
    assert targets["predicted"] == set(ranked[~ranked.isin(inside)][:15])
    assert (len(sif), set(sif["source"])) == (graph.size(), {"Fur"})


#: For each link of a saved picture, the number of nodes that its line enters. The legend's
#: samples are in pictures of their own, with other coordinates.
ENTERED = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const boxes = all(":root > g:not([transform]) > rect").map(rect => rect.getBBox());
  return all(":root > g:not([transform]) > path[fill=none], :root > path").map(line => {
    const points = Array.from({ length: 200 }, (_, at) =>
      line.getPointAtLength(line.getTotalLength() * (0.01 + 0.0049 * at)));
    return boxes.filter(({ x, y, width, height }) => points.some(p =>
      p.x > x + 1 && p.x < x + width - 1 && p.y > y + 1 && p.y < y + height - 1)).length;
  });
}"""


def test_no_link_passes_behind_a_node(page, server, tmp_path):
    pictures = []
    for link in ("regulators=LexA|SoxS|MarA", "view=hierarchy"):
        visit(page, f"{server}/networks?{link}")
        pictures.append(saved(page, "SVG").rename(tmp_path / f"{len(pictures)}.svg"))
    page.get_by_role("combobox", name="Find in this network").select_option(label="LexA")
    expect(page.get_by_role("link", name="Its targets")).to_be_visible()
    for picture in pictures:
        page.goto(picture.as_uri())
        entered = page.evaluate(ENTERED)
        assert len(entered) > 50
        assert not any(entered)
