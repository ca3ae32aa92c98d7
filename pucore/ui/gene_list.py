"""The Gene list page: a list's odd ones out, and what it resembles."""

import numpy as np
import pandas as pd
import streamlit as st

from pucore.analysis.enrichment import FALSE_DISCOVERY_RATE, resembling
from pucore.api.result import Result
from pucore.datasets.labels import Labels
from pucore.regulation.links import regulator_labels
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.ui.answer.results import held_out_of
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets.display import aspect_in_words, chosen_row, save_table

_columns = st.column_config


def show_misfits(result: Result) -> None:
    test = held_out_of(result)
    others = np.sort(test.score[~test.truth])
    ahead = len(others) - np.searchsorted(others, test.score[test.truth])
    genes = result.task.dataset.genes.iloc[test.rows[test.truth]].reset_index()
    table = genes[["name", "gene"]].assign(outranked_by=ahead, description=genes["description"])
    table = table.sort_values("outranked_by", ascending=False, kind="stable")
    st.caption(
        f"{test.protocol} A gene that many unlisted genes outrank has little in common with the "
        "rest of the list, or little data."
    )
    config = {
        "name": "Gene",
        "outranked_by": _columns.ProgressColumn(
            "Unlisted genes that outrank it", format="%d", max_value=max(int(ahead.max()), 100)
        ),
        "description": "Description",
        "gene": "Id",
    }
    gene = chosen_row(table, config, "misfits")
    link_to("gene", f"More on {gene['name']}", gene=gene["gene"])
    save_table(table, "fit of listed genes")


def show_resemblance(task: Task) -> None:
    dataset = task.dataset
    families = {}
    if dataset.manifest.releases:
        families["Terms" if dataset.has("ontology") else "Gene sets"] = dataset.term_labels()
    if dataset.has("regulations"):
        families["Regulons"] = regulator_labels(dataset)
    if not families:
        st.info("This dataset has no annotations or regulatory links. Add them on the Data page.")
        return
    st.caption(
        "Known groups that share more genes with the list than chance would give: a "
        f"hypergeometric test at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}."
    )
    for title, labels in families.items():
        st.markdown(f"**{title}**")
        _show_family(title, labels, resembling(dataset, labels, task.positive))


def _show_family(title: str, labels: Labels, table: pd.DataFrame) -> None:
    if table.empty:
        st.caption("None stands out.")
        return
    table = table.reset_index(names=labels.kind)
    config = {
        "name": _columns.TextColumn(labels.kind.capitalize(), width=340),
        **({"kind": "Aspect"} if (table["aspect"] != "").any() else {}),
        "shared": _columns.NumberColumn("In your list", width=90),
        "genes": _columns.NumberColumn("Known genes", width=100),
        "q": _columns.NumberColumn("q-value", format="%.1e", width=80),
        "members": "Shared genes",
    }
    row = chosen_row(table.assign(kind=table["aspect"].map(aspect_in_words)), config, title, rows=6)
    key = row[labels.kind]
    with st.container(horizontal=True, vertical_alignment="center"):
        save_table(table, f"{title} like the list")
        if labels.kind == "regulator":
            link_to("regulation", f"Targets of {key}", regulator=key)
        elif key in usable_terms(labels).index:
            link_to("gene_function", f"Candidates for {row['name']}", term=key)
