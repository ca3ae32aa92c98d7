"""The parts of Streamlit that the pages use and it does not document.

Before raising the bound in pyproject.toml, run these and the browser tests on the new version.
"""

import re
import tomllib
from dataclasses import fields
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import ScriptRunContext

from pucore.ui.runtime.shell import _table_loader

ROOT = Path(__file__).parents[2]


def test_only_the_minor_version_that_is_tested_can_be_installed():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    major, minor = map(int, st.__version__.split(".")[:2])
    assert any(re.fullmatch(rf"streamlit>=[\d.]+,<{major}\.{minor + 1}", one) for one in needs)


def test_a_run_tells_whether_it_comes_from_the_back_button_or_a_fragment():
    names = {field.name for field in fields(ScriptRunContext)}
    assert {"is_history_navigation", "fragment_ids_this_run"} <= names


def test_the_code_for_tables_is_where_it_is_loaded_from():
    assert "DataFrame." in _table_loader()


def test_every_element_that_the_styles_name_is_one_of_streamlits():
    ours = (p for p in (ROOT / "pucore").rglob("*") if p.suffix in (".py", ".css", ".js"))
    names = {n for p in ours for n in re.findall(r'testid="?(st\w+)', p.read_text("utf-8"))}
    scripts = Path(st.__file__).parent.glob("static/static/js/*.js")
    theirs = {n for p in scripts for n in re.findall(r"\bst[A-Z]\w+", p.read_text("utf-8"))}
    assert names
    assert names <= theirs
