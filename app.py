"""The dashboard. Start it with `pucore` or `streamlit run app.py`."""

import streamlit as st

from pucore.ui.runtime.server import ROUTES, lifespan
from pucore.ui.runtime.shell import show_current_page


def main() -> None:
    show_current_page()


app = st.App(main, lifespan=lifespan, routes=ROUTES)
