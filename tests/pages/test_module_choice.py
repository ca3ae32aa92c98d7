import pytest

from tests.apps import words
from tests.pages.test_notebook import SHEET, bring, listed, named
from tests.simulated import GENES


@pytest.mark.usefixtures("saved_toy")
def test_the_chosen_module_and_its_outcomes_outlast_an_edit_that_renumbers_it():
    hits = [*GENES[50:70:2], *GENES[150:166:2], "G210"]
    app = listed(hits)
    named(app.button_group, "Candidates for").set_value(2).run()
    bring(app, SHEET)
    listed([*hits[2:], "G166", "G168"], app)
    assert named(app.button_group, "Candidates for").value == 1
    assert "**2 confirmed** and **1 refuted**" in words(app.markdown)
