"""How do known and predicted links fit together?"""

import streamlit as st

from pucore.tasks.terms import term_task
from pucore.ui import networks
from pucore.ui.answer.results import result_of
from pucore.ui.answer.tabs import show_neighbourhood
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import auto_controls
from pucore.ui.widgets.pickers import annotation_controls, pick_dataset, pick_term

VIEWS = {
    "regulators": ("Regulators", networks.show_regulators),
    "hierarchy": ("Hierarchy", networks.show_hierarchy),
    "degrees": ("Degree distribution", networks.show_degrees),
    "loops": ("Feed-forward loops", networks.show_loops),
}

st.title("How do known and predicted links fit together?")
dataset = pick_dataset(needs="regulations")
titles = {key: title for key, (title, _) in VIEWS.items()}
view, tab = url.open_tab(titles | {"term": "GO term" if dataset.has("ontology") else "Gene set"})
with tab:
    if view == "term":
        labels = annotation_controls(dataset)
        term = pick_term(dataset, labels)
        settings = auto_controls(dataset, labels, labels.classes["aspect"].get(term))
        show_neighbourhood(result_of(term_task(dataset, labels, term), settings))
    else:
        VIEWS[view][1](dataset)
