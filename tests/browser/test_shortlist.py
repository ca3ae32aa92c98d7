import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import link, saved, settle, visit


def test_a_sheet_goes_to_the_bench_and_comes_back(page, server, tmp_path):
    visit(page, f"{server}/gene_function?term=GO:0006914&view=shortlist")
    page.get_by_role("combobox", name="Pin").fill("HIS3")
    page.keyboard.press("Enter")
    settle(page)
    assert link(page)["pin"] == "HIS3"
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Save the sheet").click()
    sheet = pd.read_excel(saved(page, "Excel"), engine="calamine")
    assert sheet["name"][0] == "HIS3"
    page.keyboard.press("Escape")

    sheet.assign(outcome=["confirmed"] * 3 + ["refuted"] * 17 + [""] * 6).to_csv(
        tmp_path / "bench.csv", sep=";", index=False
    )
    page.get_by_role("button", name="Bring results back").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "bench.csv")
    expect(page.get_by_text("So far you confirmed 3 of 20 genes")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Forget them").click()
    expect(page.get_by_text("of these 20 to be confirmed")).to_be_visible()
