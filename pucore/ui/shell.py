"""The frame around every page: navigation, errors, and what a page switch remembers."""

from contextlib import ExitStack
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from pucore.errors import OUT_OF_MEMORY, InputError
from pucore.paths import APP_FOLDER
from pucore.ui import visitor
from pucore.ui.text import plain

PAGES = {
    "home": "Home",
    "gene_function": "Gene function",
    "regulation": "Regulation",
    "gene_list": "Gene list",
    "gene": "Gene",
    "networks": "Networks",
    "playground": "Playground",
    "evaluate": "Evaluate",
    "data": "Data",
}
_ICON = Path(__file__).with_name("icon.svg")
_TIGHTER_PAGE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.2rem 2rem 2rem; }
[data-testid="stSidebarHeader"] { margin-bottom: 0; }
</style>"""

_until_page_ends: ContextVar[ExitStack] = ContextVar("until_page_ends")


def page_path(name: str) -> Path:
    return APP_FOLDER / "pages" / f"{name}.py"


def link_to(page: str, label: str, **query: object) -> None:
    """A link to another page that keeps the visit, such as `link_to("gene", "HOG1", gene=id)`."""
    parameters = {key: str(value) for key, value in query.items()}
    if "dataset" in st.query_params:
        parameters.setdefault("dataset", st.query_params["dataset"])
    st.page_link(
        page_path(page),
        label=plain(label),
        icon=":material/arrow_forward:",
        query_params=parameters,
    )


def make_page_private() -> None:
    """From here to the end of the page, what is computed belongs to this visitor."""
    _until_page_ends.get().enter_context(visitor.private_work())


def show_current_page() -> None:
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
    st.html(_TIGHTER_PAGE)
    visitor.keep_visit()
    _restore_link(page.title)
    with ExitStack() as stack:
        _until_page_ends.set(stack)
        try:
            page.run()
        except InputError as error:
            st.warning(plain(error))
        except MemoryError:
            st.error(OUT_OF_MEMORY)
        except OSError as error:
            st.error(plain(f"A file could not be read or written: {error.strerror or error}."))


def _restore_link(page: str) -> None:
    """Coming back to a page by the menu shows it as it was left."""
    state = st.session_state
    links = state.setdefault("links", {})
    if state.get("page") != page and not st.query_params and page in links:
        link, dataset = links[page]
        if dataset == state.get("dataset"):
            st.query_params.from_dict(link)
    state["page"] = page
    links[page] = (st.query_params.to_dict(), st.query_params.get("dataset", state.get("dataset")))
