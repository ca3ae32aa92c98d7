"""The summary line and the tabs of an answer. Only the open tab is computed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import networkx as nx
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.changes import what_changed
from pucore.analysis.regulatory_network import link_table, regulatory_graph
from pucore.analysis.similarity_network import LINKS_A_GENE, class_graph
from pucore.api.result import Result
from pucore.errors import InputError
from pucore.installation import imported
from pucore.regulation.links import link_papers
from pucore.tasks.task import Task
from pucore.ui.answer import track_record
from pucore.ui.answer.candidates import gene_details, show_candidates
from pucore.ui.answer.compare import pin_button, show_comparison
from pucore.ui.answer.results import held_out_of
from pucore.ui.answer.shortlist import show_shortlist
from pucore.ui.answer.trust import show_quality
from pucore.ui.answer.tuning import has_grid, show_curves, show_grid
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.preparing import prepare_in_background
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import electronic_in_link
from pucore.ui.widgets.display import compact, linked_papers
from pucore.ui.widgets.network import CAP, TOP, Expansions, show_network
from pucore.wording import count

#: A page's own tabs: by key in the link, the tab's title and what draws it.
Views = Mapping[str, tuple[str, Callable[[], None]]]

#: It needs scikit-learn, which the candidates need not wait for.
_LEARNING = "pucore.ui.answer.learning"


def show_answer(
    result: Result,
    columns: Mapping[str, Any] | None = None,
    views: Views | None = None,
) -> None:
    """The summary line and the tabs. Only the open tab is computed. Call it last on a page.

    `columns` are those of `result.table` that only this kind of question has.
    """
    if result.task.kind == "term":
        result = result.filtered(with_electronic=electronic_in_link())
    verdict = st.empty()
    show_curves(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        lines = st.container(gap=None, key="prose")
        lines.markdown(_summary(result))
        if change := _last_change(result):
            lines.markdown(f":primary[{plain(change)}]")
        remark = lines.empty()
        if result.scores.learner is None:
            st.button(
                "Watch SPE-RNE",
                icon=":material/play_circle:",
                on_click=link.write,
                kwargs={"method": "spe-rne", "view": "learning"},
                help="Run the published method on these genes and see its boundary move.",
            )
        pin_button(result)
    record = {track_record.TAB: ("Track record", lambda: track_record.show_record_in_full(result))}
    tabs: Views = {
        "candidates": ("Candidates", lambda: _candidates(result, columns or {}, verdict, remark)),
        "shortlist": ("Shortlist", lambda: show_shortlist(result)),
        **({} if result.task.kind == "list" else record),
        "learning": ("How it learned", lambda: imported(_LEARNING).show_learning(result)),
        **({"grid": ("Two controls", lambda: show_grid(result))} if has_grid(result) else {}),
        **(views or {}),
        "known": ("Known genes", lambda: _known_genes(result)),
        "compare": ("Compare", lambda: show_comparison(result)),
    }
    key, tab = url.open_tab({key: title for key, (title, _) in tabs.items()})
    with tab:
        tabs[key][1]()
    prepare_in_background(result.task.dataset)


def _summary(result: Result) -> str:
    method, known = result.settings.method, result.task.positive.sum()
    basis = f"**{count(known, 'known gene')}**"
    mates = ", not counting operon mates" if result.filters.hide_operon_mates else ""
    return (
        f"From {basis if method.supervised else 'expression alone'}, {method.title} puts "
        f"**{count(result.count_above_cut, 'candidate')}** above its cut{mates}."
    )


def _last_change(result: Result) -> str:
    """What the visitor's last change did, for as long as they keep to this question."""
    before, said = st.session_state.get("last run", (None, ""))
    if before is None or _question(before.task) != _question(result.task):
        said = ""
    elif before.outcomes != result.outcomes:
        # The Shortlist tab tells what outcomes moved, counting only the untested genes.
        said = ""
    elif (before.task.digest, before.settings) != (result.task.digest, result.settings):
        said = what_changed(replace(before, filters=result.filters), result)
    elif before.filters != result.filters:
        said = ""
    st.session_state["last run"] = result, said
    return said


def _question(task: Task) -> tuple[object, ...]:
    return (
        task.dataset,
        task.kind,
        task.without_outcomes.digest if task.kind == "list" else task.key,
    )


def _candidates(
    result: Result,
    columns: Mapping[str, Any],
    verdict: DeltaGenerator,
    remark: DeltaGenerator,
) -> None:
    listed, row = show_candidates(result, columns)
    gene, earlier, hidden = st.columns([4, 3, 3], gap="medium")
    with gene:
        if row is not None:
            gene_details(listed, row)
        for note in result.scores.notes[bool(result.caveat) :]:
            st.caption(plain(note))
    with earlier:
        st.markdown("**How far to trust it: its track record**")
        record = track_record.show_record(listed)
        trust = record.headline
    with hidden:
        st.markdown("**Finding hidden known genes**")
        try:
            test = held_out_of(result)
        except InputError as error:
            st.info(message(error))
        else:
            show_quality(test, with_roc=result.task.kind == "regulator")
            flattering = test.of_module or test.kind != "list"
            trust = trust or f"{test.top_counts} {test.caveat * flattering}"
            if test.warning:
                verdict.warning(test.warning)
    remark.caption(plain(f"{trust} {record.scope(listed)}"))


def _known_genes(result: Result) -> None:
    table = result.table(include_known=True, explained=0)
    if not result.settings.method.supervised:
        st.caption("This method was not told which genes are known.")
    elif result.scores.held_out:
        st.caption(
            "Each was scored with its own label hidden. A low score means that the data miss its "
            "likeness to the others, not that it is wrong."
        )
    else:
        st.caption("The method learned from these genes, which flatters their scores.")
    score = st.column_config.NumberColumn("Score", format="%.2f")
    table, task = table[table["known"] == 1], result.task
    if task.kind == "regulator":
        table = table.assign(papers=link_papers(task.dataset, task.key, table.index))
    table, papers = linked_papers(table)
    titles: dict[str, Any] = {
        "name": "Gene",
        **({} if table["gene"].equals(table["name"]) else {"gene": "Id"}),
        "score": score,
        **papers,
        "description": "Description",
    }
    st.dataframe(table, column_order=list(titles), **compact(table, titles, rows=15))


def show_neighbourhood(result: Result) -> None:
    task = result.task
    drawn, controls = st.container(), st.columns(3, vertical_alignment="center")
    with controls[0]:
        top = url.parameter(TOP)
    with controls[1]:
        cap = url.parameter(CAP)
    rows = result.candidates[:top]
    expansions = Expansions(task.digest if task.kind == "list" else None)
    if task.kind == "regulator":
        links = link_table(task.dataset, task.labels, [(result, rows)])
        build = partial(regulatory_graph, task.dataset, links, [task.key])
        with controls[2]:
            link_to("networks", "Add other regulators", regulators=task.key)
    else:
        build = partial(class_graph, result, rows)
        controls[2].caption(f"To stay readable, each gene adds its {LINKS_A_GENE} strongest links.")
    expanded = expansions.nodes
    graph = build(cap, expanded)
    with drawn:
        # A gene's strongest links among all genes need not be those among the drawn ones.
        show_network(graph, lambda: nx.compose(graph, build(None, expanded)), expansions)
