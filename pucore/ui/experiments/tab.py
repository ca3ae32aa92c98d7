"""One experiment on the page: its stored findings, or those of a run that the visitor starts."""

from functools import partial
from typing import Any

import streamlit as st

from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.evaluation.experiments.conduct import conduct, lacking
from pucore.evaluation.experiments.findings import Findings
from pucore.evaluation.experiments.stored import stored_findings
from pucore.evaluation.experiments.table import EXPERIMENTS
from pucore.memo import Memo
from pucore.ui import background
from pucore.ui.experiments.controls import request_controls
from pucore.ui.experiments.findings import show_findings
from pucore.ui.shell import link_to
from pucore.ui.text import plain

TABS = {
    "function": "Function",
    "targets": "Regulation",
    "sweep": "Parameters",
    "chen": "Chen 2010",
    "chen-later": "Later release",
    "cerulo": "Cerulo 2010",
    "known-positives": "Missing links",
    "leak-enlarging": "Enlarging leak",
    "leak-operons": "Operon leak",
}

_finished = Memo(32)


def show_experiment(dataset: Dataset, name: str) -> None:
    stored = stored_findings(name)
    st.markdown(f"**{stored.request.experiment.question}**")
    if gap := _lacking(dataset, name):
        st.caption(plain(f"On {stored.dataset_name}, since {dataset.name} has {gap}."))
        dataset = load(stored.dataset_name)
    request = request_controls(dataset, stored.request)
    key = (dataset, request)

    def findings() -> Findings:
        return _finished.get(key, partial(conduct, dataset, request))

    def run_button(label: str, **look: Any) -> None:
        title = f"{TABS[name]} on {dataset.name}"
        if st.button(label, icon=":material/play_arrow:", disabled=background.is_running(), **look):
            background.start(title, findings)
            st.rerun()

    if key in _finished:
        show_findings(findings(), dataset.folder.name)
        return
    if key == (load(stored.dataset_name), stored.request):
        st.caption("This result comes with pucore. Change a setting to run your own.")
        show_findings(stored, stored.dataset_name)
        run_button("Run it again here")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(plain(f"There is no result for these settings on {dataset.name} yet."))
        run_button("Run", type="primary")
    label = f"See the stored result, for {stored.dataset_name} with the usual settings"
    link_to("evaluate", label, dataset=stored.dataset_name, view=name)


def _lacking(dataset: Dataset, name: str) -> str:
    if name == "chen-later" and len(dataset.manifest.releases) == 1:
        return "only one release of annotations"
    return lacking(dataset, EXPERIMENTS[name])
