"""One experiment on the page: its stored findings, or those of a run that the visitor starts."""

from functools import partial
from typing import Any

import streamlit as st

from pucore.cache.decorator import cached, is_ready
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.evaluation.experiments.findings import Findings, Section, title_of
from pucore.evaluation.experiments.study import Request
from pucore.evaluation.experiments.table import (
    EXPERIMENTS,
    explain,
    lacking,
    run_request,
    stored_findings,
)
from pucore.ui.evaluate.controls import request_controls
from pucore.ui.evaluate.pictures import MEASURES, chosen_measure, show_pictures
from pucore.ui.runtime import background, link
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to, link_to_answer
from pucore.ui.widgets.display import chosen_row, download, table_downloads
from pucore.wording import examples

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

_finished = cached(keep=background.MOST_KEPT)(run_request)


def show_experiment(dataset: Dataset, name: str) -> None:
    stored = stored_findings(name)
    st.markdown(f"**{EXPERIMENTS[name].question}**")
    if gap := _lacking(dataset, name):
        st.caption(plain(f"On {stored.dataset_name}, since {dataset.name} has {gap}."))
        dataset = load(stored.dataset_name)
    request = request_controls(dataset, stored.request)
    findings = partial(_finished, dataset, request)

    def run_button(label: str, **look: Any) -> None:
        title = f"{TABS[name]} on {dataset.name}"
        if st.button(label, icon=":material/play_arrow:", disabled=background.is_running(), **look):
            own = {k: v for k, v in link.current().items() if k.startswith(f"{name}.")}
            address = {"dataset": dataset.reference, "view": name, **own}
            named = f"{title}: {_differences(request, stored.request)}"
            background.start(title, findings, (named, address))
            st.rerun()

    if is_ready(_finished, dataset, request, True):
        show_findings(findings(), dataset.reference)
        return
    if (dataset, request) == (load(stored.dataset_name), stored.request):
        st.caption("This result comes with pucore. Change a setting to run your own.")
        show_findings(stored, stored.dataset_name)
        run_button("Run it again here")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(plain(f"There is no result for these settings on {dataset.name} yet."))
        run_button("Run", type="primary")
    label = f"See the stored result, for {stored.dataset_name} with the usual settings"
    link_to("evaluate", label, dataset=stored.dataset_name, view=name)


def show_finished() -> None:
    if runs := background.finished():
        with st.expander(f"Finished runs ({len(runs)})"):
            for label, address in reversed(runs):
                link_to("evaluate", label, **address)


def _differences(request: Request, usual: Request) -> str:
    own = {name: value for name, value in vars(request).items() if value != vars(usual)[name]}
    own.pop("changed", None)
    listed = {n: examples(v, 4) if isinstance(v, tuple) else v for n, v in own.items() if v}
    return "; ".join(f"{name} {value}" for name, value in listed.items()) or "the usual settings"


def _lacking(dataset: Dataset, name: str) -> str:
    if name == "chen-later" and dataset.manifest.releases and not dataset.manifest.rival_releases:
        return "only one release of annotations"
    return lacking(dataset, EXPERIMENTS[name])


def show_findings(findings: Findings, dataset_name: str) -> None:
    """`dataset_name` is what links and commands call the findings' dataset."""
    account = explain(findings)
    st.markdown(plain(account.verdict))
    show_pictures(findings)
    for section in account.sections:
        _show_section(section)
    if "genes" in findings.tables:
        _show_predictions(findings)
    if findings.kind in findings.rows and "seed" not in findings.rows:
        _show_each_class(findings, dataset_name)
    st.markdown("**How this was measured**")
    st.caption(plain(" ".join([*findings.notes, findings.stamp])))
    stem = f"{findings.dataset_name} {findings.request.experiment_name}"
    with st.container(horizontal=True):
        table_downloads(findings.table, stem)
        script = findings.request.command(dataset_name) + "\n"
        download("Script that repeats it", lambda: script, stem, "sh")


def _show_section(section: Section) -> None:
    table = section.table
    if "Method" in table:
        table = table.assign(Method=table["Method"].map(title_of))
    st.markdown(f"**{plain(section.title)}**")
    st.dataframe(table, hide_index=True, height="content")
    if section.caption:
        st.caption(plain(section.caption))


def _show_predictions(findings: Findings) -> None:
    names = findings.rows.drop_duplicates("term").set_index("term")["name"]
    genes = findings.tables["genes"]
    titles = {"name": "Gene", "term": "Term", "meaning": "Its name", "confirmed": "Confirmed"}
    with st.expander("Table 6 with the terms' names"):
        table = genes.assign(meaning=genes["term"].map(names))
        st.dataframe(table, column_order=list(titles), column_config=titles, hide_index=True)


def _show_each_class(findings: Findings, dataset_name: str) -> None:
    rows, kind, measure = findings.rows, findings.kind, chosen_measure()
    wide = rows.pivot(index=kind, columns="method", values=measure)[rows["method"].unique()]
    about = rows.drop_duplicates(kind).set_index(kind)[["name", "genes"]]
    about.columns = [kind.capitalize(), "Known genes"]
    table = about.join(wide.rename(columns=title_of).round(2))
    st.markdown(f"**{MEASURES[measure]} for each {kind}**")
    key = chosen_row(table, dict.fromkeys(table), f"each {kind}").name
    label, request = f"Candidates for {about.loc[key].iloc[0]}", findings.request
    link_to_answer(
        label, kind, key, dataset=dataset_name, release=request.release, seed=request.seed
    )
