"""Which other genes have this GO term?"""

import streamlit as st

from pucore.tasks.terms import term_task
from pucore.ui.answer.outcomes import own_result
from pucore.ui.answer.tabs import show_answer, show_neighbourhood
from pucore.ui.widgets.controls import method_controls
from pucore.ui.widgets.pickers import annotation_controls, pick_dataset, pick_term

st.title("Which other genes have this function?")
dataset = pick_dataset(needs="annotations")
labels = annotation_controls(dataset)
task = term_task(dataset, labels, pick_term(dataset, labels))
if task.labels_from_sequence:
    st.caption(
        "The known genes include predictions from sequence (evidence SEQ). Sequence and "
        "its embeddings are off by default, since they would only repeat those predictions."
    )
settings = method_controls(
    dataset,
    "term",
    ("release", "evidence"),
    labels_from_sequence=task.labels_from_sequence,
    earlier_date=task.earlier_date,
)
result = own_result(task, settings)
show_answer(result, views={"network": ("Network", lambda: show_neighbourhood(result))})
