"""The Gene function page in Chromium, on the bundled yeast."""

import pandas as pd
from playwright.sync_api import expect

import pucore
from tests.browser.driving import choose, running_server, saved, settle, visit

HELICASE = "GO:0004386"
SMALL_TERM = "GO:0003887"
RECORD_FRAMES = """plot => {
    window.drawn = [];
    plot.on("plotly_afterplot", () => {
        const boundary = plot._fullData.find(trace => trace.name == "Boundary");
        const {title, xaxis} = plot._fullLayout;
        window.drawn.push([title.text, Array.from(boundary.x), [...xaxis.range]]);
    });
    plot.on("plotly_animated", () => window.played = true);
}"""


def table_on_page(page):
    page.get_by_role("button", name="Save").click()
    table = pd.read_csv(saved(page, "TSV"), sep="\t")
    page.keyboard.press("Escape")
    return table


def test_pick_a_term_see_candidates_and_watch_the_boundary_move(page, server):
    visit(page, f"{server}/gene_function?term={HELICASE}")
    choose(page, "GO term", "protein kinase activity · GO:0004672")
    expect(page.get_by_text("When hidden, the")).to_be_visible()
    table = table_on_page(page)
    assert len(table) > 5000
    assert table["description"].head(5).str.contains("kinase").any()

    page.get_by_role("button", name="Watch SPE-RNE").click()
    plot = page.locator(".st-key-iteration .js-plotly-plot")
    expect(plot).to_contain_text("(chosen)")
    settle(page)
    plot.evaluate(RECORD_FRAMES)
    plot.get_by_text("▶ Play").click()
    page.wait_for_function("window.played")
    titles, boundaries, axes = zip(*page.evaluate("window.drawn"), strict=True)
    assert any(title.startswith("One-class start") for title in titles)
    (low, high), *others = set(map(tuple, axes))
    assert not others
    by_round = {title[:7]: line for title, line in zip(titles, boundaries, strict=True)}
    first, last = by_round["Round 1"], boundaries[-1]
    assert max(abs(a - b) for a, b in zip(first, last, strict=True)) > 0.05 * (high - low)


def test_choose_uncharacterised_helicases_learn_why_and_save_it_all(page, server):
    visit(page, server)
    page.get_by_role("link", name="Protein kinase activity").click()
    choose(page, "GO term", f"helicase activity · {HELICASE}")
    page.get_by_text("No known function").click()
    settle(page)
    five = table_on_page(page).head(5)
    assert five["unknown_function"].all()
    assert five["evidence"].str.contains(r"\(").all()

    grid = page.get_by_test_id("stDataFrame").first
    grid.click(position={"x": 18, "y": 33 * 2.5})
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
    page.mouse.click(corner["x"] + 100, corner["y"] + 18, delay=50)
    expect(top_gene).to_have_text(first)
    page.mouse.click(corner["x"] + 15, corner["y"] + 53, delay=50)
    expect(page.get_by_role("link", name=f"All about {first}")).to_be_visible()
    settle(page)
    expect(top_gene).to_have_text(first)
