"""Which new terms does the whole genome get?"""

import streamlit as st

from pucore.ui.assignments import show_assignments
from pucore.ui.widgets.controls import auto_controls
from pucore.ui.widgets.pickers import annotation_controls, pick_dataset

st.title("Which new terms does the whole genome get?")
dataset = pick_dataset(needs="annotations")
show_assignments(dataset, annotation_controls(dataset), auto_controls(dataset, "term"))
