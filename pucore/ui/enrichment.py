"""What a gene list resembles: its enriched terms and regulons."""

import pandas as pd
import streamlit as st

from pucore.analysis.enrichment import COVERED_ONLY, FALSE_DISCOVERY_RATE, REGULON, enrichment
from pucore.auto.known_sets import known_families
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import MatchReport
from pucore.figures.enrichment import enrichment_figure
from pucore.tasks.gene_lists import screened_genes
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.ui.list_input import pick_background
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import compute
from pucore.ui.runtime.shell import link_to_answer
from pucore.ui.widgets import url
from pucore.ui.widgets.display import aspect_in_words, chart, chosen_row, fitted, save_table
from pucore.wording import examples

_MOST_NAMED = 15
_columns = st.column_config


def show_enrichment(task: Task, genes: MatchReport) -> None:
    dataset = task.dataset
    if not known_families(dataset):
        st.info("This dataset has no annotations or regulatory links. Add them on the Data page.")
        return
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    background = pick_background(dataset, toolbar.popover("Genes that were screened"))
    with toolbar:
        about = "A term that a stronger one explains is named in that one's row."
        fold = url.toggle("Fold redundant terms", "fold_terms", True, help=about)
    screened, against = screened_genes(dataset, genes, background)
    st.caption(
        plain(
            f"Known groups that share more genes with the list than chance would give, among "
            f"{against}: a hypergeometric test at a false discovery rate of "
            f"{FALSE_DISCOVERY_RATE:.0%}. {COVERED_ONLY}"
        )
    )
    table = compute("Testing", lambda: enrichment(dataset, task.positive, screened, fold=fold))
    if table.empty:
        st.info("None stands out.")
        return
    chart(enrichment_figure(table), "enrichment")
    _show_table(dataset, table)


def _show_table(dataset: Dataset, table: pd.DataFrame) -> None:
    config = {
        "name": _columns.TextColumn("Term or regulator", width=fitted(table["name"], 320)),
        **({"kind": "Aspect"} if (table["aspect"] != "").any() else {}),
        "shared": _columns.NumberColumn("In your list", width=90),
        "genes": _columns.NumberColumn("Of", width=60, help="Its genes in the background."),
        "q": _columns.NumberColumn("q-value", format="%.1e", width=80),
        "members": _columns.TextColumn("Shared genes", width=300),
    }
    shown = table.assign(kind=table["aspect"].map(aspect_in_words))
    row = chosen_row(shown, config, "enriched", rows=8)
    if similar := row.get("similar"):
        names = examples(similar.split("; "), _MOST_NAMED)
        st.caption(plain(f"Folded into {row['name']}: {names}. Tick another row for its own."))
    with st.container(horizontal=True, vertical_alignment="center"):
        save_table(table, "enrichment of the list")
        if row["aspect"] == REGULON:
            link_to_answer(f"Targets of {row['term']}", "regulator", row["term"])
        elif row["term"] in usable_terms(dataset.term_labels()).index:
            link_to_answer(f"Candidates for {row['name']}", "term", row["term"])
