"""Which other genes have this GO term?"""

import streamlit as st

from pucore.datasets.releases import date_of_earlier, predicted_from_sequence
from pucore.tasks.terms import term_task
from pucore.ui.answer.outcomes import own_result
from pucore.ui.answer.tabs import show_answer, show_neighbourhood
from pucore.ui.widgets.controls import method_controls
from pucore.ui.widgets.pickers import annotation_controls, pick_dataset, pick_term

st.title("Which other genes have this function?")
dataset = pick_dataset(needs="annotations")
labels = annotation_controls(dataset)
term = pick_term(dataset, labels)
# The controls come before the task, which refuses a term with too few genes.
aspect = labels.classes["aspect"].get(term)
if predicted := predicted_from_sequence(dataset, labels, aspect):
    st.caption(
        "The known genes include predictions from sequence (evidence SEQ). Sequence and "
        "its embeddings are off by default, since they would only repeat those predictions."
    )
settings = method_controls(
    dataset,
    "term",
    ("release", "evidence"),
    labels_from_sequence=predicted,
    earlier_date=date_of_earlier(dataset, labels, aspect or ""),
)
result = own_result(term_task(dataset, labels, term), settings)
show_answer(result, views={"network": ("Network", lambda: show_neighbourhood(result))})
