"""Upload a spreadsheet and a gene list, mend one wrong id, and get candidates."""

import pandas as pd
from playwright.sync_api import expect

import pucore
from tests.browser.driving import choose, running_server, saved, settle, visit
from tests.publishers import published, publishers
from tests.simulated import GENES, simulated_tables


def test_from_a_spreadsheet_and_a_list_to_candidates(page, server, tmp_path):
    simulated_tables()["expression"].round(2).to_excel(tmp_path / "arrays.xlsx", index_label="Gene")
    (tmp_path / "hits.txt").write_text("\n".join([*GENES[75:86], "G0086"]))

    visit(page, f"{server}/data")
    page.get_by_role("tab", name="Add your own data").click()
    page.locator("input[type=file]").set_input_files(
        [tmp_path / "arrays.xlsx", tmp_path / "hits.txt"]
    )
    expect(page.get_by_text("Found 294 genes and 40 samples.").first).to_be_visible()
    expect(page.get_by_text("hits.txt is a gene list")).to_be_visible()
    page.get_by_role("button", name="Build the dataset").click()
    expect(page.get_by_text("my-data is ready")).to_be_visible()

    page.get_by_role("link", name="Rank genes against your list").click()
    expect(page.get_by_text("11 of 12 ids matched")).to_be_visible()
    page.get_by_role("button", name="Use G086").click()
    expect(page.get_by_text("12 of 12 ids matched")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save").click()
    candidates = pd.read_csv(saved(page, "TSV"), sep="\t")
    assert candidates["gene"][:13].isin(GENES[87:100]).sum() >= 11

    visit(page, f"{server}/data?dataset=my-data")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete this dataset").click()
    expect(page.get_by_role("heading", name="yeast")).to_be_visible()


def test_current_data_is_fetched_and_a_failed_try_is_resumed(page, tmp_path):
    table = tmp_path / "mirror.toml"
    folders = {"PUCORE_DATA": str(tmp_path / "saved"), "PUCORE_ADDRESSES": str(table)}
    with publishers(table) as mirror, running_server(**folders, no_proxy="127.0.0.1") as (own, _):
        mirror.files = published("ecoli", ids := [f"b000{number}" for number in range(2, 8)])
        mirror.faults = {"annotations": [404]}
        visit(page, f"{own}/data?view=fetch")
        choose(page, "Organism", "Escherichia coli")
        page.get_by_role("button", name="Download and build").click()
        expect(page.get_by_text("The server answered 404")).to_be_visible()
        page.get_by_role("button", name="Download and build").click()
        expect(page.get_by_text("ecoli-current is ready")).to_be_visible()
        settle(page)
        # An open page would go on asking the stopped server for its scripts.
        page.close()
    fetched = pucore.load(tmp_path / "saved" / "ecoli-current")
    assert fetched.table("proteins")["gene"].tolist() == ids
    assert fetched.table("expression").equals(pucore.load("ecoli").table("expression"))
    assert (mirror.requests["string"], mirror.requests["annotations"]) == (1, 2)
