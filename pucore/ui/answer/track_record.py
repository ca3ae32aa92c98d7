"""How the candidates of an earlier release fared: in brief beside a list, and in full in a tab."""

import streamlit as st

from pucore.api.result import Result
from pucore.evaluation.track_record import NOT_WRONG, Record, track_record
from pucore.figures.track_record import leads_figure, record_figure
from pucore.records.track_record import TOP
from pucore.ui.answer.filters import filtered_by_link, show_electronic
from pucore.ui.answer.results import track_record_of
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    chart,
    compact,
    lead_column,
    lead_meanings,
    save_table,
)

TAB = "record"
_columns = st.column_config


def show_record(result: Result) -> Record:
    record = track_record_of(result)
    _show_summary(result, record)
    if record.measured:
        label = (
            f"See the list of {plain(record.measured.releases[0])}"
            if len(record.list_of_then())
            else "See each kind of lead"
        )
        st.button(
            label,
            on_click=link.write,
            kwargs={"view": TAB},
            type="tertiary",
            icon=":material/history:",
        )
    return record


def show_record_in_full(result: Result) -> None:
    record = track_record_of(result)
    if not (measured := record.measured):
        _show_summary(result, record)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Filter the lists of then", width="content")
        result = filtered_by_link(result, searched=False)
    show_electronic(result, of_then=True)
    record = track_record(result)
    listing, rates = st.columns([6, 4], gap="medium")
    below = st.columns([6, 4], gap="medium")
    if len(record.list_of_then()):
        with listing:
            _show_list_of_then(record, *map(plain, measured.releases))
    else:
        below = [listing, listing]
    with rates:
        _show_summary(result, record)
        st.caption(
            "The labels and the filters are those of then. Other data may be newer, which flatters "
            "the rates a little. They also follow the pace of curation, so the gain over chance "
            "carries over to the coming years better than they do."
        )
    if tallies := record.by_lead():
        scope = " of this aspect" if result.task.aspect else ""
        scope += ", without your filters" * bool(record.narrowed)
        with below[0]:
            st.markdown(
                f"**By kind of lead**, over the top {TOP} of all {result.task.kind}s{scope}"
            )
            chart(leads_figure(record), "kinds-of-lead")
        below[1].markdown(lead_meanings(tallies))


def _show_summary(result: Result, record: Record) -> None:
    for sentence in record.sentences:
        st.markdown(plain(sentence))
    if record.tallies:
        chart(record_figure(record), "track-record")
        st.caption(NOT_WRONG)
    if remarks := record.remarks(result):
        st.caption(plain(remarks))


def _show_list_of_then(record: Record, earlier: str, later: str) -> None:
    then = record.list_of_then()
    st.markdown(f"**The top {TOP} of {earlier}, and what was confirmed by {later}**")
    outcome = then["outcome"].mask(then["outcome"] != "not yet", "✓ " + then["outcome"])
    config = {
        "rank": _columns.NumberColumn("#", width=38),
        "name": _columns.TextColumn("Gene", width=82),
        "outcome": _columns.TextColumn("Confirmed", width=135),
        "lead": lead_column(),
        "description": _columns.TextColumn("Description", width=520),
    }
    shown = then.assign(outcome=outcome, lead=then["lead"].map(LEAD_TITLES))
    st.dataframe(shown[list(config)], **compact(shown, config, rows=TOP))
    if record.own and len(then) < record.own.listed:
        st.caption("The genes in the other places were not confirmed. Their names are not kept.")
    save_table(then, f"{record.task.title} track record")
