"""Which genes belong with the ones I pasted?"""

import streamlit as st

from pucore.tasks.gene_lists import list_task
from pucore.ui.answer.outcomes import own_result
from pucore.ui.answer.tabs import show_answer, show_neighbourhood
from pucore.ui.enrichment import show_enrichment
from pucore.ui.list_input import pick_list
from pucore.ui.modules import pick_module, show_modules
from pucore.ui.widgets.controls import method_controls
from pucore.ui.widgets.pickers import pick_dataset

st.title("Which genes belong with yours?")
dataset = pick_dataset()
genes, negatives = pick_list(dataset)
settings = method_controls(dataset, "list")
modules, task = pick_module(list_task(dataset, genes, negatives), settings)
result = own_result(task, settings)
show_answer(
    result,
    views={
        "modules": ("Modules", lambda: show_modules(modules, settings)),
        "resembles": ("What it resembles", lambda: show_enrichment(task, genes)),
        "network": ("Network", lambda: show_neighbourhood(result)),
    },
)
