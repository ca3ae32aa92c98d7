import json

import pandas as pd
import pytest

import pucore
from pucore.datasets.build import build
from pucore.datasets.building.plan import Plan
from pucore.regulation.links import with_known_share
from pucore.regulation.predict import target_table
from tests.apps import open_page, words
from tests.simulated import simulated_tables

pytestmark = pytest.mark.usefixtures("saved_toy")


def page(**query):
    return open_page(
        "regulation", **{"dataset": "toy", "regulator": "reg1", "method": "sirene", **query}
    )


def test_lists_the_candidates_with_their_sign_and_hides_operon_mates():
    app = page()
    table = app.dataframe[0].value
    expected = pucore.predict_targets("toy", "Reg1", "sirene").table()
    assert table["gene"].tolist() == expected["gene"].tolist()
    assert table["sign"].iloc[0] == "activated"
    assert table.loc[table["lead"] == "Operon mate", "gene"].tolist() == ["G025"]
    assert "Reg1 (sim25) · 19 known targets" in app.selectbox(key="url_regulator").options
    assert "Area under the ROC curve" in words(app.markdown)
    app.toggle(key="url_new_operons").set_value(True).run()
    assert "G025" not in app.dataframe[0].value["gene"].tolist()


def test_the_slider_withholds_targets_until_an_unsupervised_method_stands_in():
    app = page(method="posonly", known_share=0.5)
    assert "You withheld" in words(app.markdown)
    assert "known share of the targets of Reg1 at **c =" in words(app.markdown)
    assert app.dataframe[0].value["withheld"].head(10).sum() >= 4
    app.slider(key="url_known_share").set_value(0.05).run()
    assert "Falling back on CLR" in words(app.info)


def test_the_heat_map_shows_the_regulator_its_targets_and_the_candidates():
    panels = json.loads(page(view="expression").get("plotly_chart")[0].proto.spec)["data"]
    best = pucore.predict_targets("toy", "Reg1", "sirene").table(3)["name"].tolist()
    assert panels[0]["y"] == ["sim25"]
    assert set(panels[1]["y"]) == {f"sim{row}" for row in range(26, 45)}
    assert panels[2]["y"][:3] == best


def test_the_motifs_tab_counts_triads_and_ticks_the_chosen():
    census = page(method="motif", motifs="fan-out", view="motifs").dataframe[0].value
    assert census.at["fan-out", "count"] == 12 * 19 * 18 // 2
    assert census.index[census["used"]].tolist() == ["fan-out"]


def test_an_unknown_regulator_in_the_link_suggests_near_ones():
    assert "Did you mean" in words(page(regulator="Rge1").warning)


def test_hidden_operon_mates_leave_the_headline_and_the_comparison():
    result = pucore.predict_targets("ecoli", "Fur")
    table = target_table(result)
    mates, above = table["shares_operon"] == 1, table["predicted"] == 1
    assert (mates & above).any()
    app = open_page("regulation", regulator="Fur", view="compare")
    next(button for button in app.button if button.label == "Pin this run").click().run()
    app.toggle(key="url_new_operons").set_value(True).run()
    assert f"**{(above & ~mates).sum()} candidates** above its cut, not" in words(app.markdown)
    app.slider(key="url_known_share").set_value(0.9).run()
    compared = app.dataframe[0].value
    assert len(compared) >= 50
    withheld_too = with_known_share(result.task, 0.9, 0)
    assert not withheld_too.operon_mates[compared.index].any()


def test_the_heat_maps_top_25_are_the_top_25_with_or_without_a_profile():
    app = open_page("regulation", regulator="CaiF", view="expression")
    rows = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][-1]["y"]
    best = pucore.predict_targets("ecoli", "CaiF").table(25)
    measured = best["gene"].isin(pucore.load("ecoli").table("expression").index)
    assert not measured.all()
    assert rows == best["name"].where(measured, best["name"] + " (no profile)").tolist()


@pytest.mark.parametrize(
    ("page", "view"),
    [("regulation", v) for v in ("candidates", "expression", "network")]
    + [("networks", v) for v in ("regulators", "hierarchy", "degrees", "loops")]
    + [("gene", "regulators")],
)
def test_a_list_of_regulators_is_enough(tmp_path, page, view):
    tables = simulated_tables()
    regulators = pd.DataFrame({"regulator": ["G000", "G025", "G050"]})
    made = pucore.make_dataset(
        expression=tables["expression"], regulators=regulators, simulated=True
    )
    build(tmp_path / "saved" / "bare", Plan("bare", (), base=made))
    app = open_page(page, dataset="bare", view=view)
    assert not app.warning, words(app.warning)
    if view == "candidates":
        assert "Falling back on CLR" in words(app.info)
        expected = pucore.predict_targets("bare", "G000", "clr").table(10)["gene"]
        assert app.dataframe[0].value["gene"][:10].tolist() == expected.tolist()
