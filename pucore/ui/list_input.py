"""Where a gene list comes from: pasted or uploaded, cut if it is a table of results, and mended."""

import re
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.search import better_dataset
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import GeneMatcher, Match, MatchReport
from pucore.errors import InputError
from pucore.formats.cut import DIRECTIONS, USUAL_CUT, Cut, Selection
from pucore.formats.lists import read_list_text
from pucore.tasks.gene_lists import example_list, list_changes, match_list
from pucore.ui.runtime import shell
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.pickers import dataset_folders, readable, use_dataset
from pucore.ui.widgets.uploads import read_upload

GENES, _NEGATIVES, _BACKGROUND = "list_genes", "list_negatives", "list_background"
#: By where the session keeps its text, each box's label.
_BOXES = {
    GENES: "Your genes",
    _NEGATIVES: "Genes known not to belong",
    _BACKGROUND: "All genes that could have been hits",
}
#: The name and text of an uploaded table of results, which is too long for the box.
_TABLE = "list_table"
_MOST_MENDED = 6

_matched = cached(keep=8)(match_list)


def hand_over(key: str, name: str, text: str) -> None:
    """Leave a file's text for the Gene list page, which knows the dataset to read it against."""
    st.session_state[f"{key}_upload"] = name, text


def pick_list(dataset: Dataset) -> tuple[MatchReport, ...]:
    """The visitor's list, or else an example, and their negatives. Neither enters the link."""
    told = [line for key in _BOXES for line in _take_upload(dataset, key)]
    example = example_list(dataset)
    name, table = st.session_state.get(_TABLE, ("", ""))
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = f"Paste names, ids or a table of results. Example: {example.names}"
        hint = f"Using {name}. Type here to use other genes." if table else hint
        text = _text_box(GENES, hint, height=68, label_visibility="collapsed")
        # Leaving the box is what submits it, so the button need do nothing.
        st.button("Find similar genes", type="primary")
        with st.popover("Upload"):
            _uploader(GENES)
        with st.popover("Negatives"):
            negatives = _text_box(_NEGATIVES, "Optional")
            _uploader(_NEGATIVES)
    if problem := st.session_state.pop("list_upload_problem", None):
        st.warning(plain(problem))
    if told:
        st.info(plain(" ".join(told)))
    if text.strip():
        st.session_state.pop(_TABLE, None)
    text = text if text.strip() else table
    url.say_if_lost("list", bool(text), "Your list is gone, and this is the example.")
    if text or negatives:
        shell.make_page_private()
    genes = _matched(dataset, text or example.names, USUAL_CUT)
    if genes.selection:
        genes = _with_cut(dataset, text, genes.selection)
    _offer_other_dataset(dataset, genes)
    reports = {GENES: genes, _NEGATIVES: _matched(dataset, negatives, None)}
    leads = {GENES: "" if text else f"Showing an example: {example.about}."}
    for key, report in reports.items():
        if report.matches:
            _show_report(key, report, leads.get(key, "Known negatives:"))
    return tuple(reports.values())


def _offer_other_dataset(dataset: Dataset, report: MatchReport) -> None:
    others = readable(f for name, f in dataset_folders().items() if name != dataset.reference)
    if better := better_dataset(report, others):
        other, known = better
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            words = f"{known:,} of these {len(report.matches):,} ids are genes of {other.name}."
            st.markdown(plain(words), width="content")
            label = plain(f"Switch to {other.name}")
            st.button(label, on_click=use_dataset, args=(other.reference,), type="primary")


def pick_background(dataset: Dataset, place: DeltaGenerator) -> MatchReport:
    """The genes that were screened. Their box goes in `place`, and how they matched goes here."""
    with place:
        text = _text_box(_BACKGROUND, "Optional")
        _uploader(_BACKGROUND)
    if text:
        shell.make_page_private()
    report = _matched(dataset, text, None)
    if report.matches:
        _show_report(_BACKGROUND, report, "Screened genes:")
    return report


def _text_box(key: str, hint: str, height: int = 105, **options: Any) -> str:
    return st.text_area(
        _BOXES[key],
        key=key,
        placeholder=hint,
        height=height,
        **options,
        persist_state="session",
        help="Names, ids or aliases, separated in any way. A list is never put in the page's link.",
    )


def _uploader(key: str) -> None:
    def read() -> None:
        if (upload := st.session_state[f"{key}_file"]) is None:
            return
        try:
            hand_over(key, upload.name, read_upload(upload, read_list_text).data)
        except InputError as error:
            st.session_state["list_upload_problem"] = str(error)

    st.file_uploader("A text file or spreadsheet", key=f"{key}_file", on_change=read)


def _take_upload(dataset: Dataset, key: str) -> list[str]:
    """A file's ids go into the box, where they can be edited. Gives what of it was not used."""
    state = st.session_state
    if not (upload := state.pop(f"{key}_upload", None)):
        return []
    name, text = upload
    shell.make_page_private()
    try:
        report = _matched(dataset, text, USUAL_CUT if key == GENES else None)
    except InputError as error:
        state["list_upload_problem"] = f"{name}: {error}"
        return []
    selection = report.selection
    if selection and (selection.p_columns or len(report.matches) > len(dataset) / 10):
        state[_TABLE], state[key] = upload, ""
        return []
    state[key] = " ".join(match.text for match in report.matches)
    changes = list_changes(report)
    return [f"{name}:", *changes] if changes else []


def _with_cut(dataset: Dataset, text: str, usual: Selection) -> MatchReport:
    """Controls that start from the `usual` cut, and the genes that pass them."""
    cut = usual.cut
    # Another table has its own columns and its own usual cut.
    key = f"list_cut {hash((cut, usual.p_columns, usual.fc_columns))}"
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True):
            if usual.p_columns:
                column = st.selectbox(
                    "Significance", usual.p_columns, key=f"{key} p", width=190, **kept
                )
                largest = st.number_input(
                    "below", 1e-300, 1.0, cut.max_p, 0.01, "%g", f"{key} max", width=140, **kept
                )
                cut = replace(cut, p_column=column, max_p=largest)
            if usual.fc_columns:
                cut = _change_controls(dataset, text, cut, usual, key)
        report = _matched(dataset, text, cut)
        assert report.selection
        name = st.session_state.get(_TABLE, ("",))[0]
        st.markdown(plain(f"{name}: " * bool(name) + report.selection.summary))
    return report


def _change_controls(dataset: Dataset, text: str, cut: Cut, usual: Selection, key: str) -> Cut:
    selection = _matched(dataset, text, Cut(p_column=cut.p_column)).selection
    assert selection
    # It follows the p-value to another contrast.
    paired = usual.fc_columns.index(str(selection.cut.fc_column))
    column = st.selectbox(
        "Fold change",
        usual.fc_columns,
        paired,
        key=f"{key} fc {paired}",
        width=190,
        persist_state="session",
    )
    least = st.number_input(
        "at least (log2)",
        min_value=0.0,
        value=float(cut.min_log2fc or 0),
        step=0.5,
        format="%g",
        key=f"{key} least",
        width=140,
        persist_state="session",
        help="1 is a twofold change, 2 a fourfold one, and 0 any.",
    )
    direction = st.selectbox(
        "Direction",
        list(DIRECTIONS),
        format_func=lambda way: DIRECTIONS[way].capitalize(),
        key=f"{key} way",
        width=150,
        persist_state="session",
    )
    return replace(cut, fc_column=column, min_log2fc=least, direction=direction)


def _show_report(key: str, report: MatchReport, lead: str) -> None:
    problems = report.problems
    selection = report.selection
    notes = [note for note in list_changes(report) if not selection or note != selection.summary]
    # A table of results always has columns to spare, and a background some unknown ids.
    urgent = bool(problems or (notes and not selection)) and key != _BACKGROUND
    with st.expander(
        plain(f"{lead} {report.summary()}"),
        expanded=urgent,
        type="default" if urgent else "compact",
        icon=":material/warning:" if urgent else ":material/check:",
    ):
        if notes:
            st.markdown("\n".join(f"- {plain(note)}" for note in notes))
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

    def put(by: str) -> None:
        alone = rf"(?<![\w-]){re.escape(match.text)}(?![\w-]|\.\w)"
        state = st.session_state
        if key == GENES and _TABLE in state:
            state[_TABLE] = state[_TABLE][0], re.sub(alone, lambda _: by, state[_TABLE][1])
        else:
            state[key] = re.sub(alone, lambda _: by, state[key])

    offers = match.candidates or ([match.gene] if match.gene else matcher.suggest(match.text))
    offers = () if match.outcome == "absent" else offers
    with st.container(horizontal=True, vertical_alignment="center"):
        fate = "" if match.gene else " Left out."
        why = matcher.explain(match, suggest=False)
        st.markdown(f"**{plain(match.text)}**: {plain(why)}{fate}", width="content")
        for gene in offers[:4]:
            name = matcher.name(gene)
            st.button(
                plain(f"Use {name}"),
                key=f"mend {key} {match.text} {gene}",
                on_click=put,
                args=(name if matcher.match(name).gene == gene else gene,),
            )
        st.button("Remove", key=f"drop {key} {match.text}", on_click=put, args=("",))
