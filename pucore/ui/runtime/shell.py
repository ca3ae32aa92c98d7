"""The frame around every page: navigation, errors, and what a page switch remembers."""

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pucore.api.question import Question
from pucore.cache.owner import current_owner, owned_by
from pucore.errors import OUT_OF_MEMORY, InputError
from pucore.installation import APP_FOLDER, imported
from pucore.ui.runtime import link, visitor
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import answering

PAGES = {
    "home": "Home",
    "gene_function": "Gene function",
    "regulation": "Regulation",
    "gene_list": "Gene list",
    "gene": "Gene",
    "assignments": "All predictions",
    "networks": "Networks",
    "playground": "Playground",
    "evaluate": "Evaluate",
    "data": "Data",
}
#: These change a gene's score or whether it is listed, and mean the same on every page.
_SHARED_KEYS = (
    "dataset",
    "release",
    "evidence",
    "sources",
    "seed",
    "new_operons",
    "with_electronic",
)
#: They load scikit-learn, without which a stored answer of `auto` comes a second sooner.
_LEARNERS = ("ui.answer.learning", "regulation.pairs", "regulation.unsupervised")
_FROM_STORED_FITS = (PAGES["gene_function"], PAGES["gene"], PAGES["assignments"])
_ICON = Path(__file__).with_name("icon.svg")
_TIGHTER_PAGE = """<style>
[data-testid="stMainBlockContainer"] { padding: 3.7rem min(2rem, 3.5vw) 2rem; }
[data-testid="stMainBlockContainer"] h1 { padding: 0.3rem 0 0.9rem; }
[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"], [role="tabpanel"] > div,
[data-testid="stSidebarUserContent"] > div > div { row-gap: 0.6rem; }
[role="tabpanel"] { padding-top: 0.6rem; }
[data-testid="stSidebarHeader"] { margin-bottom: 0; height: 2.2rem; }
[class*="st-key-under-slider"] { margin-top: -1.3rem; min-height: 46px; }
/* Where there is no room, these go above what would stand beside them. */
[class*="st-key-wrapping"] [data-testid="stColumn"]:first-child { min-width: min(100%, 620px); }
[class*="st-key-wrapping"] [data-testid="stColumn"]:last-child { min-width: 180px; }
div:has(> .st-key-prose), .st-key-list_genes { min-width: min(100%, 18rem) !important; }
/* Above these tables, their own toolbar would cover a button. */
:is([class*="st-key-candidates-"], [class*="st-key-assignments-"], .st-key-sheet)
  [data-testid="stElementToolbar"] { top: -0.4rem !important; }
</style>"""


@dataclass
class _Activity:
    #: Pages that are run without a server start no work in the background.
    serving: bool = False
    #: When any visitor's page last began to run.
    last_page: float = 0.0
    #: The pages that are running now.
    running: list[str] = field(default_factory=list)


ACTIVITY = _Activity()
_until_page_ends: ContextVar[ExitStack] = ContextVar("until_page_ends")


def import_libraries(learners: bool = True) -> None:
    """Before any page's own imports can run beside another's."""
    for module in ("ui.answer.tabs", *_LEARNERS * learners):
        imported(f"pucore.{module}")


@cache
def _table_loader() -> str:
    """Has the browser load Streamlit's code for tables while the first answer is worked out."""
    files = Path(st.__file__).parent.glob("static/static/js/DataFrame.*.js")
    return "".join(f'<script>import("./static/js/{file.name}")</script>' for file in files)


def page_path(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"


def link_to(page: str, label: str, **query: object) -> None:
    """A link to a page that goes on with the same choices: `link_to("gene", "HOG1", gene=id)`."""
    here = link.current()
    parameters = {key: str(value) for key, value in query.items() if value is not None}
    if "dataset" not in query:
        shared = [*_SHARED_KEYS]
        if {PAGES[page], link.page()} == {PAGES["regulation"], PAGES["networks"]}:
            shared += ["method", *method_keys()]
        parameters = {key: here[key] for key in shared if key in here} | parameters
    link.offer(PAGES[page], parameters)
    st.page_link(
        page_path(page),
        label=plain(label),
        icon=":material/arrow_forward:",
        query_params=parameters,
    )


def link_to_answer(label: str, kind: str, key: str, **choices: Any) -> None:
    """Draw a link to the answer for a term or a regulator. The `choices` are those of a `Question`.

    Unless they name a dataset, it goes on with this page's choices, as `link_to` does.
    """
    page, query = answer_address(kind, key, **choices)
    link_to(page, label, **query)


def answer_address(
    kind: Any, key: str, *, dataset: str = "", view: str = "", **choices: Any
) -> tuple[str, dict[str, str]]:
    """Return the page and query that open on an answer, with copies folded as they are at first."""
    choices[kind] = key
    question = Question(dataset=dataset, kind=kind, **choices)
    query = question.query | {"view": view}
    idle = ["fold", *(name for name in ("dataset", "view") if not query[name])]
    return question.page, {name: text for name, text in query.items() if name not in idle}


def method_keys() -> list[str]:
    """The keys of the link that hold a method's parameters and its sources' weights."""
    # Home must be painted before scikit-learn is imported.
    from pucore.methods.table import METHODS

    parameters = {spec.name for method in METHODS.values() for spec in method.parameters}
    return [key for key in link.current() if key in parameters or key.startswith("weight_")]


def make_page_private() -> None:
    """From here to the end of the page, what is computed belongs to this visitor."""
    _until_page_ends.get().enter_context(visitor.private_work())


def fragment(draw: Callable[[], None]) -> None:
    """Its widgets rerun it alone, after the page has ended, yet still as the page's owner."""
    owner = current_owner()

    def drawn() -> None:
        # The browser may send a change to the rest of the page along with this part's rerun.
        if (context := get_script_run_ctx()) and context.fragment_ids_this_run and link.is_behind():
            st.rerun()
        with owned_by(owner):
            draw()

    st.fragment(drawn)()


def show_current_page() -> None:
    ACTIVITY.last_page = monotonic()
    pages = [
        st.Page(page_path(name), title=title, default=name == "home")
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(
        page_title=f"{page.title} · pucore",
        page_icon=_ICON,
        layout="wide",
        initial_sidebar_state=260,
    )
    st.html(_TIGHTER_PAGE + _table_loader(), unsafe_allow_javascript=True)
    visitor.keep_visit()
    link.follow_visitor(page.title)
    if page.title != PAGES["home"]:
        import_libraries(learners=page.title not in _FROM_STORED_FITS)
    with ExitStack() as stack:
        _until_page_ends.set(stack)
        stack.enter_context(answering())
        ACTIVITY.running.append(page.title)
        stack.callback(ACTIVITY.running.remove, page.title)
        try:
            page.run()
        except InputError as error:
            st.warning(message(error))
        except MemoryError:
            st.error(OUT_OF_MEMORY)
        except OSError as error:
            st.error(plain(f"A file could not be read or written: {error.strerror or error}."))
    link.publish()
