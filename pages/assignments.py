"""Which new terms does the whole genome get?"""

import streamlit as st

from pucore.ui.assignments import show_assignments
from pucore.ui.widgets.controls import auto_controls
from pucore.ui.widgets.pickers import annotation_controls, pick_dataset

st.title("Which new terms does the whole genome get?")
dataset = pick_dataset(needs="annotations")
labels = annotation_controls(dataset)
show_assignments(dataset, labels, auto_controls(dataset, labels))
