"""The page's link: all that the visitor has chosen, kept in step with the browser's address.

A rerun carries the address and the widget values that the browser had when it was sent. They are
out of date whenever an earlier change is still unanswered. So the session keeps the link, and takes
the browser's only when the visitor has gone somewhere.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pucore.api.question import link_text

#: The player of a learner's steps puts this key in the address itself.
_PLAYER_KEY = "step"


@dataclass
class _Widget:
    state_key: str
    #: The value that the link has taken from it, or given to it.
    value: Any
    labels: object
    on_change: Callable[[Any], object]


@dataclass
class _Link:
    page: str = ""
    values: dict[str, str] = field(default_factory=dict)
    #: The addresses that the browser may be showing: the last that it sent, and those sent to it.
    addresses: list[dict[str, str]] = field(default_factory=list)
    widgets: dict[str, _Widget] = field(default_factory=dict)
    #: How many widgets each key has had.
    generations: Counter[str] = field(default_factory=Counter)
    #: By page, its link and the visitor's dataset when they left it.
    left: dict[str, tuple[dict[str, str], str | None]] = field(default_factory=dict)


def current() -> Mapping[str, str]:
    return dict(_link().values)


def page() -> str:
    return _link().page


def write(**values: object) -> None:
    """Set keys of the link; None removes one. Call it from a callback or before their widgets."""
    link = _link()
    for key, value in values.items():
        if value is None:
            link.values.pop(key, None)
        else:
            link.values[key] = link_text(value)


def follow_visitor(page: str) -> None:
    """Start a run: take in where the visitor went, and which widgets they changed."""
    link, dataset = _link(), st.session_state.get("dataset")
    address, context = st.query_params.to_dict(), get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if page != link.page:
        link.left[link.page] = (link.values, dataset)
        earlier, its_dataset = link.left.get(page, ({}, None))
        # Coming back to a page by the menu shows it as it was left.
        by_menu = not address and not went_back and its_dataset == dataset
        link.page, link.values, link.widgets = page, earlier if by_menu else address, {}
        link.addresses = [_settled(address)]
    elif went_back or _settled(address) not in link.addresses:
        link.values, link.addresses = address, [_settled(address)]
    else:
        del link.addresses[: link.addresses.index(_settled(address))]
    # Not in callbacks: Streamlit calls each once, and drops it if the next rerun interrupts.
    for widget, new in _changes():
        widget.on_change(new)
        widget.value = new
    publish()


def is_behind() -> bool:
    """Whether a widget has a change that the link has not taken in."""
    return bool(_changes())


def _changes() -> list[tuple[_Widget, Any]]:
    sent = ((w, st.session_state.get(w.state_key, w.value)) for w in _link().widgets.values())
    return [(widget, new) for widget, new in sent if new != widget.value]


def publish() -> None:
    """Put the link in the browser's address, as one entry of its history."""
    link = _link()
    if link.addresses[-1:] != [settled := _settled(link.values)]:
        link.addresses.append(settled)
    if settled != _settled(st.query_params.to_dict()):
        st.query_params.from_dict(link.values)


def offer(page: str, address: dict[str, str]) -> None:
    """The page links to this address, so a rerun that carries it is a click and not a straggler."""
    link = _link()
    if page == link.page:
        link.addresses[:-1] = [one for one in link.addresses[:-1] if one != address]


def widget_key(key: str, value: Any, labels: object, on_change: Callable[[Any], object]) -> str:
    """The Streamlit key for a widget that must show `value`, among options with these `labels`.

    Where the link has moved on without the widget, a new one takes its place. The old one's value
    may still be on its way here, and must not pass for a change.
    """
    link = _link()
    old = link.widgets.get(key)
    if old and (link_text(old.value), old.labels) == (link_text(value), labels):
        old.on_change = on_change
        return old.state_key
    state_key = f"url_{key} {link.generations[key]}".removesuffix(" 0")
    link.generations[key] += 1
    link.widgets[key] = _Widget(state_key, value, labels, on_change)
    return state_key


def _link() -> _Link:
    return st.session_state.setdefault("link", _Link())


def _settled(address: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in address.items() if key != _PLAYER_KEY}
