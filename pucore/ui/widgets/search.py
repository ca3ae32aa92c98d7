"""A box that offers matches while a visitor types. They are found on the server."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import streamlit as st

from pucore.ui.runtime.shell import fragment
from pucore.ui.widgets.component import component

if TYPE_CHECKING:
    from pucore.analysis.search import Hit

_HTML = """<div class="search">
<label for="typed"></label>
<input id="typed" role="combobox" aria-controls="hits" aria-expanded="false" autocomplete="off"
  spellcheck="false" maxlength="200">
<ul id="hits" role="listbox" hidden></ul>
</div>"""


def search_menu(
    label: str,
    chosen: str,
    hint: str,
    find: Callable[[str], Sequence["Hit"]],
    choose: Callable[["Hit"], object],
) -> None:
    """It shows `chosen` until it is typed in. One a page."""

    def draw() -> None:
        query = (st.session_state.get("search menu") or {}).get("query")
        hits = [] if query is None else find(query)
        named = {f"{hit.dataset} {hit.kind} {hit.key}": hit for hit in hits}
        offers = [[hit.title, hit.about, name] for name, hit in named.items()]
        data = {"label": label, "chosen": chosen, "hint": hint, "query": query, "hits": offers}
        events = dict.fromkeys(("on_query_change", "on_picked_change"), lambda: None)
        mount = component("search_menu", _HTML, __file__)
        picked = mount(key="search menu", data=data, **events).get("picked")
        if picked in named:
            choose(named[picked])
            st.rerun()

    fragment(draw)
