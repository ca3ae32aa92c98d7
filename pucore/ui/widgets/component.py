"""A Streamlit component whose script and style lie beside its module."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def component(name: str, html: str, module_file: str) -> Callable[..., Any]:
    js, css = (Path(module_file).with_suffix(kind).read_text("utf-8") for kind in (".js", ".css"))
    return st.components.v2.component(name, html=html, css=css, js=js)
