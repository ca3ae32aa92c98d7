"""How does learning without negatives work?"""

import streamlit as st

from pucore.ui.playground.board import pick_lesson, show_board

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("How does learning without negatives work?")
    place = pick_lesson()
show_board(place)
