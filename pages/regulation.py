"""Which other genes does this transcription factor control?"""

import streamlit as st

from pucore.methods.parameters import KNOWN_SHARE
from pucore.regulation.links import with_known_share
from pucore.regulation.predict import usable_settings
from pucore.ui import url
from pucore.ui.controls import method_controls
from pucore.ui.dataset_picker import pick_dataset
from pucore.ui.regulators import operon_toggle, pick_regulator
from pucore.ui.results import result_of
from pucore.ui.targets import show_targets
from pucore.ui.text import plain

st.title("Which other genes does this regulator control?")
dataset = pick_dataset(needs="regulations")
with st.container(horizontal=True, vertical_alignment="bottom"):
    with st.container(width=520):
        task = pick_regulator(dataset)
    hide_mates = operon_toggle(dataset)
with st.sidebar:
    share = url.parameter(KNOWN_SHARE, format="percent")
chosen = method_controls(dataset, "regulator", also_reset=(KNOWN_SHARE.name,))
task = with_known_share(task, share, chosen.seed)
settings, fallback_note = usable_settings(task, chosen)
if fallback_note:
    st.info(plain(fallback_note))
show_targets(result_of(task, settings).filtered(hide_operon_mates=hide_mates))
