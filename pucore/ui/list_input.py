"""Where a gene list comes from: pasted or uploaded, cut if it is a table of results, and mended."""

import re
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.search import better_dataset
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import Match, MatchReport
from pucore.errors import InputError
from pucore.formats.cut import USUAL_CUT, Cut, Selection
from pucore.formats.groups import GroupNeeded, Groups
from pucore.formats.lists import read_list_text
from pucore.formats.scores import FEWEST_SCREENED
from pucore.tasks.gene_lists import example_list, list_changes, match_list
from pucore.ui.list_cut import with_cut
from pucore.ui.runtime import shell
from pucore.ui.runtime.markdown import message, plain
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


@cached(keep=12)
def _read(dataset: Dataset, text: str, cut: Cut | None) -> MatchReport | Groups:
    """Finding a long table's groups takes time too, and an error would not be kept."""
    try:
        return match_list(dataset, text, cut)
    except GroupNeeded as needed:
        return needed.groups


def _matched(dataset: Dataset, text: str, cut: Cut | None) -> MatchReport:
    if isinstance(read := _read(dataset, text, cut), Groups):
        raise GroupNeeded(read)
    return read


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
        st.warning(message(problem))
    if told:
        st.info(message(" ".join(told)))
    if text.strip():
        st.session_state.pop(_TABLE, None)
    text = text if text.strip() else table
    url.say_if_lost("list", bool(text), "Your list is gone, and this is the example.")
    if text or negatives:
        shell.make_page_private()
    genes = with_cut(partial(_matched, dataset, text or example.names), name * (text == table))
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
    except GroupNeeded:
        report = None
    except InputError as error:
        state["list_upload_problem"] = f"{name}: {error}"
        return []
    if not report or _needs_controls(report.selection):
        state[_TABLE], state[key] = upload, ""
        return []
    state[key] = " ".join(match.text for match in report.matches)
    # How its ids matched is said again for the box.
    changes = [note for note in list_changes(report) if note not in report.remarks()]
    return [f"{name}:", *changes] if changes else []


def _needs_controls(selection: Selection | None) -> bool:
    """Return whether a table is more than a short list of hits with a number beside each."""
    if selection is None:
        return False
    return bool(selection.p_columns or selection.rules or len(selection.kept) >= FEWEST_SCREENED)


def _show_report(key: str, report: MatchReport, lead: str) -> None:
    problems = report.problems
    selection = report.selection
    notes = [note for note in list_changes(report) if not selection or note != selection.summary]
    # A table of results always has columns to spare, and a background some unknown ids.
    doubted = problems or set(notes).intersection(report.remarks())
    urgent = bool(doubted or (notes and not selection)) and key != _BACKGROUND
    with st.expander(
        plain(f"{lead} {report.summary()}"),
        expanded=urgent,
        type="default" if urgent else "compact",
        icon=":material/warning:" if urgent else ":material/check:",
    ):
        if notes:
            st.markdown("\n".join(f"- {message(note)}" for note in notes))
        for match in problems[:_MOST_MENDED]:
            _mend(key, match, report)
        if len(problems) > _MOST_MENDED:
            st.caption(f"{len(problems) - _MOST_MENDED:,} more are in the table.")
        titles = {"given": "You gave", "name": "Gene", "gene": "Id", "note": "How it was read"}
        table = report.table().sort_values("gene", key=lambda ids: ids != "", kind="stable")
        st.dataframe(
            table, column_order=list(titles), column_config=titles, hide_index=True, height=180
        )


def _mend(key: str, match: Match, report: MatchReport) -> None:
    """A line on what went wrong, and a button for each gene that was perhaps meant."""

    def put(by: str) -> None:
        alone = rf"(?<![\w-]){re.escape(match.text)}(?![\w-]|\.\w)"
        state = st.session_state
        if key == GENES and _TABLE in state:
            state[_TABLE] = state[_TABLE][0], re.sub(alone, lambda _: by, state[_TABLE][1])
        else:
            state[key] = re.sub(alone, lambda _: by, state[key])

    matcher = report.matcher
    offers = match.candidates or ([match.gene] if match.gene else matcher.suggest(match.text))
    # Among a mouse's symbols, the gene that is spelled alike is seldom the orthologue.
    is_lookalike = match.spelling == "mouse" and matcher.are_mouse_symbols(report.matches)
    offers = () if match.outcome == "absent" or is_lookalike else offers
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
