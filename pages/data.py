"""What is loaded, and how do I load my own?"""

import streamlit as st

from pucore.ui.data.builder import show_builder
from pucore.ui.data.overview import show_overview
from pucore.ui.data.saving import show_fetch, show_import
from pucore.ui.runtime import shell, visitor
from pucore.ui.widgets import url
from pucore.ui.widgets.pickers import pick_dataset

st.title("What is loaded, and how do I load my own?")
dataset = pick_dataset()
titles = {"dataset": "This dataset", "add": "Add your own data", "zip": "Open a zip"}
if not visitor.is_shared():
    titles["fetch"] = "Get current data"
view, tab = url.open_tab(titles)
with tab:
    if view == "dataset":
        show_overview(dataset)
    else:
        shell.make_page_private()
        {"add": show_builder, "zip": show_import, "fetch": show_fetch}[view]()
