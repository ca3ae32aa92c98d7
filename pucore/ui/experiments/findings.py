"""Showing an experiment's findings: the verdict, the pictures, the tables and their making."""

import streamlit as st

from pucore.evaluation.experiments.account import Section, title_of
from pucore.evaluation.experiments.conduct import explain
from pucore.evaluation.experiments.findings import Findings
from pucore.ui.downloads import table_downloads
from pucore.ui.experiments.pictures import MEASURES, chosen_measure, show_pictures
from pucore.ui.shell import link_to
from pucore.ui.tables import chosen_row
from pucore.ui.text import plain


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
    st.code(findings.request.command(dataset_name), "sh", wrap_lines=True)
    table_downloads(findings.table, f"{findings.dataset_name} {findings.request.experiment_name}")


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
    page, label = "gene_function" if kind == "term" else "regulation", about.loc[key].iloc[0]
    choices = {
        kind: key,
        "release": findings.request.release,
        "seed": findings.request.seed or None,
    }
    link_to(page, f"Candidates for {label}", dataset=dataset_name, **choices)
