"""The genome-wide table of new term assignments."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pucore.analysis.assignments import (
    GENE_SETS,
    USUAL_MATCH,
    USUAL_PROBABILITY,
    AssignmentFilters,
    about_electronic,
    about_probability,
    as_cafa,
    assignments,
)
from pucore.api.result import rank
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.tasks.method import Settings, strength_of
from pucore.tasks.task import Task
from pucore.tasks.terms import term_search
from pucore.ui.answer.candidates import gene_details
from pucore.ui.answer.results import fit_all_classes
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.preparing import prepare_in_background
from pucore.ui.runtime.queues import compute
from pucore.ui.runtime.shell import link_to_answer
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import electronic_toggle, lead_control, least_control
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    aspect_in_words,
    chosen_row,
    download,
    lead_column,
    number_column,
    share_columns,
    table_downloads,
)
from pucore.wording import count

_SIZES = {"any": "Any size"} | {f"{n}": f"Up to {n:,} genes" for n in (10, 30, 100, 300, 1000)}
_columns = st.column_config


def show_assignments(dataset: Dataset, labels: Labels, settings: Settings) -> None:
    aspects = aspect_titles(labels)
    recorded = aspects_with_probability(dataset, labels, settings)
    filters = _filters(aspects, {aspect or GENE_SETS for aspect in recorded.index[recorded]})
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    electronic_line = st.container(horizontal=True, vertical_alignment="center")
    with electronic_line:
        filters = replace(filters, with_electronic=electronic_toggle(labels))
    with toolbar:
        search = url.search_box("Search assignments", "find", "Search genes and terms", width=240)
        filters = replace(filters, lead=lead_control(width=220))
        everything = compute(
            "Scoring all terms", lambda: assignments(dataset, labels, settings, filters)
        )
        table = _searched(dataset, labels, everything, search)
        genes = count(everything["gene"].nunique(), "gene")
        noun = "term" if (everything["lead"] == "electronic").any() else "new term"
        st.markdown(
            f"Auto gives **{count(len(everything), noun)}** to **{genes}**."
            + (f" The search finds {len(table):,}." if search else ""),
            width="stretch",
        )
        with st.popover("Save", icon=":material/download:"):
            _downloads(f"All {len(everything):,}", everything, f"{dataset.name} assignments")
            if search:
                found = f"The {len(table):,} that the search finds"
                _downloads(found, table, f"{dataset.name} searched assignments")
    if left_out := about_electronic(everything):
        electronic_line.caption(message(left_out), width="stretch")
    if table.empty:
        st.info("No assignment matches. Lower the limit or clear a filter.")
        return
    config = {
        "name": _columns.TextColumn("Gene", width=85),
        "term_name": _columns.TextColumn("Term", width=300),
        **share_columns(table),
        "lead": lead_column(),
        "term_size": number_column("Known genes", table["term_size"]),
        "description": _columns.TextColumn("Description", width=220),
        "gene": None,
        "term": None,
    }
    # Each name and description is then sent once, however many rows have it.
    texts = dict.fromkeys(table.select_dtypes("str"), "category")
    row = chosen_row(
        table.assign(lead=table["lead"].map(LEAD_TITLES)).astype(texts), config, "assignments"
    )
    st.caption(f"Tick a row for its evidence. {about_probability(everything)}".strip())
    gene_details(rank(Task(dataset, labels, row["term"]), settings), dataset.rows([row["gene"]])[0])
    link_to_answer(f"All candidates for {row['term_name']}", "term", row["term"])
    prepare_in_background(dataset)


def aspect_titles(labels: Labels) -> dict[str, str]:
    """Return the titles of the aspects to choose from, which is empty if the terms have none."""
    aspects = {a: aspect_in_words(a) for a in sorted(set(labels.classes["aspect"]) - {""})}
    if aspects and (labels.classes["aspect"] == "").any():
        aspects[GENE_SETS] = "Gene set"
    return aspects


def aspects_with_probability(dataset: Dataset, labels: Labels, settings: Settings) -> pd.Series:
    """Fit all classes, and return for each aspect whether its candidates have a probability."""
    recorded = fit_all_classes(dataset, labels, settings)
    return pd.Series(recorded).groupby(labels.classes["aspect"].to_numpy()).any()


def _filters(aspects: dict[str, str], recorded: set[str]) -> AssignmentFilters:
    """Show the filters. `recorded` are the aspects whose terms have a probability."""
    columns = st.columns(4, vertical_alignment="center")
    with columns[0]:
        aspect = url.choice("Aspect", "aspect", {"all": "All"} | aspects)
    has_probability = bool(recorded) if aspect == "all" else aspect in recorded
    with columns[1]:
        least = least_control("least", has_probability, USUAL_PROBABILITY, USUAL_MATCH)
    with columns[2]:
        about = "A broad term is easy to predict, and says little."
        size = url.choice("Term size", "size", _SIZES, "300", help=about)
    with columns[3], st.container(gap=None):
        unknown = url.toggle(
            "Unknown function only", "unknown", help="Genes with no known term in that aspect."
        )
        specific = url.toggle(
            "Most specific only", "specific", True, help="Hide terms that follow from another."
        )
    if aspect == "all" and recorded and (others := aspects.keys() - recorded):
        names = " and ".join(sorted(aspects[other] for other in others))
        st.caption(
            plain(
                f"{names} terms have no track record, and so no probability. Choose that aspect "
                "to list them by their match."
            )
        )
    largest = None if size == "any" else int(size)
    chosen = None if aspect == "all" else aspect
    return AssignmentFilters(chosen, least, None, largest, unknown, specific)


def _downloads(title: str, table: pd.DataFrame, stem: str) -> None:
    st.caption(title)
    table_downloads(lambda: table, stem)
    if strength_of(table).notna().all():
        download("CAFA format", lambda: as_cafa(table), stem, "txt")


def _searched(dataset: Dataset, labels: Labels, table: pd.DataFrame, search: str) -> pd.DataFrame:
    if not search:
        return table
    text = table["gene"].str.cat(table[["name", "term", "term_name"]], sep="\t")
    terms = term_search(labels).best(search, len(labels.classes)).index
    gene = gene_matcher(dataset).match(search).gene
    named = table["gene"] == gene if gene else table["term"].isin(terms)
    return table[named | text.str.contains(search, case=False, regex=False)]
