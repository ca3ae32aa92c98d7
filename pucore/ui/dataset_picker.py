"""The dataset menu in the sidebar. The choice follows the visitor from page to page."""

from pathlib import Path
from typing import Any

import streamlit as st

from pucore.datasets.catalogue import BUNDLED, load, named_folders
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import MANIFEST_FILE
from pucore.ui import link, shell, url, visitor
from pucore.ui.text import plain

#: These name something in one dataset, and mean nothing in another.
_DATASET_KEYS = (
    "term",
    "regulator",
    "regulators",
    "gene",
    "expand",
    "release",
    "evidence",
    "sources",
)


def dataset_folders() -> dict[str, Path]:
    """The datasets this visitor may open, by name. A link can only name one of these."""
    folders = named_folders()
    for manifest in sorted(visitor.datasets_folder().glob(f"[!.]*/{MANIFEST_FILE}")):
        folders.setdefault(manifest.parent.name, manifest.parent)
    return folders


def use_dataset(name: str) -> None:
    """Make `name` the visitor's dataset, on this page and the next."""
    st.session_state["dataset"] = name
    link.write(dataset=name, **dict.fromkeys(_DATASET_KEYS))


def pick_dataset(needs: str | None = None) -> Dataset:
    """Show the menu and open the choice.

    A visitor who has not chosen a dataset gets the first that has the table `needs`.
    """
    folders = dataset_folders()
    if chosen := url.read("dataset", None, url.one_of("the dataset", list(folders))):
        st.session_state["dataset"] = chosen
    else:
        chosen = st.session_state.get("dataset", "")
        if chosen not in folders or (chosen in BUNDLED and not _offers(folders[chosen], needs)):
            chosen = next((name for name in BUNDLED if _offers(folders[name], needs)), BUNDLED[0])
        link.write(dataset=None if chosen == BUNDLED[0] else chosen)
        link.publish()
    menu: dict[str, Any] = {"options": list(folders), "help": "Add your own on the Data page."}
    url.control(st.sidebar.selectbox, "Dataset", "dataset", chosen, use_dataset, **menu)
    if chosen not in named_folders():
        shell.make_page_private()
    dataset = load(folders[chosen])
    if dataset.manifest.simulated:
        st.sidebar.caption(f"**Simulated data.** {plain(dataset.name)} is not a real organism.")
    return dataset


def _offers(folder: Path, table: str | None) -> bool:
    return table is None or load(folder).has(table)
