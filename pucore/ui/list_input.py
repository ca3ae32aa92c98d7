"""Pasting or uploading a gene list, seeing what each id became, and mending those that failed."""

import re
import tempfile
from pathlib import Path

import streamlit as st

from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import GeneMatcher, Match, MatchReport, gene_matcher
from pucore.errors import InputError
from pucore.formats.lists import read_gene_list
from pucore.gene_lists.examples import example_list
from pucore.gene_lists.predict import match_list
from pucore.ui import shell
from pucore.ui.text import plain

#: By where the session keeps its text, each box's label.
_BOXES = {"list_genes": "Your genes", "list_negatives": "Genes known not to belong"}
_MOST_MENDED = 6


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
