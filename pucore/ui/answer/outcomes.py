"""A visitor's own outcomes. They stay in the session, and never enter the link."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.comparison import moved_by_outcomes, moves_in_words
from pucore.api.result import Result, read_sheet
from pucore.cache.decorator import cached
from pucore.errors import InputError
from pucore.tasks.method import Settings
from pucore.tasks.outcomes import Outcomes, with_outcomes
from pucore.tasks.task import Task
from pucore.tasks.track_record import TOP
from pucore.ui.answer.results import result_of
from pucore.ui.runtime import shell
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.uploads import read_upload

_PROBLEM = "outcomes_problem"

_with_outcomes = cached(keep=8)(with_outcomes)


def own_result(task: Task, settings: Settings) -> Result:
    """The result for a task, as updated by whatever outcomes this visitor has given for it."""
    # First, so that the work that all visitors share is not filed as this one's.
    result = result_of(task, settings)
    sheets = _sheets(task)
    url.say_if_lost("outcomes", bool(sheets), "Your outcomes are gone from this ranking.")
    if not sheets:
        return result
    shell.make_page_private()
    task, notes = _with_outcomes(task, Outcomes.joined(sheets))
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(
            f"Updated with your outcomes: **{task.confirmed.sum():,} confirmed** and "
            f"**{task.refuted.sum():,} refuted**. They are kept for this visit only.",
            width="stretch",
        )
        st.button("Forget them", on_click=sheets.clear)
    for note in notes:
        st.warning(plain(note))
    return result_of(task, settings)


def outcome_uploader(task: Task, place: DeltaGenerator) -> None:
    """The box goes in `place`, and any problem with a file goes here."""
    sheets, state = _sheets(task.stated), st.session_state
    key = f"outcomes_file {state.get('outcomes_given', 0)}"

    def read() -> None:
        # A new widget is an empty one, ready for the next round.
        state["outcomes_given"] = state.get("outcomes_given", 0) + 1
        for upload in state[key]:
            try:
                found = read_upload(upload, partial(read_sheet, task.stated))
                with_outcomes(task.stated, Outcomes.joined([*sheets, found]))
            except InputError as error:
                state[_PROBLEM] = f"{state.get(_PROBLEM, '')} {error}".strip()
            else:
                sheets.append(found)

    place.file_uploader(
        "Write confirmed or refuted in the sheet's outcome column, and drop it here",
        key=key,
        on_change=read,
        accept_multiple_files=True,
    )
    if problem := state.pop(_PROBLEM, None):
        st.warning(plain(problem))


def show_moves(result: Result, settings: Settings) -> None:
    before = result_of(result.task.stated, settings).filtered(**vars(result.filters))
    moved = moved_by_outcomes(before, result, TOP)
    st.markdown(f"**What your outcomes moved.** {plain(moves_in_words(moved, TOP))}")
    titles = {"name": "Gene", "before": "Was", "after": "Now", "description": "Description"}
    with st.expander("Each gene's place among the untested candidates"):
        st.dataframe(moved, column_order=list(titles), column_config=titles, hide_index=True)


def _sheets(task: Task) -> list[Outcomes]:
    """A term's or a regulator's hold under any release. Another list is another question."""
    question = task.labels.digest if task.kind == "list" else task.key
    return st.session_state.setdefault(f"outcomes {task.dataset.digest} {task.kind} {question}", [])
