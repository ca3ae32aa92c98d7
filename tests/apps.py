"""Driving the dashboard in Streamlit's AppTest."""

import json
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from pucore.ui.runtime.shell import page_path

# Streamlit reads .streamlit/ from the working folder at first use, and some tests leave that.
assert st.get_option("server.address") == "127.0.0.1"
# Each AppTest would read the metadata of every installed package, to find no component.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def _script():
    # AppTest renders nothing from an `st.App`, so this calls what app.py does.
    from pucore.ui.runtime.shell import show_current_page

    show_current_page()


def open_page(name, **query):
    """The page after its first run. `dataset="toy"` needs the `saved_toy` fixture."""
    app = AppTest.from_function(_script, default_timeout=180).run()
    app.switch_page(str(page_path(name)))
    app.query_params.update({key: str(value) for key, value in query.items()})
    app.run()
    assert not app.exception, app.exception
    return app


def words(elements):
    """What a visitor reads in these elements, without Markdown escapes."""
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def followed(app, label):
    """The page that the link starting with `label` opens."""
    links = (element.proto for element in app.get("page_link"))
    link = next(link for link in links if link.label.replace("\\", "").startswith(label))
    return open_page(link.page, **dict(parse_qsl(link.query_string, keep_blank_values=True)))


def downloads(monkeypatch):
    """By file name, a function that makes the content, for each download offered from now on."""
    offered = {}
    monkeypatch.setattr(
        st, "download_button", lambda _, make, name, **__: offered.update({name: make})
    )
    return offered


def component(app, key):
    """The data that one of pucore's own components was given."""
    found = (element.proto for element in app.get("bidi_component"))
    return json.loads(next(proto for proto in found if proto.id.endswith(key)).json)
