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
term = pick_term(dataset, labels)
if dataset.manifest.labels_from_sequence:
    st.caption(
        "These GO labels were predicted from sequence, not found by experiment. Sequence and "
        "embeddings are off by default, since they would only repeat that prediction."
    )
settings = method_controls(dataset, "term", also_reset=("release", "evidence"))
result = own_result(term_task(dataset, labels, term), settings)
show_answer(result, views={"network": ("Network", lambda: show_neighbourhood(result))})
