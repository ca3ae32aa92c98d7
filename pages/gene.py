"""What might this gene do, who might regulate it, and why?"""

import streamlit as st

from pucore.ui import gene
from pucore.ui.runtime.preparing import prepare_in_background
from pucore.ui.widgets import url
from pucore.ui.widgets.pickers import pick_dataset

st.title("What might this gene do?")
dataset = pick_dataset()
row = gene.pick_gene(dataset)
views = {}
if dataset.manifest.releases:
    views["terms"] = ("Function", gene.show_terms)
    if dataset.has("ontology"):
        views["graph"] = ("GO graph", gene.show_term_graph)
if dataset.has("regulators"):
    views["regulators"] = ("Regulators", gene.show_regulators)
views["neighbours"] = ("Neighbours", gene.show_neighbours)
view, tab = url.open_tab({key: title for key, (title, _) in views.items()})
with tab:
    views[view][1](dataset, row)
prepare_in_background(dataset)
