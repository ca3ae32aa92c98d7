"""The Gene list page: pasting and mending a list, its odd ones out, and what it resembles."""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from pucore.analysis.enrichment import FALSE_DISCOVERY_RATE, resembling
from pucore.api.result import Result
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import GeneMatcher, Match, MatchReport, gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.formats.lists import read_gene_list
from pucore.regulation.links import regulator_labels
from pucore.tasks.gene_lists import example_list, match_list
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.ui.answer.results import held_out_of
from pucore.ui.runtime import shell
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets.display import chosen_row, save_table

#: By where the session keeps its text, each box's label.
_BOXES = {"list_genes": "Your genes", "list_negatives": "Genes known not to belong"}
_MOST_MENDED = 6

_columns = st.column_config


def pick_list(dataset: Dataset) -> tuple[MatchReport, ...]:
    """The visitor's list, or else an example, and their negatives. Neither enters the link."""
    example = example_list(dataset)
    box, more = st.columns([3, 1], vertical_alignment="bottom")
    with box:
        hint = f"Paste names or ids, separated any way. Example: {example.names}"
        text = _text_box("list_genes", hint).strip()
    with more, st.container(gap="xsmall"):
        # Leaving the box is what submits it, so the button need do nothing.
        st.button("Find similar genes", type="primary", width="stretch")
        optional = st.container(horizontal=True, gap="xsmall")
        with optional.popover("Upload", width="stretch"):
            _uploader(dataset, "list_genes")
        with optional.popover("Negatives", width="stretch"):
            negatives = _text_box("list_negatives", "Optional")
            _uploader(dataset, "list_negatives")
    if problem := st.session_state.pop("list_upload_problem", None):
        st.warning(plain(problem))
    if text or negatives:
        shell.make_page_private()
    reports = {
        "list_genes": match_list(dataset, text or example.names),
        "list_negatives": match_list(dataset, negatives),
    }
    lead = "" if text else f"Showing an example: {example.about}."
    for key, report in reports.items():
        if report.matches:
            _show_report(key, report, lead if key == "list_genes" else "Known negatives:")
    return tuple(reports.values())


def _text_box(key: str, hint: str) -> str:
    return st.text_area(
        _BOXES[key],
        key=key,
        placeholder=hint,
        height=105,
        persist_state="session",
        help="Names, ids or aliases. A list is never put in the page's link.",
    )


def _uploader(dataset: Dataset, key: str) -> None:
    """The file's ids go into the box, where they can be edited and outlast a page switch."""

    def read() -> None:
        if (upload := st.session_state[f"{key}_file"]) is None:
            return
        with tempfile.TemporaryDirectory(prefix="pucore-") as folder:
            path = Path(folder, "upload" + re.sub(r"[^\w.]", "", Path(upload.name).suffix)[:8])
            path.write_bytes(upload.getvalue())
            try:
                ids = read_gene_list(path, gene_matcher(dataset).knows).data
            except InputError as error:
                problem = str(error).replace(path.name, upload.name, 1)
                st.session_state["list_upload_problem"] = problem
            else:
                st.session_state[key] = " ".join(ids)

    st.file_uploader("A text file or spreadsheet", key=f"{key}_file", on_change=read)


def _show_report(key: str, report: MatchReport, lead: str) -> None:
    problems = report.problems
    with st.expander(
        plain(f"{lead} {report.summary()}"),
        expanded=bool(problems),
        icon=":material/warning:" if problems else ":material/check:",
    ):
        for match in problems[:_MOST_MENDED]:
            _mend(key, match, report.matcher)
        if len(problems) > _MOST_MENDED:
            st.caption(f"{len(problems) - _MOST_MENDED:,} more are in the table.")
        titles = {"given": "You gave", "name": "Gene", "gene": "Id", "note": "How it was read"}
        table = report.table().sort_values("gene", key=lambda ids: ids != "", kind="stable")
        st.dataframe(
            table, column_order=list(titles), column_config=titles, hide_index=True, height=180
        )


def _mend(key: str, match: Match, matcher: GeneMatcher) -> None:
    """A line on what went wrong, and a button for each gene that was perhaps meant."""

    def replace(by: str) -> None:
        alone = rf"(?<![\w-]){re.escape(match.text)}(?![\w-]|\.\w)"
        st.session_state[key] = re.sub(alone, lambda _: by, st.session_state[key])

    offers = match.candidates or ([match.gene] if match.gene else matcher.suggest(match.text))
    with st.container(horizontal=True, vertical_alignment="center"):
        fate = "" if match.gene else " Left out."
        why = matcher.explain(match, suggest=False)
        st.markdown(f"**{plain(match.text)}**: {plain(why)}{fate}", width="content")
        for gene in offers[:4]:
            name = matcher.name(gene)
            st.button(
                plain(f"Use {name}"),
                key=f"mend {key} {match.text} {gene}",
                on_click=replace,
                args=(name if matcher.match(name).gene == gene else gene,),
            )
        st.button("Remove", key=f"drop {key} {match.text}", on_click=replace, args=("",))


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
        families["GO terms" if dataset.has("ontology") else "Gene sets"] = dataset.term_labels()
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
        "shared": _columns.NumberColumn("In your list", width=90),
        "genes": _columns.NumberColumn("Known genes", width=100),
        "q": _columns.NumberColumn("q-value", format="%.1e", width=80),
        "members": "Shared genes",
    }
    row = chosen_row(table, config, title, rows=6)
    key = row[labels.kind]
    with st.container(horizontal=True, vertical_alignment="center"):
        save_table(table, f"{title} like the list")
        if labels.kind == "regulator":
            link_to("regulation", f"Targets of {key}", regulator=key)
        elif key in usable_terms(labels).index:
            link_to("gene_function", f"Candidates for {row['name']}", term=key)
