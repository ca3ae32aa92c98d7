"""Which method and settings should I trust?"""

import streamlit as st

from pucore.ui.evaluate.tab import TABS, show_experiment, show_finished
from pucore.ui.runtime import background
from pucore.ui.widgets import url
from pucore.ui.widgets.pickers import pick_dataset

st.title("Which method and settings should I trust?")
dataset = pick_dataset()
with st.container():
    background.show_run()
    show_finished()
experiment, tab = url.open_tab(TABS)
with tab:
    show_experiment(dataset, experiment)
