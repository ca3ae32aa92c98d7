"""A picture of a learner's steps, redrawn in place.

`st.plotly_chart` builds a new chart for every new figure, which blinks and loses the player's
place. This keeps one chart, fits it to the window, and shows each step's sentence as it plays.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from pucore.ui.runtime import link

_HTML = """<figure class="pu-stage">
<div class="pu-plot" role="img"></div>
<figcaption><p aria-live="polite"></p>
<div><button value="svg">Save SVG</button><button value="png">Save PNG</button></div></figcaption>
</figure>"""
_SCRIPT, _STYLE = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".js", ".css"))


def stage(
    figure: Mapping[str, Any],
    sentences: Mapping[str, str],
    name: str,
    on_select: Callable[[list[int], bool], None] | None = None,
    below: int = 0,
) -> None:
    """`sentences` has an entry for each frame, by its step's name in the link, or just one.

    The player keeps its place for as long as `name` stays the same, and saved pictures take that
    name. `on_select` hears which points were picked, and whether by a click or by the lasso.
    It fills the window but for so many pixels `below`.
    """

    def selected() -> None:
        if on_select and (picked := st.session_state["stage"].get("picked")):
            on_select(picked["rows"], picked["clicked"])

    mount = st.components.v2.component(
        "stage", html=_HTML, css=_STYLE, js=_SCRIPT, isolate_styles=False
    )
    picture = {"figure": figure, "name": name, "selectable": on_select is not None, "below": below}
    picture |= {"steps": list(sentences), "sentences": list(sentences.values())}
    # A new link alone must reach the script too, which adds the player's step to it.
    data = {
        "picture": json.dumps(picture, default=np.ndarray.tolist),
        "link": link.current(),
    }
    mount(key="stage", data=data, on_picked_change=selected)
