"""A visitor's own outcomes. They stay in the session, and never enter the link."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.comparison import moved_by_outcomes, moves_in_words
from pucore.api.result import Result, read_sheet
from pucore.cache.decorator import cached
from pucore.errors import InputError
from pucore.formats.outcomes import CANDIDATE
from pucore.records.track_record import TOP
from pucore.tasks.method import Settings
from pucore.tasks.outcomes import FATES, Outcomes, corrected, count_outcomes, with_outcomes
from pucore.tasks.subjects import Subject
from pucore.tasks.task import Task
from pucore.ui.answer import notebook
from pucore.ui.answer.results import result_of
from pucore.ui.runtime import shell
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.uploads import read_upload
from pucore.wording import examples

_PROBLEMS, _REMARKS = "outcomes_problems", "outcomes_remarks"

_with_outcomes = cached(keep=8)(with_outcomes)


def own_result(task: Task, settings: Settings) -> Result:
    """Return a task's result with this visitor's outcomes, pins and strikes in its question."""
    notebook.follow_link(task)
    # First, so that the work that all visitors share is not filed as this one's.
    result = result_of(task, settings)
    genes = task.dataset.genes.index
    outcomes = tuple(one for one in notebook.entry_for(task).outcomes if one.gene in genes)
    url.say_if_lost("outcomes", bool(outcomes), "Your outcomes are gone from this ranking.")
    if outcomes:
        shell.make_page_private()
        updated, notes = _with_outcomes(task, outcomes)
        _show_outcomes(task, outcomes)
        for note in notes:
            st.warning(plain(note))
        result = replace(result_of(updated, settings), outcomes=outcomes)
    _offer_those_of_other_lists(task)
    pins, strikes = (notebook.marked(task, mark) for mark in notebook.MARKS)
    return replace(result, pins=pins, strikes=strikes) if pins or strikes else result


def _show_outcomes(task: Task, outcomes: Outcomes) -> None:
    confirmed, refuted = count_outcomes(outcomes)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(
            f"Updated with your outcomes: **{confirmed:,} confirmed** and "
            f"**{refuted:,} refuted**. They are kept for this visit only.",
            width="stretch",
        )
        with st.popover("Correct one"):
            _correction(task, outcomes)
        st.button("Forget them", on_click=_forget, args=(task, outcomes))


def _correction(task: Task, outcomes: Outcomes) -> None:
    titled = {
        notebook.unique_name(task, one.gene)
        + f" ({one.role})" * (one.role != CANDIDATE)
        + f": {FATES[one.confirmed]}": one
        for one in outcomes
    }
    title = st.selectbox("Outcome to correct", sorted(titled), None, placeholder="Choose a gene")
    if one := titled.get(title or ""):
        other = one.reversed
        with st.container(horizontal=True, width=320):
            st.button(f"It was {FATES[other.confirmed]}", on_click=_add, args=(task, (other,)))
            st.button("It was not tested", on_click=_forget, args=(task, (one,)))


def _offer_those_of_other_lists(task: Task) -> None:
    """Say which outcomes a new list, cut or module has left behind. They are not lost."""
    held = notebook.entry_for(task).outcomes
    for at, entry in enumerate(notebook.other_lists(task)):
        together = corrected(entry.outcomes, held)
        if len(together) == len(held):
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            whose = entry.subject.in_words(task.dataset)
            said = f"Your outcomes for {whose} are kept, but not used here."
            st.caption(plain(said), width="content")
            st.button(
                "Use them here too",
                key=f"use outcomes {at}",
                on_click=_add,
                args=(task, together),
                type="tertiary",
            )


def _add(task: Task, outcomes: Outcomes) -> None:
    """Keep these outcomes in place of earlier ones of their genes, for the list as it now is."""
    entry = notebook.entry_for(task)
    entry.outcomes, entry.subject = corrected(entry.outcomes, outcomes), Subject.of(task)
    notebook.keep(entry)


def _forget(task: Task, outcomes: Outcomes) -> None:
    entry = notebook.entry_for(task)
    entry.outcomes = tuple(one for one in entry.outcomes if one not in outcomes)


def outcome_uploader(task: Task, place: DeltaGenerator) -> None:
    """The box goes in `place`, and whatever there is to say of a file goes here."""
    state, task = st.session_state, task.without_outcomes
    key = f"outcomes_file {state.get('outcomes_given', 0)}"

    def read() -> None:
        # A new widget is an empty one, ready for the next round.
        state["outcomes_given"] = state.get("outcomes_given", 0) + 1
        state[_PROBLEMS], state[_REMARKS] = [], []
        given: Outcomes = ()
        for upload in state[key]:
            try:
                found, notes = read_upload(upload, partial(read_sheet, task))
                with_outcomes(task, (*given, *found))
            except InputError as error:
                state[_PROBLEMS].append(str(error))
            else:
                given += found
                state[_REMARKS] += notes
        if given:
            state[_REMARKS] += _reversals(task, given)
            _add(task, given)

    place.file_uploader(
        "Write confirmed or refuted in the sheet's outcome column, and drop it here",
        key=key,
        on_change=read,
        accept_multiple_files=True,
    )
    for kept, show in ((_PROBLEMS, st.warning), (_REMARKS, st.info)):
        if said := state.pop(kept, None):
            show(plain(" ".join(said)))


def _reversals(task: Task, given: Outcomes) -> list[str]:
    """Return a note on the outcomes that contradict an earlier one, if there are any."""
    names, earlier = task.dataset.genes["name"], notebook.entry_for(task).outcomes
    changed = [one for one in given if one.reversed in earlier and one not in earlier]
    parts = (f"{names[one.gene]} is now {FATES[one.confirmed]}" for one in changed)
    return [f"This replaces what you gave earlier: {examples(parts, 20)}."] if changed else []


def show_moves(result: Result, settings: Settings) -> None:
    before = result_of(result.task.without_outcomes, settings).filtered(**vars(result.filters))
    moved = moved_by_outcomes(before, result, TOP)
    st.markdown(f"**What your outcomes moved.** {plain(moves_in_words(result, moved, TOP))}")
    titles = {"name": "Gene", "before": "Was", "after": "Now", "description": "Description"}
    with st.expander("Each gene's place among the untested candidates"):
        st.dataframe(moved, column_order=list(titles), column_config=titles, hide_index=True)
