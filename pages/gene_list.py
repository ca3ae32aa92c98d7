"""Which genes belong with the ones I pasted?"""

import streamlit as st

from pucore.gene_lists.predict import list_task
from pucore.ui.answer import show_answer
from pucore.ui.controls import method_controls
from pucore.ui.dataset_picker import pick_dataset
from pucore.ui.list_input import pick_list
from pucore.ui.list_views import show_misfits, show_resemblance
from pucore.ui.neighbourhood import show_neighbourhood
from pucore.ui.results import result_of

st.title("Which genes belong with yours?")
dataset = pick_dataset()
genes, negatives = pick_list(dataset)
settings = method_controls(dataset, "list")
task = list_task(dataset, genes, negatives)
result = result_of(task, settings)
show_answer(
    result,
    views={
        "network": ("Network", lambda: show_neighbourhood(result)),
        "fit": ("Genes that fit least", lambda: show_misfits(result)),
        "resembles": ("What it resembles", lambda: show_resemblance(task)),
    },
)
