"""Which other genes does this transcription factor control?"""

import streamlit as st

from pucore.regulation.links import with_known_share
from pucore.tasks.parameters import KNOWN_SHARE
from pucore.ui.answer.outcomes import own_result
from pucore.ui.regulation import show_targets
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import method_controls
from pucore.ui.widgets.pickers import operon_toggle, pick_dataset, pick_regulator

st.title("Which other genes does this regulator control?")
dataset = pick_dataset(needs="regulations")
with st.container(horizontal=True, vertical_alignment="bottom"):
    with st.container(width=520):
        task = pick_regulator(dataset)
    hide_mates = operon_toggle(dataset)
with st.sidebar:
    share = url.parameter(KNOWN_SHARE, format="percent")
chosen = method_controls(dataset, "regulator", also_reset=(KNOWN_SHARE.name,))
result = own_result(with_known_share(task, share, chosen.seed), chosen)
if result.caveat:
    st.info(plain(result.caveat))
show_targets(result.filtered(hide_operon_mates=hide_mates))
