"""Which genes belong with the ones I pasted?"""

import streamlit as st

from pucore.tasks.gene_lists import list_task
from pucore.ui.answer.results import result_of
from pucore.ui.answer.tabs import show_answer, show_neighbourhood
from pucore.ui.gene_list import show_misfits, show_resemblance
from pucore.ui.list_input import pick_list
from pucore.ui.widgets.controls import method_controls
from pucore.ui.widgets.pickers import pick_dataset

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
