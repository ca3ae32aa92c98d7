"""How do known and predicted links fit together?"""

import streamlit as st

from pucore.function.terms import term_task
from pucore.ui import regulatory_views, url
from pucore.ui.controls import auto_controls
from pucore.ui.dataset_picker import pick_dataset
from pucore.ui.neighbourhood import show_neighbourhood
from pucore.ui.regulatory_links import chosen_links
from pucore.ui.results import result_of
from pucore.ui.terms import annotation_controls, pick_term

VIEWS = {
    "regulators": ("Regulators", regulatory_views.show_regulators),
    "hierarchy": ("Hierarchy", regulatory_views.show_hierarchy),
    "degrees": ("Degree distribution", regulatory_views.show_degrees),
    "loops": ("Feed-forward loops", regulatory_views.show_loops),
}

st.title("How do known and predicted links fit together?")
dataset = pick_dataset(needs="regulations")
titles = {key: title for key, (title, _) in VIEWS.items()}
view, tab = url.open_tab(titles | {"term": "GO term" if dataset.has("ontology") else "Gene set"})
with tab:
    if view == "term":
        labels = annotation_controls(dataset)
        term, settings = pick_term(dataset, labels), auto_controls(dataset, "term")
        show_neighbourhood(result_of(term_task(dataset, labels, term), settings))
    else:
        VIEWS[view][1](dataset, chosen_links(dataset, whole=view != "regulators"))
