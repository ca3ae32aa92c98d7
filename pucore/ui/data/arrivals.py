"""Whole datasets from elsewhere: a zip, or an organism's publishers."""

from dataclasses import asdict
from pathlib import PureWindowsPath

import pandas as pd
import streamlit as st

from pucore.datasets.archive import import_zip
from pucore.datasets.fetch.fetching import fetch
from pucore.datasets.fetch.table import ORGANISMS, addresses
from pucore.ui.data.saving import free_name, make_and_open, pick_destination


def show_import() -> None:
    file = st.file_uploader("A dataset that was downloaded as a zip, on any computer", type="zip")
    if file is None:
        return
    suggestion = free_name(PureWindowsPath(file.name).stem)
    folder = pick_destination(suggestion, f"import_name {file.file_id}")
    if st.button("Open the dataset", type="primary", disabled=not folder) and folder:
        make_and_open("Opening the zip", lambda: import_zip(file, folder))
        st.rerun()


def show_fetch() -> None:
    """Not for a shared server, whose visitors must not start downloads."""
    st.write(
        "Build a dataset from today's annotations, proteins and interactions, with the bundled "
        "expression where there is one. Nothing else in the dashboard uses the network."
    )
    organism = st.selectbox(
        "Organism", list(ORGANISMS), format_func=lambda name: ORGANISMS[name].species, width=330
    )
    wanted = addresses(organism)
    columns = {"name": "File", "licence": "Licence", "credit": "Credit", "url": "Address"}
    table = pd.DataFrame(map(asdict, wanted))[list(columns)]
    st.dataframe(table, column_config=columns, hide_index=True, height="content")
    proteins = [address.key for address in wanted if address.kind == "proteins"]
    skip = st.checkbox("Leave out the proteins, whose alignment is the slow part")
    with st.columns(2)[0]:
        folder = pick_destination(free_name(f"{organism}-current"), f"fetch_name {organism}")
    if st.button("Download and build", type="primary", disabled=not folder) and folder:
        without = proteins if skip else []
        make_and_open("Fetching", lambda: fetch(organism, folder, without=without))
        st.rerun()
