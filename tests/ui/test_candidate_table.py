import pucore
from pucore.ui.answer.candidate_table import candidate_table

#: How many sources back a lead of each kind that tells it.
MARKS = {
    "Independent": range(2, 9),
    "One paralogue": [1],
    "One source": [1],
    "Neighbour": [0, 1],
    "Weak": [0],
}


def assert_marks_agree_with_leads(result):
    table, _ = candidate_table(result, {})
    marks = table["sources"].astype("str").str.count("%3Ctext")
    assert {"Independent", "One source", "Weak"} <= set(table["lead"])
    for lead, allowed in MARKS.items():
        assert marks[table["lead"] == lead].isin(allowed).all(), lead


def test_a_candidate_has_as_many_marks_as_its_kind_of_lead_says(each_question):
    assert_marks_agree_with_leads(each_question())


def test_real_candidates_have_as_many_marks_as_their_kind_of_lead_says():
    assert_marks_agree_with_leads(pucore.predict_function("yeast", "GO:0016301"))
