"""The Gene list page's modules: choosing one to rank for, and the tab that shows them all."""

import pandas as pd
import streamlit as st

from pucore.analysis.modules import ALIKE, MISFIT, TOO_LITTLE_DATA, Modules, modules_of
from pucore.analysis.similarity_network import module_graph
from pucore.tasks.method import Settings
from pucore.tasks.subjects import Subject
from pucore.tasks.task import Task
from pucore.ui.answer.results import result_of
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import compute
from pucore.ui.widgets.display import save_table
from pucore.ui.widgets.network import show_network
from pucore.wording import count, examples

_CANDIDATES, _MOST_NAMED, _MOST_DRAWN = 8, 40, 60
_LAST_MODULE = "last module"


def pick_module(task: Task, settings: Settings) -> tuple[Modules, Task]:
    """The list's modules, and the task of the one that the visitor chose, or of the whole list."""
    modules = compute("Looking for modules", lambda: modules_of(task, settings))
    if not modules.names or modules.is_whole:
        return modules, task
    titles = {0: f"The whole list ({len(modules.rows):,})"}
    titles |= {n: plain(f"{name} ({len(modules.genes(n)):,})") for n, name in modules.names.items()}
    row = st.container(horizontal=True, vertical_alignment="center")
    about = "Genes that belong together form a module. The Modules tab shows them."
    row.markdown("Candidates for", help=about, width="content")
    chosen = row.pills(
        "Candidates for",
        list(titles),
        format_func=titles.__getitem__,
        default=_module_like_the_last(modules),
        required=True,
        key=f"module {task.digest} {modules.sources}",
        persist_state="session",
        label_visibility="collapsed",
    )
    asked = modules.task_of(chosen) if chosen else task
    st.session_state[_LAST_MODULE] = Subject.of(asked) if chosen else None
    return modules, asked


def _module_like_the_last(modules: Modules) -> int:
    """Return the number that the chosen module has now that the list is edited, or else 0."""
    if not (last := st.session_state.get(_LAST_MODULE)):
        return 0
    likeness = {n: last.likeness(Subject.of(modules.task_of(n))) for n in modules.names}
    return max([0, *likeness], key=lambda number: likeness.get(number, 0))


def show_modules(modules: Modules, settings: Settings) -> None:
    table = modules.table()
    st.markdown(plain(modules.summary))
    for number, name in modules.names.items():
        own = table[table["module"] == number]
        result = result_of(modules.task_of(number), settings).filtered(fold_copies=True)
        best = result.table(_CANDIDATES, explained=0)["name"]
        alike = own["fit"] == ALIKE
        lines = {
            "Genes": own["name"][~alike],
            "Genes" if alike.all() else "Like them, without the term": own["name"][alike],
            "Best candidates": best,
        }
        _card(f"Module {number}: {name}", lines)
    if len(rest := table[table["module"] == 0]):
        titles = {MISFIT: "Fit none", TOO_LITTLE_DATA: "Too little data to tell"}
        lines = {title: rest["name"][rest["fit"] == fit] for fit, title in titles.items()}
        _card(f"{count(len(rest), 'gene')} in no module", lines)
        st.caption(
            "A gene outside the modules may still be a true hit, and the only one of its kind."
        )
    save_table(table, "modules of the list")
    if modules.names:
        show_network(
            module_graph(modules, _MOST_DRAWN),
            lambda: module_graph(modules),
            private_key=modules.task.digest,
        )


def _card(title: str, lines: dict[str, pd.Series]) -> None:
    filled = [
        f"{lead}: {examples(names, _MOST_NAMED)}" for lead, names in lines.items() if len(names)
    ]
    with st.container(border=True):
        st.markdown("  \n".join([f"**{plain(title)}**", *map(plain, filled)]))
