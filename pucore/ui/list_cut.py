"""The controls that choose a table's hits: its group, its columns and their thresholds."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pucore.cache.keys import digest
from pucore.datasets.gene_ids import MatchReport
from pucore.errors import InputError
from pucore.formats.cut import DIRECTIONS, USUAL_CUT, Cut, Selection
from pucore.formats.groups import GroupNeeded, Groups
from pucore.ui.runtime.markdown import message, plain

_KEPT: dict[str, Any] = {"persist_state": "session"}

#: What a list becomes under a cut.
MatchUnderCut = Callable[[Cut], MatchReport]


def with_cut(matched: MatchUnderCut, name: str) -> MatchReport:
    """Return the list, and if it is a table draw controls that start from its usual cut."""
    groups = None
    try:
        if not (report := matched(USUAL_CUT)).selection:
            return report
    except GroupNeeded as needed:
        groups = needed.groups
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            cut = _controls(matched, groups)
        if cut:
            report = matched(cut)
            told = report.selection.summary if report.selection else "Kept every row."
            st.markdown(plain(f"{name}: ") * bool(name) + " " + message(told))
            return report
    assert groups
    raise InputError(f"{groups.summary} Choose one above.")


def _controls(matched: MatchUnderCut, groups: Groups | None) -> Cut | None:
    """Return None while the table's group has yet to be chosen."""
    usual = None if groups else _selection(matched, USUAL_CUT)
    # Another table has its own groups and columns, and its own usual cut.
    key = f"list_cut {digest(repr(groups or (usual and (usual.cut, len(usual.kept)))))}"
    cut = USUAL_CUT
    if groups:
        label, hint = groups.noun.capitalize(), f"Choose a {groups.noun}"
        cut = Cut(
            group=st.selectbox(
                label, groups.names, None, key=key, placeholder=hint, width=190, **_KEPT
            )
        )
    is_open = groups is not None and cut.group is None
    every_row = st.session_state.get(f"{key} all", False)
    if not (is_open or every_row):
        cut = _thresholds(matched, cut, key)
    together = "Take the table as a plain list, with no cut."
    if st.checkbox("Every row", key=f"{key} all", help=together, **_KEPT):
        return Cut(group=cut.group, every_row=True)
    return None if is_open else cut


def _thresholds(matched: MatchUnderCut, asked: Cut, key: str) -> Cut:
    """Return what was `asked` until a threshold is changed, and then a cut with nothing open."""
    usual = _selection(matched, asked)
    if usual.p_columns:
        titles = {down: f"{down} or {up}" for down, up in usual.sides.values()}
        ups = [up for _, up in usual.sides.values()]
        columns = [column for column in usual.p_columns if column not in ups]
        column = _menu("Significance", columns, f"{key} p", lambda c: titles.get(c, c))
        if column != columns[0]:
            asked = replace(asked, p_column=column, direction="both" if column in titles else None)
    elif (
        usual.cut.score_column
        and len(usual.score_columns) > 1
        and usual.cut.score_column != asked.group
    ):
        column = _menu("Score", list(usual.score_columns), f"{key} score")
        asked = asked if column == usual.cut.score_column else replace(asked, score_column=column)
    # The fold change follows the p-value to another contrast, and a threshold its score.
    usual = _selection(matched, asked)
    cut = usual.cut
    if cut.p_column:
        largest = st.number_input(
            "below", 1e-300, 1.0, cut.max_p, 0.01, "%g", f"{key} max", width=140, **_KEPT
        )
        cut = replace(cut, max_p=largest)
    if cut.fc_column:
        cut = _change_controls(cut, usual, key)
    if cut.score_column:
        cut = _score_controls(cut, f"{key} {cut.score_column} {cut.min_score} {cut.max_score}")
    if cut.fc_column or cut.score_column or usual.sides:
        ways = list(DIRECTIONS)
        direction = st.selectbox(
            "Direction",
            ways,
            ways.index(cut.direction or "both"),
            lambda way: DIRECTIONS[way].capitalize(),
            key=f"{key} way",
            width=150,
            **_KEPT,
        )
        cut = replace(cut, direction=direction)
    if usual.grades and len(names := usual.grades.names) > 1:
        key = f"{key} {usual.grades.column}"
        grades = st.multiselect(
            "Grade", names, cut.grades, key=key, placeholder="Any", width=260, **_KEPT
        )
        cut = replace(cut, grades=tuple(grades))
    return asked if cut == usual.cut else cut


def _change_controls(cut: Cut, usual: Selection, key: str) -> Cut:
    paired = usual.fc_columns.index(str(cut.fc_column))
    column = st.selectbox(
        "Effect" if cut.fc_column in usual.effects else "Fold change",
        usual.fc_columns,
        paired,
        key=f"{key} fc {paired}",
        width=190,
        **_KEPT,
    )
    least = st.number_input(
        "at least" if column in usual.effects else "at least (log2)",
        min_value=0.0,
        value=float(cut.min_log2fc or 0),
        step=0.5,
        format="%g",
        key=f"{key} least",
        width=140,
        help="In log2, 1 is a twofold change, 2 a fourfold one, and 0 any.",
        **_KEPT,
    )
    return replace(cut, fc_column=column, min_log2fc=least)


def _score_controls(cut: Cut, key: str) -> Cut:
    def bound(label: str, usual: float | None) -> float | None:
        # A box can be emptied only if it has no default, so the usual goes in as its state.
        st.session_state.setdefault(f"{key} {label}", None if usual is None else float(usual))
        return st.number_input(
            label,
            value=None,
            step=0.5,
            format="%g",
            key=f"{key} {label}",
            placeholder="Any",
            width=150,
            help="If the least is above the most, the scores beyond either are kept.",
            **_KEPT,
        )

    least, most = bound("Score at least", cut.min_score), bound("Score at most", cut.max_score)
    return replace(cut, min_score=least, max_score=most)


def _menu(label: str, columns: list[str], key: str, title: Callable[[str], str] = str) -> str:
    return st.selectbox(label, columns, format_func=title, key=key, width=190, **_KEPT)


def _selection(matched: MatchUnderCut, cut: Cut) -> Selection:
    selection = matched(cut).selection
    assert selection
    return selection
