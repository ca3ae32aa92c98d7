"""The Gene function page in Chromium, on the bundled yeast."""

import re
import shutil

import pandas as pd
from playwright.sync_api import expect

import pucore
from pucore.installation import saved_folder
from pucore.playground.shapes import EXTENT
from tests.browser.driving import choose, running_server, saved, settle, visit
from tests.simulated import module_term

HELICASE = "GO:0004386"
ROW_PIXELS = 27
SMALL_TERM = "GO:0003887"
BOUNDARY = """plot => plot._transitionData._frames.map(frame => {
    const xs = frame.data[plot.data.findIndex(trace => trace.name == "Boundary")].x;
    return xs.filter(x => x !== null).toSorted((a, b) => a - b).at(xs.length / 3);
})"""


def table_on_page(page):
    page.get_by_role("button", name="Save").click()
    table = pd.read_csv(saved(page, "TSV"), sep="\t")
    page.keyboard.press("Escape")
    return table


def test_pick_a_term_see_candidates_and_watch_the_boundary_move(page, server):
    visit(page, f"{server}/gene_function?term={HELICASE}")
    menu = page.get_by_role("combobox", name="GO term")
    menu.fill("kinases protein")
    menu.press("Enter")
    expect(page).to_have_url(re.compile("0004672"))
    expect(page.get_by_text("When hidden, the")).to_be_visible()
    table = table_on_page(page)
    assert len(table) > 5000
    assert table["description"].head(5).str.contains("kinase").any()
    top = page.get_by_test_id("stDataFrame").first.bounding_box()
    assert top["height"] > 13 * ROW_PIXELS
    assert top["y"] + top["height"] < 768

    choose(page, "GO term", "macroautophagy")
    page.get_by_role("button", name="Watch SPE-RNE").click()
    plot = page.locator(".pu-plot")
    expect(plot).to_contain_text("Final SVM")
    above = re.search(r"\d+ candidates", plot.locator(".annotation-text").text_content())[0]
    expect(page.get_by_text(f"SPE-RNE puts {above} above its cut")).to_be_visible()
    settle(page)
    _, first, *_, last = plot.evaluate(BOUNDARY)
    assert last - first > 0.1 * 2 * EXTENT[0]

    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(".pu-stage")).to_have_class(re.compile("narrow"))
    page.wait_for_function(
        "document.querySelector('.pu-plot .slider-rail-rect').getBBox().width > 250"
    )
    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_text("Four panels").click()
    expect(page.locator(".pu-stage p")).to_contain_text("Figures 2 to 5")
    assert saved(page, "Save SVG").read_text("utf-8").count("on the positive side") == 3


def test_a_curve_and_a_grid_fill_in_and_a_click_sets_their_controls(page, server, toy):
    shutil.copytree(toy.folder, saved_folder() / "tuned")
    visit(page, f"{server}/gene_function?dataset=tuned&term={module_term(2)}&method=psol&view=grid")
    tested = pucore.held_out(pucore.predict_function(toy, module_term(2), "psol", m=10))
    point = page.locator(".curve").first.get_by_role("button").last
    expect(point).to_have_attribute("title", re.compile(f"10. Average precision {tested.ap:.2f}"))
    point.click()
    expect(page.get_by_text("Negatives a round (m) 3 → 10")).to_be_visible()
    settle(page)
    page.locator(".grid").get_by_role("button").first.click()
    expect(page).to_have_url(re.compile("(?=.*m=0.5)(?=.*stop_ratio=0)"))


def test_choose_uncharacterised_helicases_learn_why_and_save_it_all(page, server):
    visit(page, server)
    choose(page, "Search", "helicase activity")
    expect(page).to_have_url(re.compile(HELICASE[3:]))
    page.get_by_text("No known function").click()
    settle(page)
    five = table_on_page(page).head(5)
    assert five["unknown_function"].all()
    assert five["evidence"].str.contains(r"\(").all()

    grid = page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": 18, "y": ROW_PIXELS * 2.7})
    expect(page.get_by_role("link", name=f"All about {five['name'][1]}")).to_be_visible()
    expect(page.get_by_text("What counts most for it")).to_be_visible()

    curve = page.locator(".st-key-precision-recall")
    curve.hover()
    with page.expect_download() as picture:
        curve.locator("[data-title^='Download']").click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")

    page.get_by_role("button", name="Save").click()
    assert (
        pd.read_excel(saved(page, "Excel"), engine="calamine")["gene"].head(5).tolist()
        == five["gene"].tolist()
    )
    report = saved(page, "Report")
    page.goto(report.rename(report.with_suffix(".html")).as_uri())
    expect(page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
    expect(page.get_by_role("cell", name=five["gene"][0]).first).to_be_visible()


def test_change_m_and_the_stopping_ratio_then_open_the_link_on_a_cold_server(page, server):
    visit(page, f"{server}/gene_function?term={SMALL_TERM}&method=spe-rne&view=compare")
    page.get_by_role("button", name="Pin this run").click()
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()
    for label, key in (("Negatives a round (m)", "m=3.5"), ("Stopping ratio", "stop_ratio=4.5")):
        page.get_by_role("slider", name=label).press("ArrowRight")
        page.wait_for_url(lambda address, key=key: key in address)
    expect(page.get_by_text("of the top 50 candidates are the same")).to_be_visible()
    page.get_by_role("tab", name="Candidates").click()
    here = table_on_page(page)
    link = page.url.removeprefix(server)

    with running_server() as (cold, _):
        page.goto(cold + link)
        pd.testing.assert_frame_equal(table_on_page(page), here)
        page.close()
    expected = pucore.predict_function("yeast", SMALL_TERM, "spe-rne", m=3.5, stop_ratio=4.5)
    assert here["gene"].head(20).tolist() == expected.table(20)["gene"].tolist()


def test_sorting_covers_every_candidate_and_outlasts_a_tick(page, server):
    names = pucore.predict_function("yeast", "GO:0016887").table()["name"]
    first = min(names, key=str.casefold)
    assert first not in names.head(200).tolist()
    visit(page, f"{server}/gene_function?term=GO:0016887")
    table = page.get_by_test_id("stDataFrame").first
    corner, top_gene = table.bounding_box(), table.get_by_test_id("glide-cell-2-0")
    page.mouse.click(corner["x"] + 125, corner["y"] + 18, delay=50)
    expect(top_gene).to_have_text(first)
    page.mouse.click(corner["x"] + 15, corner["y"] + 48, delay=50)
    expect(page.get_by_role("link", name=f"All about {first}")).to_be_visible()
    settle(page)
    expect(top_gene).to_have_text(first)
